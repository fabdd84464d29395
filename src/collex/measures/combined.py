"""One measure for any corpus: a weighted sum of parts. Each pattern declares its own weights."""

from __future__ import annotations

from collections.abc import Mapping

import polars as pl

from collex.measures.registry import MEASURES, Measure

COMBINED = "combined"

MEASURES[COMBINED] = Measure(
    COMBINED,
    "a weighted sum of its parts, with the pattern's own weights",
    "The default for every pattern, in one list across lengths. It needs a corpus, not just counts.",
    formulas=(),
    meaning="collex's default: a blend of frequency and of how the candidate and its words are used.",
)


def weighted_sum(weights: Mapping[str, float]) -> pl.Expr:
    """The column `combined`, from the columns that `weights` names."""
    terms = [weight * pl.col(part).cast(pl.Float64) for part, weight in weights.items()]
    return sum(terms[1:], terms[0]).alias(COMBINED)
