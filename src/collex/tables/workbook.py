"""Excel workbooks, in and out."""

from __future__ import annotations

import math
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from collex.core.columns import DESIGN
from collex.core.errors import CollexError
from collex.core.messages import FileName, note, progress
from collex.documents.extent import check_extent
from collex.files.outputs.seals import BLANK_SEAL
from collex.tables.records import Record, as_json, checked, from_json
from collex.tables.rows import Rows, find_header, numbered, under_header, without_blanks

MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS = 1_048_575, 16_384, 32_767  # Excel's, less the header
_TABLE_SHEET, _SETTINGS_SHEET = "candidates", "collex settings"
_PIECE = 30_000


def _cells(book: Any, name: str, dtype: str) -> pl.DataFrame:
    frame: pl.DataFrame = book.load_sheet(name, header_row=None, skip_rows=0, dtypes=dtype).to_polars()
    return frame.rename({column: str(at) for at, column in enumerate(frame.columns)})


def _exact_cells(book: Any, name: str, texts: pl.DataFrame) -> pl.DataFrame:
    """As text the reader rounds numbers to nine decimals, so those are read again as numbers."""
    columns = []
    for text, number in zip(texts, _cells(book, name, "float"), strict=True):
        rounded = (text.cast(pl.Float64, strict=False) != number) & number.is_finite()
        columns.append(number.cast(pl.String).zip_with(rounded.fill_null(False), text))
    return pl.DataFrame(columns)


def _record(book: Any, path: Path) -> Record:
    if _SETTINGS_SHEET not in book.sheet_names:
        return {}
    record: Record = {"settings": {}}
    for key, *pieces in _cells(book, _SETTINGS_SHEET, "string").rows():
        if key:
            holder = record if key == "format_version" or key.endswith("_columns") else record["settings"]
            holder[key] = from_json("".join(filter(None, pieces)), path)
    return checked(record, path)


def _visible_sheets(book: Any) -> dict[str, pl.DataFrame]:
    names = (name for name in book.sheet_names if name != _SETTINGS_SHEET)
    visible = (name for name in names if book.load_sheet(name, n_rows=0).visible == "visible")
    return {name: _cells(book, name, "string") for name in visible}


def _table_rows(book: Any, path: Path) -> Rows:
    """The first visible worksheet that has a header, else the first that holds anything."""
    filled = []
    for name, texts in _visible_sheets(book).items():
        rows = without_blanks(numbered(FileName(path), texts))
        if len(rows.frame):
            filled.append((find_header(rows) is None, name, texts))
    if not filled:
        return numbered(FileName(path), pl.DataFrame())
    _, name, texts = min(filled, key=lambda sheet: (sheet[1] != _TABLE_SHEET, sheet[0]))
    rows = without_blanks(numbered(FileName(path), _exact_cells(book, name, texts)))
    others = {other: without_blanks(numbered(f"worksheet {other!r}", cells)) for _, other, cells in filled}
    del others[name]
    if others:
        note("{path} has {count} worksheets. Reading {name!r}.", path=path, count=len(filled), name=name)
        rows = replace(
            rows, source=FileName(f"{path}, worksheet {name!r}"), other_sheets=tuple(others.values())
        )
    if name != _TABLE_SHEET and (twins := [other for other in others if _same_header(rows, others[other])]):
        raise CollexError(
            "{path}: the worksheets {name!r} and {twin!r} have the same columns, and collex reads one. Put "
            "the rows on one worksheet, or hide the other.",
            path=path,
            name=name,
            twin=twins[0],
        )
    return under_header(rows, find_header(rows))


def _same_header(one: Rows, other: Rows) -> bool:
    headers = [rows.frame.row(at) for rows in (one, other) if (at := find_header(rows)) is not None]
    return len(headers) == 2 and headers[0] == headers[1] and not one.frame.equals(other.frame)


@contextmanager
def _opened(data: bytes, path: Path) -> Iterator[Any]:
    import fastexcel

    try:
        check_extent(data, path)
        yield fastexcel.read_excel(data)
    except (
        fastexcel.FastExcelError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        SyntaxError,
    ) as error:
        cause = str(error).partition("\n")[0]
        raise CollexError(
            "{path} is not a workbook that can be read ({cause}). Save it as .xlsx.", path=path, cause=cause
        ) from None


def read_workbook(data: bytes, path: Path) -> tuple[Rows, Record]:
    """The table and the recorded settings of the workbook whose bytes these are."""
    with _opened(data, path) as book:
        return _table_rows(book, path), _record(book, path)


def read_worksheets(data: bytes, path: Path) -> tuple[list[Rows], Record]:
    """Each visible worksheet that holds anything, with its header among the rows, and the settings."""
    with _opened(data, path) as book:
        sheets, record = _visible_sheets(book), _record(book, path)
    rows = (
        without_blanks(
            numbered(FileName(f"{path}, worksheet {name!r}") if len(sheets) > 1 else FileName(path), cells)
        )
        for name, cells in sheets.items()
    )
    return [each for each in rows if len(each.frame)], record


def misfit(frame: pl.DataFrame) -> str | None:
    """Why the table does not fit in a worksheet, if it does not."""
    if len(frame) > MOST_ROWS or frame.width > MOST_COLUMNS:
        return f"a worksheet holds {MOST_ROWS:,} rows of {MOST_COLUMNS:,} columns, and the table is larger"
    for column in frame:
        if column.dtype == pl.String and (column.str.len_chars() > MOST_CHARACTERS).any():
            return (
                f"a cell holds {MOST_CHARACTERS:,} characters, and one in the column {column.name} is longer"
            )
    return None


class _Exact(float):
    """XlsxWriter formats numbers with 16 digits, and a float needs up to 17."""

    def __format__(self, spec: str) -> str:
        return float.__repr__(self)


def _write_cell(sheet: Any, row: int, column: int, value: Any) -> None:
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif isinstance(value, float) and math.isfinite(value):
        sheet.write_number(row, column, _Exact(value))
    elif isinstance(value, int) and abs(value) <= 2**53:
        sheet.write_number(row, column, value)
    elif (text := str(value)).startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(row, column, "<", "r", text[2:])  # whole, XlsxWriter takes it for markup
    else:
        sheet.write_string(row, column, text)


def _write_table(book: Any, frame: pl.DataFrame) -> None:
    sheet, bold = book.add_worksheet(_TABLE_SHEET), book.add_format({"bold": True})
    as_text = book.add_format({"num_format": "@"})  # a word stays text when its cell is edited
    for at, column in enumerate(frame):
        is_text = column.dtype == pl.String
        longest = max((len(text or "") for text in column.head(200)), default=0) if is_text else 10
        width = max(min(longest, 60), len(column.name) + 2) + 2
        sheet.set_column(at, at, 16 if column.name == DESIGN else width, as_text if is_text else None)
        _write_cell(sheet, 0, at, column.name)
    sheet.set_row(0, None, bold)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(frame), max(frame.width - 1, 0))
    with progress("Writing the workbook", len(frame)) as advance:
        for row, values in enumerate(frame.iter_rows(), 1):
            for at, value in enumerate(values):
                if value is not None:
                    _write_cell(sheet, row, at, value)
            if row % 1000 == 0:
                advance(1000)


def _write_record(book: Any, record: Record) -> None:
    sheet = book.add_worksheet(_SETTINGS_SHEET)
    sheet.set_column(0, 0, 20)
    entries = {**record["settings"], **record}
    del entries["settings"]
    for row, (key, value) in enumerate(entries.items()):
        text = as_json(value)
        for at, cell in enumerate(
            [key, *(text[start : start + _PIECE] for start in range(0, len(text), _PIECE))]
        ):
            _write_cell(sheet, row, at, cell)


def write_workbook(frame: pl.DataFrame, record: Record, path: Path) -> None:
    """Write a table as a workbook, with a second worksheet for its `record`."""
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, path.open("wb") as stream:
        book = xlsxwriter.Workbook(stream, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        _write_table(book, frame)
        _write_record(book, record)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
    with zipfile.ZipFile(path, "a") as archive:
        archive.comment = BLANK_SEAL.encode()
