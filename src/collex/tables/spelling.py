"""Numbers in other people's columns go back into a text file as they were written."""

from __future__ import annotations

import polars as pl

from collex.core.table import origin_of


def as_written(table: pl.DataFrame) -> list[pl.Series]:
    """The columns that were read from text and have not changed since, as that text."""
    written = origin_of(table).written
    if written is None or table.schema.get("candidate") != pl.String:
        return []
    written = written.unique("candidate", keep="first")
    written = table.select("candidate").join(written, on="candidate", how="left", maintain_order="left")
    return [
        cells
        for cells in written.drop("candidate")
        if cells.name in table.columns
        and table[cells.name].dtype.is_numeric()
        and cells.cast(pl.Float64, strict=False)
        .fill_nan(None)
        .equals(table[cells.name].cast(pl.Float64, strict=False))
    ]
