"""One measure for any corpus: a weighted sum of parts, with a formula for each kind of pattern."""

from __future__ import annotations

from collections.abc import Mapping

import polars as pl

from collex.measures.registry import MEASURES, Formula, Measure

# A pattern gets the first formula that it has the evidence for. `bench/ranking.py` checks the weights.
WEIGHTS: dict[str, dict[str, float]] = {
    "noun phrases": {
        "variety": 1.4,
        "wholeness": 0.5,
        "closure": 1.1,
        "specificity": 0.7,
        "recurrence": 0.9,
        "abbreviated": 0.9,
        "common_noun": 1.5,
    },
    "triples": {
        "spread": 0.3,
        "fixedness": 1.0,
        "bareness": 0.7,
        "adjacency": 0.9,
        "noun_binding": 0.55,
        "verb_recurrence": 1.8,
    },
    "relations": {"spread": 0.25, "variety": 0.5, "binding": 0.5, "recurrence": 1.0},
    "any words": {"spread": 0.3, "variety": 1.4, "cohesion": 0.5, "content": 2.3},
}


def _weighted_sum(weights: Mapping[str, float]) -> Formula:
    def expression(*parts: pl.Expr) -> pl.Expr:
        terms = [weight * part for weight, part in zip(weights.values(), parts, strict=True)]
        return sum(terms[1:], terms[0])

    return Formula(tuple(weights), expression)


def written_out(weights: Mapping[str, float]) -> str:
    return " + ".join(f"{weight:g} {part}" for part, weight in weights.items())


MEASURES["combined"] = Measure(
    "combined",
    "; ".join(f"for {kind}, {written_out(weights)}" for kind, weights in WEIGHTS.items()),
    "The default for every pattern, in one list across lengths. It needs a corpus, not just counts.",
    tuple(map(_weighted_sum, WEIGHTS.values())),
)
