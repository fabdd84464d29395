"""What the parser knows of a word: its spelling, its shape, and how it starts and ends."""

from __future__ import annotations

import numpy as np
import polars as pl
from numpy.typing import NDArray

from collex.core.keys import tie_hash

# Tagged corpora keep marks that raw text has lost when it is read, and the Penn Treebank spells them out.
_PLAIN_MARKS = {"’": "'", "‘": "'", "“": '"', "”": '"', "„": '"', "``": '"', "''": '"'}
_PLAIN_MARKS |= {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_SHAPES = {r"\p{Lu}{2,}": "XX", r"\p{Lu}\p{Ll}+": "Xx", r"\p{Ll}+": "x", r"\p{Lu}\b": "X", r"\p{N}+": "0"}


def _features() -> list[pl.Expr]:
    """The first is the word itself. An affix as long as the word is null."""
    shape, lower = pl.col("form"), pl.col("lower")
    for letters, sign in _SHAPES.items():
        shape = shape.str.replace_all(letters, sign)
    size = lower.str.len_chars()
    return [
        lower,
        shape.str.head(12),
        lower.str.extract(r".-([^-]+)$"),
        *(pl.when(size > length).then(lower.str.head(length)) for length in (2, 4)),
        *(pl.when(size > length).then(lower.str.tail(length)) for length in (1, 2, 3, 4, 6)),
    ]


def feature_keys(forms: pl.Series) -> NDArray[np.uint32]:
    """For each word, a row with a hash of each of its features. 0 stands for one that it lacks."""
    words = forms.str.replace_many(_PLAIN_MARKS).to_frame("form")
    words = words.with_columns(lower=pl.col("form").str.to_lowercase().str.replace_all(r"\d", "0"))
    tagged = (
        pl.concat_str(pl.lit(str(kind)), each).alias(str(kind)) for kind, each in enumerate(_features())
    )
    texts = pl.concat(words.select(tagged).get_columns())
    keys = np.where(texts.is_null().to_numpy(), 0, tie_hash(texts).astype(np.uint32))
    return keys.reshape(len(_features()), len(forms)).T


def rows_of(keys: NDArray[np.uint32], known: NDArray[np.uint32]) -> NDArray[np.intp]:
    """Each key's place among the sorted `known` ones, which start with 0. An unknown key gets that place."""
    places = np.searchsorted(known, keys).clip(max=len(known) - 1)
    return np.where(known.take(places) == keys, places, 0)
