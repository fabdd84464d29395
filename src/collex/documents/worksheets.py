"""The cells of a workbook as text. As a program, this reads one from standard input."""

from __future__ import annotations

import pickle
import subprocess
import sys
from pathlib import Path

import fastexcel

from collex.documents.delimited import RowsByLine
from collex.documents.extent import check_extent
from collex.documents.office import DAMAGE, ZIP, Office, encrypted

Worksheets = tuple[dict[str, RowsByLine], list[str]]


def worksheets_of(data: bytes, path: Path) -> Worksheets:
    """The rows of the visible worksheets that hold anything, and the names of the hidden ones."""
    if not data.startswith(ZIP):
        return _read_in_another_process(data, path)
    try:
        check_extent(data, path)
        return _read(data)
    except (*DAMAGE, fastexcel.FastExcelError):
        raise Office.WORKBOOK.damaged(path) from None


def _read_in_another_process(data: bytes, path: Path) -> Worksheets:
    """The library aborts the process on some damaged .xls files."""
    child = subprocess.run([sys.executable, "-P", "-m", __name__], input=data, capture_output=True)
    if child.returncode:
        raise encrypted(path) if b"password" in child.stderr else Office.WORKBOOK.damaged(path)
    worksheets: Worksheets = pickle.loads(child.stdout)
    return worksheets


def _read(data: bytes) -> Worksheets:
    book = fastexcel.read_excel(data)
    visible, hidden = {}, []
    for name in book.sheet_names:
        sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        if sheet.visible != "visible":
            hidden.append(name)
        elif rows := _rows(sheet):
            visible[name] = rows
    return visible, hidden


def _rows(sheet: fastexcel.ExcelSheet) -> RowsByLine:
    """Empty columns at the left are kept, so that a column has the number that a spreadsheet shows."""
    margin = [""] * min((column.absolute_index for column in sheet.available_columns()), default=0)
    return {
        number: margin + [(cell or "").removesuffix(" 00:00:00") for cell in row]  # a date has no time
        for number, row in enumerate(sheet.to_polars().iter_rows(), 1)
        if any(cell and cell.strip() for cell in row)
    }


if __name__ == "__main__":
    pickle.dump(_read(sys.stdin.buffer.read()), sys.stdout.buffer)
