"""Words as integers."""

from __future__ import annotations

import numpy as np
import polars as pl
from numpy.typing import NDArray

WordIds = NDArray[np.uint32]

EMPTY = 0  # the id of ""


class Lexicon:
    """Gives each distinct string an id of its own, and the same id whenever it comes again."""

    def __init__(self) -> None:
        self._categories = pl.Categories.random()
        # Polars forgets the categories when no series uses them.
        self._anchor = pl.Series([""], dtype=pl.Categorical(self._categories))

    def ids(self, words: pl.Series) -> WordIds:
        return words.cast(self._anchor.dtype).to_physical().to_numpy()

    def words(self) -> pl.Series:
        """All strings so far, in the order of their ids."""
        return self._categories.to_series()
