"""Numbers in other people's columns go back into a text file as they were written."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import polars as pl

from collex.table import Table, with_settings


class ReadTable(Table):
    """A table from a text file. `written` holds `candidate` and the cells that numbers were read from."""

    written: pl.DataFrame | None = None


def with_spelling(frame: pl.DataFrame, settings: Mapping[str, Any], written: pl.DataFrame | None) -> Table:
    table = with_settings(frame, settings)
    if written is None or written.width == 1:
        return table
    spelled = ReadTable(frame)
    spelled._settings, spelled.written = table.settings, written
    return spelled


def spelling_of(table: pl.DataFrame) -> pl.DataFrame | None:
    return table.written if isinstance(table, ReadTable) else None


def as_written(table: pl.DataFrame) -> list[pl.Series]:
    """The columns that were read from text and have not changed since, as that text."""
    written = spelling_of(table)
    if written is None:
        return []
    written = written.unique("candidate", keep="first")
    written = table.select("candidate").join(written, on="candidate", how="left", maintain_order="left")
    return [
        cells
        for cells in written.drop("candidate")
        if cells.name in table.columns
        and cells.cast(pl.Float64, strict=False)
        .fill_nan(None)
        .equals(table[cells.name].cast(pl.Float64, strict=False))
    ]
