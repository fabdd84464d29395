"""Text with tabs, commas or semicolons between its cells, in and out."""

from __future__ import annotations

import io
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import IO, Any

import polars as pl

from collex.core import limits
from collex.core.columns import known_names
from collex.core.errors import CollexError
from collex.files.sheets.sniffing import SEPARATORS, declared_separator, rough_cells
from collex.tables.names import usual_names
from collex.tables.rows import (
    HEAD_ROWS,
    Rows,
    find_header,
    first_true,
    header_index,
    is_blank,
    under_header,
    without_blanks,
)

_ONE_COLUMN = "\x00"  # a separator that no text holds
_QUOTED = r'"(?:[^"]|"")*"'
# Outside a .csv file, "neoplasms, breast" and "1,25-dihydroxyvitamin" are entries, unlike "pump, yes".
_SEPARATING_COMMA = r"(?i)(?<!\d),(?! )|,(?![\d ])|, ?(?:[01]|true|false|yes|no) *$"
_FORMULA_START = r"[=+\-@']"
_ROWS_AT_ONCE = 200_000


def _head(text: str) -> list[tuple[int, str]]:
    lines = enumerate(text[: 2**20].split("\n"), 1)
    return [(number, line) for number, line in lines if line.strip(" \t;,")][:HEAD_ROWS]


def _separator(text: str, csv: bool) -> str:
    """The separator that makes a header of some line, else the one that most lines hold."""
    head = _head(text)
    if head and (named := declared_separator(head[0][1])[0]):
        return named
    bare = [re.sub(rf"{_QUOTED}|\([^()\t]*\)", "", line) for _, line in head]
    best, best_score = _ONE_COLUMN, (0, 0.0)
    for separator in SEPARATORS:
        cells = [rough_cells(line, separator) for _, line in head]
        at = header_index(cells, [number for number, _ in head])
        names = known_names(cells[at]) if at is not None and len(cells[at]) > 1 else 0
        mark = _SEPARATING_COMMA if separator == "," and not (csv or names) else re.escape(separator)
        lines = bare[at if names else 0 :]
        share = sum(re.search(mark, line) is not None for line in lines) / max(len(lines), 1)
        if names > 1 or (separator == "\t" and share) or share > (0.5 if csv or names else 0.75):
            score = (names, share + 0.5 * (separator == "\t"))
            best, best_score = (separator, score) if score > best_score else (best, best_score)
    return best


def _is_quoted(text: str, separator: str, csv: bool) -> bool:
    """Whether the quotes are a spreadsheet's, as opposed to parts of words."""
    whole, end = pl.Series([text]), rf"\n\x{ord(separator):02x}"
    cell = rf'(?:{_QUOTED}|[^"{end}]*)'
    if not whole.str.contains(rf"\A{cell}(?:[{end}]{cell})*\z").item():
        return False
    if separator in ",;":
        return True
    if whole.str.contains(rf'(?m)(?:^|[{end}])"(?:[{end}]|$)').item():
        return False  # the word "
    # A program quotes either every text, and then the first, or the cells that need it.
    needless = whole.str.contains(rf'(?m)(?:^|[{end}])"[^",;\t\n]+"(?:[{end}]|$)').item()
    first = next((line for _, line in _head(text) if separator in line or separator == _ONE_COLUMN), '"')
    return csv or not needless or '"' in first


def _split(data: bytes, separator: str, width: int, quoted: bool) -> pl.DataFrame:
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


def _split_as_typed(lines: pl.Series, separator: str, width: int) -> pl.DataFrame:
    """For CSV that breaks the rules: only a cell that is quoted as a whole loses its quotes."""
    cells = (lines + separator).str.extract_all(f" *{_QUOTED} *{separator}|[^{separator}]*{separator}")
    cell = pl.element().str.strip_suffix(separator).str.strip_chars(" ")
    inner = cell.str.strip_prefix('"').str.strip_suffix('"').str.replace_all('""', '"', literal=True)
    cells = cells.list.eval(pl.when(cell.str.contains(f"^{_QUOTED}$")).then(inner).otherwise(cell))
    return pl.DataFrame({str(at): cells.list.get(at, null_on_oob=True) for at in range(width)})


def delimited_cells(text: str, source: str, *, csv: bool, plain_tabs: bool = False) -> tuple[Rows, pl.Series]:
    """The rows that hold anything, with a header still among them, and how many cells each row has."""
    if _ONE_COLUMN in text:
        line = text.count("\n", 0, text.index(_ONE_COLUMN)) + 1
        raise CollexError(
            "{source}, line {line}: this is not text.",
            "If it is, give its {--encoding}.",
            source=source,
            line=line,
        )
    separator = "\t" if plain_tabs else _separator(text, csv)
    has_quotes = '"' in text and not plain_tabs
    quoted = has_quotes and _is_quoted(text, separator, csv)
    data = b"\n" + text.encode()
    lines = _split(data, _ONE_COLUMN, 1, quoted=False).to_series().fill_null("")
    places = pl.int_range(1, len(lines) + 1, eager=True)
    if quoted and (odd := lines.str.count_matches('"', literal=True) % 2).sum():
        starts = odd.cum_sum().shift(1, fill_value=0) % 2 == 0  # the other lines continue a cell
        places = places.filter(starts)
        records = lines.to_frame("line").group_by(starts.cum_sum(), maintain_order=True)
        lines = records.agg(pl.col("line").str.join(""))["line"]
    widths = (lines.str.replace_all(_QUOTED, "") if quoted else lines).str.count_matches(
        separator, literal=True
    )
    widest = widths.arg_max() or 0
    width = widths[widest] + 1 if len(widths) else 1
    if width > limits.MAX_TABLE_COLUMNS or width * len(lines) > limits.MAX_TABLE_CELLS:
        raise CollexError(
            "{source}, line {place}: {width:,} columns in {count:,} rows are past the limit of {limit:,} "
            "columns or {most_cells:,} cells. Remove some.",
            source=source,
            place=places[widest],
            width=width,
            count=len(lines),
            limit=limits.MAX_TABLE_COLUMNS,
            most_cells=limits.MAX_TABLE_CELLS,
        )
    if has_quotes and not quoted and separator in ",;":
        frame = _split_as_typed(lines, separator, width)
    else:
        frame = _split(data, separator, width, quoted)
    if has_quotes:
        frame = frame.select(pl.all().replace("", None))
    rows = without_blanks(Rows(source, frame, places, "line"))
    return rows, widths.gather(places.search_sorted(rows.places)) + 1


def read_delimited(text: str, source: str, *, csv: bool, plain_tabs: bool = False) -> Rows:
    """The rows of a text with Unix line ends. `plain_tabs` says that it is TSV without quoting."""
    rows, widths = delimited_cells(text, source, csv=csv, plain_tabs=plain_tabs)
    at = find_header(rows)
    if at is not None:
        header_width = widths[at]
        body = rows.after(at)
        past = (first_true(~is_blank(column)) for column in body.frame if int(column.name) >= header_width)
        rows = replace(
            rows, overflow=min((body.places[row] for row in past if row is not None), default=None)
        )
    return under_header(rows, at)


def read_own(data: bytes, source: str, *, csv: bool) -> Rows:
    """The rows of a file that is byte for byte what `write_delimited` wrote, so nothing is in doubt."""
    dialect: dict[str, Any] = {} if csv else {"separator": "\t", "quote_char": None}
    frame = pl.read_csv(data, infer_schema=False, raise_if_empty=False, **dialect)
    frame = _unescaped(frame) if csv else frame
    frame.columns = usual_names(frame.columns)
    return Rows(source, frame, pl.int_range(2, len(frame) + 2, eager=True), "line", headed=True)


def unescaped_if_ours(rows: Rows) -> Rows:
    """Take off the apostrophes that `write_delimited` put on, unless the words show that it did not."""
    words = rows.frame.get_column("candidate", default=None)
    if words is None or words.str.contains(r"^(?:[=+\-@]|'[^=+\-@']|'$)").any():
        return rows
    return replace(rows, frame=_unescaped(rows.frame))


def _unescaped(frame: pl.DataFrame) -> pl.DataFrame:
    marked = [column for column in frame if column.str.starts_with("'").any()]
    frame = frame.with_columns(column.str.replace(f"^'({_FORMULA_START})", "$1") for column in marked)
    names = [re.sub(f"^'(?={_FORMULA_START})", "", name) for name in frame.columns]
    return (
        frame.rename(dict(zip(frame.columns, names, strict=True))) if len(set(names)) == len(names) else frame
    )


def write_delimited(
    frame: pl.DataFrame, stream: IO[bytes], *, csv: bool, numbers: Sequence[pl.Series] = ()
) -> None:
    """CSV for spreadsheets, where no word may become a formula, or else TSV for programs.

    `numbers` are columns of numbers that are already spelled out.
    """
    frame = frame.with_columns(numbers)
    spelled = {frame.get_column_index(column.name) for column in numbers}
    if csv:
        unsafe, safe = f"^({_FORMULA_START})", "'${1}"
        frame = frame.rename(lambda name: re.sub(unsafe, r"'\1", name))
    else:
        unsafe, safe = r"[\t\r\n]", " "
        frame = frame.rename(lambda name: re.sub(unsafe, safe, name))
    texts = [column for at, column in enumerate(frame) if column.dtype == pl.String and at not in spelled]
    texts = [column for column in texts if column.str.contains(unsafe).any()]
    frame = frame.with_columns(column.str.replace_all(unsafe, safe) for column in texts)
    # Through Python's stream, so that a full disk or a closed pipe is an ordinary OSError.
    for start in range(0, max(len(frame), 1), _ROWS_AT_ONCE):
        buffer = io.BytesIO()
        frame.slice(start, _ROWS_AT_ONCE).write_csv(
            buffer,
            include_bom=csv and start == 0,  # Excel needs it to read UTF-8
            include_header=start == 0,
            separator="," if csv else "\t",
            quote_style="necessary" if csv else "never",
        )
        stream.write(buffer.getbuffer())
