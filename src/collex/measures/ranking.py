"""Scores to an order."""

from __future__ import annotations

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from collex.core.arrays import changes, shifted
from collex.core.keys import tie_hash
from collex.measures.registry import MEASURES
from collex.measures.scoring import parse_measure

SIGNIFICANT_DIGITS = 12


def tie_rounded(scores: NDArray[Any]) -> NDArray[np.float64]:
    """Scores cut to the digits that count, so that those which tie are equal."""
    scores = np.asarray(scores, dtype=np.float64)
    with np.errstate(all="ignore"):
        shift = SIGNIFICANT_DIGITS - 1 - np.floor(np.log10(np.abs(scores)))
        # Two factors, since 10^shift alone overflows for the smallest p-values.
        first, second = 10.0 ** np.clip(shift, -300, 300), 10.0 ** (shift - np.clip(shift, -300, 300))
        rounded = np.round(scores * first * second) / second / first
    return np.where(np.isfinite(rounded), rounded, scores)


def rank_order(frame: pl.DataFrame, measure: str, seed: int = 0) -> NDArray[np.intp]:
    """Row indices, best first. Rows without a score come last, and a hash of the key orders ties."""
    name, ascending = parse_measure(measure)
    scores = tie_rounded(frame[name].cast(pl.Float64).to_numpy())
    scores = scores if ascending else -scores
    order = _stable_order(pl.DataFrame({"score": scores}))
    opens = changes(np.nan_to_num(scores.take(order), nan=np.inf))
    tied = np.flatnonzero(~(opens & shifted(opens, 1, True)))
    rows = order.take(tied)
    # Words may hold spaces, so two rows can have one `candidate`.
    words = frame.select("candidate", pl.selectors.matches(r"^w\d+$") & pl.selectors.string())[rows]
    keys = words.with_columns(level=np.cumsum(opens).take(tied), hash=tie_hash(words["candidate"], seed))
    order[tied] = rows.take(_stable_order(keys.select("level", "hash", *words.columns[1:])))
    return order


def _stable_order(keys: pl.DataFrame) -> NDArray[np.intp]:
    """NaN sorts last."""
    order = keys.select(pl.arg_sort_by(keys.columns, maintain_order=True))
    return order.to_series().to_numpy().astype(np.intp)


def ranked(frame: pl.DataFrame, measure: str, seed: int = 0) -> pl.DataFrame:
    """The rows, best first. A measure that compares within one length ranks each length apart."""
    rows = frame[rank_order(frame, measure, seed)]
    return rows.sort("length", maintain_order=True) if ranks_each_length(frame, measure) else rows


def ranks_each_length(frame: pl.DataFrame, measure: str) -> bool:
    """Whether this measure ranks each length of the table on its own."""
    name, _ = parse_measure(measure)
    return name in MEASURES and MEASURES[name].per_length and "length" in frame.columns
