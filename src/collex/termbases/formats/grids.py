"""A file as plain grids of text, for a reader that finds the header by rules of its own."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from collex.core.messages import FileName
from collex.files.access import content_suffix
from collex.files.decoding import decode
from collex.languages import Language
from collex.tables import records
from collex.tables.delimited import delimited_cells, read_own
from collex.tables.rows import Rows, numbered
from collex.tables.sources import is_frame, is_parquet, is_workbook, plain_lines, read_source, table_bytes
from collex.tables.workbook import read_worksheets
from collex.termbases.formats.tbx import is_xml


@dataclass(frozen=True)
class Grids:
    """The sheets of a file or frame, each with its header among the rows, and the recorded settings."""

    source: str
    sheets: list[Rows]
    settings: dict[str, Any]
    text: str | None = None  # of a text file. XML has no sheets


def _with_header_as_row(rows: Rows) -> Rows:
    columns = [column for column in rows.frame if not (column.dtype.is_nested() or column.dtype == pl.Object)]
    cells = {str(at): pl.Series([each.name]).append(each.cast(pl.String)) for at, each in enumerate(columns)}
    return numbered(rows.source, pl.DataFrame(cells))


def _of_table(source: Any) -> Grids:
    table = read_source(source)
    return Grids(table.rows.source, [_with_header_as_row(table.rows)], table.record.get("settings", {}))


def read_grids(source: Any, encoding: str | None, language: Language) -> Grids:
    """Read a file or frame of any format. `encoding`, or else `language`, helps to decode a text file."""
    if is_frame(source) or is_parquet(data := table_bytes(path := Path(source))):
        return _of_table(source)
    if is_workbook(data):
        sheets, record = read_worksheets(data, path)
        return Grids(FileName(path), sheets, record.get("settings", {}))
    text = plain_lines(decode(data, path, encoding if data else "utf-8", language))
    record, suffix = records.read_sidecar(path), content_suffix(path)
    if is_xml(text):
        return Grids(FileName(path), [], {}, text)
    if suffix in (".csv", ".tsv") and record.get("crc32") == records.checksum(data):
        rows = _with_header_as_row(read_own(data, FileName(path), csv=suffix == ".csv"))
    else:
        rows, _ = delimited_cells(text, FileName(path), csv=suffix == ".csv")
    return Grids(FileName(path), [rows], record.get("settings", {}), text)
