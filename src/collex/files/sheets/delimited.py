"""Reading text with tabs, semicolons, commas or bars between its cells.

A cell is quoted if quotes enclose all of it. Any other quote is a part of the text.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

import polars as pl

from collex.core import limits
from collex.core.errors import CollexError
from collex.files.sheets.grid import HEAD_ROWS, Grid, Head, counting_from, filled
from collex.files.sheets.header import TITLE_ROWS, Vocabulary, find_header, is_spaced

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
ONE_COLUMN = "\x00"  # a separator that no text holds

_SAMPLE_CHARACTERS = 2**20
_PIECE_CHARACTERS, _LINES_AT_ONCE = 2**20, 1000  # of a file that is streamed
_EXCEL_HINT = re.compile(r'\n*"?sep=([\t;,|])"?[\t;,]*(?=\n|\Z)')
_ASIDE = re.compile(r'"[^"]*"|\([^()\t]*\)')
# Outside a .csv file, "neoplasms, breast" and "1,25-dihydroxyvitamin" are entries, unlike "pump, yes".
_SEPARATING_COMMA = r"(?i)(?<!\d),(?! )|,(?![\d ])|, ?(?:[01]|true|false|yes|no) *$"


class _Patterns:
    """Regular expressions for the parts of a text with one separator. They suit Python and Polars alike."""

    def __init__(self, separator: str, has_line_breaks: bool = True) -> None:
        mark = rf"\x{ord(separator):02x}"
        # No spreadsheet has a tab in a cell, so between tabs a stray quote cannot swallow the next rows.
        inner = '[^"' + r"\t" * (separator == "\t") + r"\n" * (not has_line_breaks) + "]*"
        self.end = rf"[{mark}\n]"
        self.opened = f'"{inner}(?:""{inner})*'
        self.quoted = f'{self.opened}"'
        self.cell = rf"(?: *{self.quoted} *|[^{mark}\n]*)"
        self.row = rf"{self.cell}(?:{mark}{self.cell})*\n"
        # These two match a text for as long as its cells keep to a rule.
        self.closed_cells = rf'\A(?:(?: *{self.quoted} *| *(?:[^" {mark}\n][^{mark}\n]*)?){self.end})*'
        self.standard_cells = rf'\A(?:(?:{self.quoted}|[^"{mark}\n]*){self.end})*'


def with_unix_line_ends(text: str) -> str:
    """The text with a line feed at each line's end, and without DOS's end mark."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\x1a")


def _without_hint(text: str) -> str:
    """The text without the line `sep=;`, which names the separator for Excel."""
    hint = _EXCEL_HINT.match(text)
    return "\n" * hint[0].count("\n") + text[hint.end() :] if hint else text


def _sample_rows(text: str, separator: str) -> Iterator[tuple[int, str, list[str]]]:
    """The line, the text and the cells of each of the first rows that hold anything."""
    patterns, line = _Patterns(separator), 1
    quoted, cell = re.compile(f" *{patterns.quoted} *"), re.compile(f"({patterns.cell}){patterns.end}")
    for match in re.finditer(patterns.row, _without_hint(text[:_SAMPLE_CHARACTERS]) + "\n"):
        cells = [
            each.strip(" ")[1:-1].replace('""', '"') if quoted.fullmatch(each) else each
            for each in cell.findall(match[0])
        ]
        if filled(cells):
            yield line, match[0], cells
        line += match[0].count("\n")


def head_of_text(text: str, separator: str) -> Head:
    """The first rows of a text, which need not be whole."""
    return {line: cells for line, _, cells in islice(_sample_rows(text, separator), HEAD_ROWS)}


def find_separator(text: str, vocabulary: Vocabulary, *, is_csv: bool, depth: int = TITLE_ROWS) -> str:
    """The separator that makes a header of some line, else one that most lines hold, else `ONE_COLUMN`."""
    if hint := _EXCEL_HINT.match(text):
        return hint[1]
    best, best_score = ONE_COLUMN, (0, 0.0)
    for separator in (each for each in SEPARATORS if each in text[:_SAMPLE_CHARACTERS]):
        rows = list(islice(_sample_rows(text, separator), HEAD_ROWS))
        at = find_header({line: cells for line, _, cells in rows}, vocabulary, depth)
        headings = 0
        if at is not None and len(rows[at][2]) > 1:
            rows = rows[at:]
            headings = vocabulary(rows[0][2], [cells for *_, cells in rows[1:]]) or 0
        elif at is not None and separator != "\t":  # a header without it
            continue
        mark = _SEPARATING_COMMA if separator == "," and not (is_csv or headings) else re.escape(separator)
        split = [cells for _, row, cells in rows if re.search(mark, _ASIDE.sub("", row))]
        share = len(split) / max(len(rows), 1)
        if headings > 1 or (separator == "\t" and split) or share > (0.5 if is_csv or headings else 0.75):
            spaced = sum(map(is_spaced, split)) / len(rows)  # which may be punctuation
            score = (headings, share + 0.5 if separator == "\t" else share - spaced / 2)
            best, best_score = (separator, score) if score > best_score else (best, best_score)
    return best


def _matches_all(whole: pl.Series, pattern: str) -> bool:
    return bool(whole.str.contains(rf"{pattern}\z").item())


def _has_quoted_cells(whole: pl.Series, separator: str, is_csv: bool) -> bool:
    """Whether the quotes of a file that is no CSV are a program's, and not parts of words."""
    patterns = _Patterns(separator)

    def has_cell(start: str) -> bool:
        return bool(whole.str.contains(rf"(?:\A|{patterns.end}){start}").item())

    if not _matches_all(whole, patterns.closed_cells) or (separator != "\t" and has_cell(f'"{patterns.end}')):
        return False
    if has_cell('"""'):
        return True
    # A program quotes either every text, and then the first, or only the cells that need it.
    rows = islice(_sample_rows(whole.str.head(_SAMPLE_CHARACTERS).item(), separator), HEAD_ROWS)
    first = next((row for _, row, cells in rows if len(cells) > 1 or separator == ONE_COLUMN), '"')
    is_needless = has_cell(rf'"[^",;\t\n]+"{patterns.end}')
    return _matches_all(whole, patterns.standard_cells) and (is_csv or '"' in first or not is_needless)


def _read_csv(data: bytes, separator: str, width: int, quoted: bool) -> pl.DataFrame:
    """`data` starts with an added line break, or Polars would unpack text that starts like an archive."""
    return pl.read_csv(
        data,
        has_header=False,
        separator=separator,
        quote_char='"' if quoted else None,
        schema={str(column): pl.String for column in range(width)},
        missing_columns="insert",
        raise_if_empty=False,
    )[1:]


def _unquoted_columns(cells: pl.Series, patterns: _Patterns, width: int) -> pl.DataFrame:
    """The columns of rows that are lists of cells, each of which still has its separator and its quotes."""
    frame = pl.DataFrame({str(at): cells.list.get(at, null_on_oob=True).str.head(-1) for at in range(width)})
    cell = pl.all()
    inner = cell.str.strip_chars(" ").str.head(-1).str.slice(1).str.replace_all('""', '"', literal=True)
    return frame.select(pl.when(cell.str.contains(f"^ *{patterns.quoted} *$")).then(inner).otherwise(cell))


def read_delimited(
    text: str, source: str, separator: str, *, is_csv: bool, quotes: bool | None = None, first_line: int = 1
) -> Grid:
    """The rows that hold anything, of a text with Unix line ends.

    Args:
        text: All of a file, or whole rows from `first_line` on.
        source: What messages call it.
        separator: One of `SEPARATORS`, or `ONE_COLUMN`.
        is_csv: Whether the file is named so.
        quotes: Whether cells may be quoted, if that is known.
        first_line: The number of its first line.
    """
    text = _without_hint(text).replace(ONE_COLUMN, " ")
    text += "" if text.endswith("\n") else "\n"
    patterns, broken_quote, cells = _Patterns(separator), None, None
    whole = pl.Series([text if '"' in text else ""])
    is_standard = _matches_all(whole, patterns.standard_cells)  # only then can Polars' reader unquote it
    if '"' not in text:
        quotes = False
    elif quotes is None and (separator in ",;" or (is_csv and separator == ONE_COLUMN)):
        quotes = True
        if not (is_standard or _matches_all(whole, patterns.closed_cells)):
            closed = whole.str.extract_all(patterns.closed_cells).explode().fill_null("")
            broken_quote = first_line + closed.item().count("\n")
            patterns = _Patterns(separator, has_line_breaks=False)
    elif quotes is None:
        quotes = _has_quoted_cells(whole, separator, is_csv)
    data = b"\n" + text.encode()
    rows = _read_csv(data, ONE_COLUMN, 1, quoted=False).to_series().fill_null("")
    places = counting_from(first_line, rows.to_frame())
    if quotes and (not is_standard or (rows.str.count_matches('"', literal=True) % 2).sum()):
        rows = whole.str.extract_all(patterns.row).explode()  # a cell may have several lines
        heights = rows.str.count_matches("\n", literal=True).cast(pl.Int64)
        places = first_line + heights.cum_sum() - heights
        cells = None if is_standard else rows.str.extract_all(patterns.cell + patterns.end)
    rows = rows.str.replace_all(patterns.quoted, "") if quotes else rows
    widths = rows.str.count_matches(separator, literal=True) + 1 if cells is None else cells.list.len()
    widest = widths.arg_max() or 0
    width = widths[widest]
    if width > limits.MAX_TABLE_COLUMNS or width * len(rows) > limits.MAX_TABLE_CELLS:
        raise CollexError(
            "{source}, line {line}: {width:,} columns in {height:,} rows are past the limit of "
            "{most_columns:,} columns or {most_cells:,} cells. Remove some.",
            source=source,
            line=places[widest],
            width=width,
            height=len(rows),
            most_columns=limits.MAX_TABLE_COLUMNS,
            most_cells=limits.MAX_TABLE_CELLS,
        )
    frame = (
        _read_csv(data, separator, width, quotes)
        if cells is None
        else _unquoted_columns(cells, patterns, width)
    )
    frame = frame.select(pl.all().replace("", None)) if quotes else frame
    grid = Grid(source, frame, places, "line", broken_quote=broken_quote).without_blank_rows()
    first = grid.places[:HEAD_ROWS]
    return replace(grid, widths=dict(zip(first, widths.gather(places.search_sorted(first)), strict=True)))


def stream_delimited(lines: Iterable[str], source: str, separator: str) -> Iterator[Grid]:
    """The rows of a file of any size, a piece at a time. No piece ends within a quoted cell."""
    patterns, rest = _Patterns(separator), iter(lines)
    within_quotes = rf"(?:\A|{patterns.end}) *{patterns.opened}\z"
    text, first_line = "", 1
    while True:
        batch = list(islice(rest, _LINES_AT_ONCE))
        text += "\n".join([*batch, ""])
        is_short = len(text) < _PIECE_CHARACTERS
        if (
            batch
            and len(text) < limits.MAX_LINE_BYTES
            and (is_short or pl.Series([text]).str.contains(within_quotes).item())
        ):
            continue
        yield read_delimited(text, source, separator, is_csv=True, first_line=first_line)
        if not batch:
            return
        text, first_line = "", first_line + text.count("\n")
