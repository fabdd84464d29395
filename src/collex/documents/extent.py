"""How far a workbook's cells reach. Its reader fills the rectangle around them, however empty that is."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from collex.core import limits
from collex.documents.unreadable import Unreadable

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def check_extent(data: bytes, path: Path) -> None:
    """Raise `Unreadable` for an .xlsx or .ods workbook in which one far cell would exhaust the memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.MAX_UNPACKED_BYTES:
            raise Unreadable(path, "a workbook that unpacks to more than the limit", "Save it as CSV.")
        is_open_document = "content.xml" in archive.namelist()
        for height, width in _ods_extents(archive) if is_open_document else _xlsx_extents(archive):
            if width * height > limits.MAX_WORKSHEET_CELLS or width > limits.MAX_TABLE_COLUMNS:
                raise Unreadable(
                    path,
                    "a workbook with a worksheet of {height:,} rows and {width:,} columns",
                    "That is past the limit of {limit:,} cells or {most_columns:,} columns. Delete stray "
                    "cells, or save it as CSV.",
                    height=height,
                    width=width,
                    limit=limits.MAX_WORKSHEET_CELLS,
                    most_columns=limits.MAX_TABLE_COLUMNS,
                )


def _xlsx_extents(archive: zipfile.ZipFile) -> Iterator[tuple[int, int]]:
    for name in (name for name in archive.namelist() if "sheets/" in name):
        xml = archive.read(name)
        columns = set(re.findall(rb' r="([A-Z]{2,9})\d+"[^<>/]*>', xml))
        widths = (sum((c - 64) * 26**at for at, c in enumerate(each[::-1])) for each in columns)
        heights = map(int, re.findall(rb' r="(?:[A-Z]+(?=\d{8}))?(\d{1,18})"[^<>/]*>', xml))
        yield max(heights, default=1), max(widths, default=26)


def _ods_extents(archive: zipfile.ZipFile) -> Iterator[tuple[int, int]]:
    """A row or cell says how often it is repeated. Empty ones are, to the very edge of the worksheet."""
    from lxml import etree

    rows = height = width = 0
    with archive.open("content.xml") as xml:
        for _, element in etree.iterparse(xml, tag=(f"{_TABLE}table", f"{_TABLE}table-row")):
            if element.tag == f"{_TABLE}table":
                yield height, width
                rows = height = width = 0
                continue
            rows += int(element.get(f"{_TABLE}number-rows-repeated", 1))
            columns = 0
            for cell in element:
                columns += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                if len(cell) or any(name.endswith("value-type") for name in cell.attrib):
                    height, width = rows, max(width, columns)
            element.clear()
