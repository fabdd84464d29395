"""Searching and sorting a table for the list view."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from collex.errors import unknown_name
from collex.keys import normalised
from collex.measures import MEASURES


class Listing:
    """Over a table in the order of its ranking, whose `candidate` is normalised."""

    def __init__(self, table: pl.DataFrame, measure: str | None) -> None:
        self._table = table
        shown = dict.fromkeys([measure, "f", "docs", "length", *MEASURES, "learned"])
        numeric = {column.name for column in table if column.dtype.is_numeric()}
        self.columns = [name for name in shown if name in numeric]
        self.order = lru_cache(maxsize=4)(self._order)

    def _order(self, column: str, descending: bool) -> NDArray[np.intp]:
        rows = np.arange(len(self._table))
        if column == "rank":
            return rows[::-1] if descending else rows
        if column not in ("candidate", *self.columns):
            raise unknown_name("column", column, self.columns)
        by = pl.arg_sort_by(column, descending=descending, nulls_last=True, maintain_order=True)
        return self._table.select(by).to_series().to_numpy().astype(np.intp)

    def matches(self, search: str, min_freq: int, length: int) -> NDArray[np.bool_]:
        """Rows whose key or form holds each word of the search. A limit of 0 is none."""
        conditions = [pl.col("candidate").is_not_null()]
        for word in pl.select(normalised(pl.lit(search))).item().split():
            found = (pl.col(name).str.contains(word, literal=True) for name in ("candidate", "searched_form"))
            conditions.append(pl.any_horizontal(found))
        if min_freq and "f" in self.columns:
            conditions.append(pl.col("f") >= min_freq)
        if length:
            conditions.append(pl.col("candidate").str.count_matches(" ", literal=True) + 1 == length)
        return self._table.select(pl.all_horizontal(conditions).fill_null(False)).to_series().to_numpy()
