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
        # The page asks again after each decision.
        self.rows = lru_cache(maxsize=4)(self._rows)

    def _rows(self, search: str, min_freq: int, length: int, sort: str, descending: bool) -> NDArray[np.intp]:
        """The indices of the rows that match, sorted by a column or by "rank"."""
        rows = np.flatnonzero(self._matches(search, min_freq, length))
        if sort == "rank":
            return rows[::-1] if descending else rows
        if sort not in ("candidate", *self.columns):
            raise unknown_name("column", sort, self.columns)
        values = self._table[sort].gather(rows)
        # Decomposed, an accented letter sorts with its base letter.
        values = values.str.normalize("NFD") if sort == "candidate" else values.cast(float).fill_nan(None)
        by = pl.arg_sort_by(sort, descending=descending, nulls_last=True, maintain_order=True)
        return np.asarray(rows[values.to_frame().select(by).to_series().to_numpy()])

    def _matches(self, search: str, min_freq: int, length: int) -> NDArray[np.bool_]:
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
