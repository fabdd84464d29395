"""The columns of a CSV file, TSV file or worksheet of texts: its separator, its header and its rows."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from collex.core import limits
from collex.core.columns import known_names
from collex.core.errors import CollexError
from collex.files.sheets.sniffing import SEPARATORS, declared_separator, names_column
from collex.languages import file_words

RowsByLine = dict[int, list[str]]  # the rows that hold anything, by the line that they start on
CellsByColumn = dict[str, dict[int, Any]]  # each column's cells by row number

SAMPLE_ROWS = 200
PROSE_WORDS = 4  # on average, in the cells of a column of running text
_TITLE_ROWS = 10
_NUMBER = re.compile(r"[\d\W_]*\d[\d\W_]*")  # dates and prices too


@dataclass(frozen=True)
class DelimitedTable:
    """A file's cells, and how it was taken to be laid out, in words."""

    cells: CellsByColumn
    layout: str


def read_delimited(text: str, path: Path | str, wanted: str | None, *, tabs: bool) -> DelimitedTable:
    """Columns are named by the header, or without one 1, 2 and so on. `tabs` makes a tab the likeliest."""
    separator, text = declared_separator(text)
    if separator is None:
        likeliest_first = SEPARATORS if tabs else [",", ";", *SEPARATORS]
        separator = max(dict.fromkeys(likeliest_first), key=lambda each: _fit(text, each, wanted))
    rows = _rows(text, separator, path)
    if not rows:
        return DelimitedTable({}, "")
    at = _named_header(rows, wanted, path)
    if (len(rows[at]) == 1) if at else _is_punctuation(separator, rows, path, wanted):
        rows = {number: [separator.join(row)] for number, row in rows.items()}
    return _table(rows, at or _guessed_header(rows, wanted, path), separator, path)


def read_worksheet(rows: RowsByLine, place: str, wanted: str | None) -> DelimitedTable:
    """As `read_delimited`, for rows that are in cells already. Messages start with `place`."""
    return _table(rows, _named_header(rows, wanted, place) or _guessed_header(rows, wanted, place), "", place)


def has_column(rows: RowsByLine, wanted: str) -> bool:
    """Whether this is a column's number, or a name in one of the rows that may be the header."""
    return wanted.isdigit() or any(names_column(row, wanted) for _, row in _head(rows, _TITLE_ROWS))


def _table(rows: RowsByLine, at: int | None, separator: str, path: Path | str) -> DelimitedTable:
    if at:
        header = [name.strip() for name in rows[at]]
        body = {number: row for number, row in rows.items() if number > at and row != rows[at]}
    else:
        width = Counter(map(len, rows.values())).most_common(1)[0][0]
        header, body = [str(place + 1) for place in range(width)], rows
    layout = [f"{SEPARATORS[separator]} between cells"] if separator and len(header) > 1 else []
    layout.append(f"the header in line {at}" if at else "no header")
    return DelimitedTable(_cells(header, body, separator, path, at), ", ".join(layout))


def _cells(
    header: list[str], body: RowsByLine, separator: str, path: Path | str, at: int | None
) -> CellsByColumn:
    cells: CellsByColumn = {name: {} for name in header}
    if len(cells) - ("" in cells) < sum(map(bool, header)) and not known_names(header):
        raise CollexError(
            "{path}, line {at}: two columns have the same name. Rename one of them.", path=path, at=at
        )
    for number, row in body.items():
        if any(map(str.strip, row[len(header) :])) and not known_names(header):
            raise CollexError(
                "{path}, line {number}: this row has more cells than the header's {count}. Put quotes "
                "around a text that holds {separator!r}.",
                path=path,
                number=number,
                count=len(header),
                separator=separator,
            )
        for name, cell in zip(header, row, strict=False):
            cells[name][number] = cells[name].get(number) or cell  # several columns may lack a name
    return cells


def _reader(text: str, separator: str, **options: Any) -> Any:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE_BYTES))
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, **options)


def _fit(text: str, separator: str, wanted: str | None) -> tuple[bool, float]:
    """Whether the separator reveals a header, and how many of the first rows it gives the same width."""
    rows = list(islice(_reader(text[: 2**20], separator), SAMPLE_ROWS))
    widths = Counter[int]()
    for row in rows:
        if len(row) > 1:  # one that a space follows may be punctuation, and counts half
            widths[len(row)] += 1 if _is_spaced(row) else 2
    headers = [
        row
        for row in rows[:_TITLE_ROWS]
        if names_column([cell.strip('" ') for cell in row], wanted or "text")
    ]
    if headers and len(headers[0]) == 1:
        return True, 0
    return bool(headers), max(widths.values(), default=0)


def _is_spaced(row: list[str]) -> bool:
    return all(cell.startswith(" ") for cell in row[1:])


def _rows(text: str, separator: str, path: Path | str) -> RowsByLine:
    """TSV may have quotes that mean nothing."""
    spaced = f'{separator} "' in text and f'{separator}"' not in text  # as in: 1, "a text"
    spaced = spaced and bool(
        re.search(rf'(?m)^[^\s"]*(?:[{separator}] [^\s"]*)*[{separator}] "', text[: 2**16])
    )
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONE)[: 1 + (separator == "\t")]:
        reader = _reader(text, separator, quoting=quoting, strict=True, skipinitialspace=spaced)
        rows, line = {}, 1
        try:
            for row in reader:
                if any(map(str.strip, row)):
                    rows[line] = row
                line = reader.line_num + 1
        except csv.Error as error:
            cause = error
        else:
            return rows
    raise CollexError(
        "{path}, line {line}: this is no valid CSV ({cause}). Check the quotes in this row.",
        path=path,
        line=line,
        cause=cause,
    )


def _head(rows: RowsByLine, size: int = SAMPLE_ROWS) -> list[tuple[int, list[str]]]:
    return list(islice(rows.items(), size))


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _usual_name() -> re.Pattern[str]:
    """What columns of such tables are often called, in any language."""
    return re.compile(rf"(?i)(?:\b|_)(?:{'|'.join(map(re.escape, file_words('text_headings')))})(?:\b|_)")


def _is_sentence(cell: str) -> bool:
    return len(cell.split()) > PROSE_WORDS or (" " in cell.strip() and cell.rstrip().endswith((".", "!")))


def _is_punctuation(separator: str, rows: RowsByLine, path: Path | str, wanted: str | None) -> bool:
    """Whether the file is a text a line, whose commas or semicolons only seem to separate cells."""
    head = [row for _, row in _head(rows)]
    split = [row for row in head if len(row) > 1]
    if separator not in ",;" or 2 * sum(map(_is_spaced, split)) <= len(split):
        return not split
    if len(set(map(len, head))) > 1 and not all(_NUMBER.fullmatch(row[0]) for row in split[1:] or split):
        return True
    is_table = any(map(_usual_name().fullmatch, map(str.strip, split[0]))) or _NUMBER.fullmatch(head[-1][0])
    if not (is_table or (wanted or "").isdigit()):
        raise CollexError(
            "{path}: the {separator} may separate columns, or belong to the text.",
            "Give the column's number with {--text-column}.",
            "If each line is one text, add a first line that says: text",
            path=path,
            separator=SEPARATORS[separator],
        )
    return False


def _named_header(rows: RowsByLine, wanted: str | None, path: Path | str) -> int | None:
    """The line that names the text column, or the columns of a table of candidates."""
    head = _head(rows, _TITLE_ROWS)
    for place, (number, row) in enumerate(head):
        if not (names_column(row, wanted or "text") or known_names(row) > 1):
            continue
        above = [other for _, other in head[:place] if _filled(other) >= _filled(row)]
        is_data = any(_NUMBER.fullmatch(cell) or _is_sentence(cell) for cell in row)
        if is_data and (above or (wanted or "").isdigit()):  # a cell may happen to say "text", or "2"
            continue
        if sum(any(map(_is_sentence, other)) for other in above) > 2:
            raise CollexError(
                "{path}, line {number}: this row may be the header, or a text like those above it. Delete "
                "the rows above it, or add a header as the first line.",
                path=path,
                number=number,
            )
        return number
    return None


def _guessed_header(rows: RowsByLine, wanted: str | None, path: Path | str) -> int | None:
    """The line of the first full row, if that is a header. It is a doubt where nothing shows which it is."""
    head = _head(rows)
    width = Counter(_filled(row) for _, row in head).most_common(1)[0][0]
    least = min(max(width - 1, 2), width)
    # pandas leaves the first name empty.
    sizes = (_filled(row) + (len(row) > 1 and not row[0] and all(row[1:])) for _, row in head[:_TITLE_ROWS])
    full = (place for place, size in enumerate(sizes) if size >= least)
    place = next(full, 0)
    (at, first), below = head[place], [row for _, row in head[place + 1 :]]
    names = [cell.strip() for cell in first if cell.strip()]
    if (wanted or "").isdigit():
        return None
    if names == [str(number) for number in range(len(names))]:  # as pandas names columns
        return at
    for column, name in enumerate(map(str.strip, first)):
        values = [row[column].strip() for row in below if len(row) > column and row[column].strip()]
        if name and values and all(map(_NUMBER.fullmatch, values)):
            return None if _NUMBER.fullmatch(name) else at
        if name and name in values and first not in below:
            return None
    if any(map(_usual_name().fullmatch, names)):
        return at
    longest = max(names, key=lambda name: len(name.split()))
    if _is_sentence(longest) and not longest.endswith(("?", ":")):
        return None
    if " " not in longest or (not _is_sentence(longest) and any(map(_usual_name().search, names))):
        return at
    column = [cell.strip() for cell in first].index(longest) + 1
    raise CollexError(
        "{path}, line {at}: {longest!r} may be the name of a column, or the first text.",
        "Give {--text-column} the name of the column of texts or, with no header, its number: "
        "{--text-column:{column}}.",
        path=path,
        at=at,
        longest=longest,
        column=column,
    )
