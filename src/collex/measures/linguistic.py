"""Measures that need evidence from the corpus beyond the 2×2 table."""

from __future__ import annotations

import polars as pl
from polars import Expr

from collex.measures.registry import measure

# log2(1) = 0 would give every single word the C-value 0.
SINGLE_WORD_WEIGHT = 0.5


@measure(
    "occurrences with the commonest supplement / N",
    "Preposition–noun–verb triples: a collocation resists added words (Wermter & Hahn 2004).",
    "limited syntagmatic modifiability: how often it occurs, and how little it lets other words in.",
)
def lsm(commonest_supplement_f: Expr, N: Expr) -> Expr:
    return commonest_supplement_f / N


@measure(
    "Σ ln(f / summed f of all that fit), over every way to turn slots into wildcards",
    "Terms in a large corpus: a term resists having a word exchanged (Wermter & Hahn 2005). "
    "Scores compare only within one length.",
    "limited paradigmatic modifiability: how seldom other words take the place of its own.",
    per_length=True,
)
def lpm(wildcard_log_ratio: Expr) -> Expr:
    return wildcard_log_ratio


@measure(
    f"log2(length) · (f − mean f of the longer candidates that contain it); "
    f"weight {SINGLE_WORD_WEIGHT} for one word",
    "Terms of several lengths in one list: it discounts parts of longer terms.",
    "frequency weighted by length, less the occurrences inside longer candidates.",
)
def c_value(f: Expr, length: Expr, container_mean_f: Expr) -> Expr:
    weight = pl.when(length == 1).then(SINGLE_WORD_WEIGHT).otherwise(length.log(2))
    return weight * (f - container_mean_f)
