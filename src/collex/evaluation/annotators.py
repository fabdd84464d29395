"""Several annotators' labels: how far they agree, and the one label that they give together."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import polars as pl

from collex.core.errors import unknown_name

RULES = ("any", "all", "majority")


def _votes(labels: Sequence[pl.Series]) -> tuple[pl.Series, pl.Series]:
    """For each row, how many accept it and how many judged it."""
    frame = pl.DataFrame({str(number): column.cast(pl.Boolean) for number, column in enumerate(labels)})
    accepted, judged = frame.select(
        accepted=pl.sum_horizontal(pl.all()), judged=pl.sum_horizontal(pl.all().is_not_null())
    ).cast(pl.Int64)
    return accepted, judged


def combined_labels(labels: Sequence[pl.Series], rule: str = "any") -> pl.Series:
    """True where any, all or more than half of those who judged a row accept it. Null where none did."""
    if rule not in RULES:
        raise unknown_name("rule for several annotators", rule, RULES)
    accepted, judged = _votes(labels)
    true = {"any": accepted > 0, "all": accepted == judged, "majority": 2 * accepted > judged}[rule]
    return pl.select(label=pl.when(judged > 0).then(true)).to_series()


def cohen_kappa(first: pl.Series, second: pl.Series) -> float | None:
    """Cohen's κ on the rows that both judged. None if there are none, or all labels are the same."""
    both = first.is_not_null() & second.is_not_null()
    a, b = (labels.cast(pl.Boolean).filter(both).to_numpy() for labels in (first, second))
    by_chance = int(a.sum()) * int((~b).sum()) + int((~a).sum()) * int(b.sum())
    return 1 - len(a) * int((a != b).sum()) / by_chance if by_chance else None


def krippendorff_alpha(labels: Sequence[pl.Series]) -> float | None:
    """Krippendorff's α on the rows that several judged. None if there are none, or just one label."""
    accepted, judged = (votes.to_numpy() for votes in _votes(labels))
    yes, no = accepted[judged > 1], (judged - accepted)[judged > 1]
    by_chance = int(yes.sum()) * int(no.sum())
    observed = (yes * no / (yes + no - 1)).sum()
    return float(1 - (yes.sum() + no.sum() - 1) * observed / by_chance) if by_chance else None


def agreement(labels: Sequence[pl.Series]) -> dict[str, Any]:
    """Cohen's κ for two annotators, Krippendorff's α for more. Each series has a label or null per row."""
    accepted, judged = _votes(labels)
    return {
        "statistic": "cohen_kappa" if len(labels) == 2 else "krippendorff_alpha",
        "value": cohen_kappa(*labels) if len(labels) == 2 else krippendorff_alpha(labels),
        "shared": int((judged > 1).sum()),
        "disputed": int(((accepted > 0) & (accepted < judged)).sum()),
    }
