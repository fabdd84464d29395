"""Searching and sorting a table for the list view, by what the list shows."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property, lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from collex.errors import unknown_name
from collex.keys import normalised
from collex.measures import MEASURES

RowNumbers = NDArray[np.intp]


def _alphabetical(texts: pl.Series) -> pl.Series:
    """Normalised texts as they sort in a dictionary: an accented letter with its base letter."""
    return texts.str.normalize("NFD").str.replace_all(r"\p{Mn}", "").str.to_uppercase().str.to_lowercase()


class Listing:
    """Over a table in the order of its ranking, with a normalised `candidate` and a `form`."""

    def __init__(self, table: pl.DataFrame, measure: str | None) -> None:
        self._table = table
        shown = dict.fromkeys([measure, "f", "docs", "length", *MEASURES, "learned"])
        numeric = {column.name for column in table if column.dtype.is_numeric()}
        self.columns = [name for name in shown if name in numeric]
        self._changed: dict[int, tuple[str, str]] = {}
        # The page asks again after each decision.
        self.rows = lru_cache(maxsize=4)(self._rows)

    def show(self, texts: Mapping[int, tuple[str, str]]) -> None:
        """From now on these rows have this form and this note."""
        for row, (form, note) in texts.items():
            plain = (self._table["form"][row], "")
            if (form, note) != self._changed.get(row, plain):
                self._changed[row] = (form, note)
                self.rows.cache_clear()

    @cached_property
    def _forms(self) -> pl.Series:
        return self._table.select(normalised(pl.col("form"))).to_series()

    def _texts(self) -> pl.DataFrame:
        """Normalised: each row's key, the table's form, the form that is shown, and the note."""
        shown, notes = self._forms.clone(), self._forms.clear(len(self._forms))
        if rows := sorted(self._changed):
            changed = pl.DataFrame([self._changed[row] for row in rows], ["form", "note"], orient="row")
            changed = changed.select(normalised(pl.all()))
            shown.scatter(rows, changed["form"])
            notes.scatter(rows, changed["note"].replace("", None))
        return pl.DataFrame(
            {"key": self._table["candidate"], "form": self._forms, "candidate": shown, "note": notes}
        )

    def _rows(self, search: str, min_freq: int, length: int, sort: str, descending: bool) -> RowNumbers:
        """The indices of the rows that match, sorted by a column, by "note" or by "rank"."""
        rows = np.flatnonzero(self._matches(search, min_freq, length))
        if sort == "rank":
            return rows[::-1] if descending else rows
        if sort in ("candidate", "note"):
            values = _alphabetical(self._texts()[sort].gather(rows))
        elif sort in self.columns:
            values = self._table[sort].gather(rows).cast(float).fill_nan(None)
        else:
            raise unknown_name("column", sort, self.columns)
        by = pl.arg_sort_by(sort, descending=descending, nulls_last=True, maintain_order=True)
        return np.asarray(rows[values.to_frame().select(by).to_series().to_numpy()])

    def _matches(self, search: str, min_freq: int, length: int) -> NDArray[np.bool_]:
        """Rows whose key, forms or note hold each word of the search. A limit of 0 is none."""
        matching = np.ones(len(self._table), dtype=np.bool_)
        conditions = [
            pl.any_horizontal(pl.all().str.contains(word, literal=True))
            for word in pl.select(normalised(pl.lit(search))).item().split()
        ]
        if length:
            conditions.append(pl.col("candidate").str.count_matches(" ", literal=True) + 1 == length)
        if conditions:
            matching &= (
                self._texts().select(pl.all_horizontal(conditions).fill_null(False)).to_series().to_numpy()
            )
        if min_freq and "f" in self.columns:
            matching &= (self._table["f"] >= min_freq).fill_null(False).to_numpy()
        return matching
