"""Whose precision curve lies on top, and where. These are readings of the curves, and no tests."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from collex.evaluation.ranking import RankedLabels

FIRST_SETTLED = 20  # before that, one candidate moves a precision by over five points
MOST_LEADS = 3
_ROUNDING = 1e-9


class Lead(NamedTuple):
    """At each n from `first` to `last`, no measure is more precise than this one."""

    measure: str
    first: int
    last: int


def leaders(rankings: Mapping[str, RankedLabels]) -> list[Lead]:
    """The longest leads in the upper half of the list that do not overlap, from its top down.

    A lead counts if it spans a fiftieth of the list, and its measure is ahead of another somewhere in it.
    """
    size = next(iter(rankings.values())).size
    n = np.arange(FIRST_SETTLED, size // 2 + 1)
    highest, lowest = np.zeros(len(n)), np.full(len(n), np.inf)
    for ranking in rankings.values():
        hits = ranking.hits(n)
        highest, lowest = np.maximum(highest, hits), np.minimum(lowest, hits)
    leads = []
    for name, ranking in rankings.items():
        is_on_top = ranking.hits(n) >= highest - _ROUNDING
        for start, end in np.flatnonzero(np.diff(is_on_top, prepend=False, append=False)).reshape(-1, 2):
            if end - start >= max(size / 50, 10) and (highest - lowest)[start:end].max() > _ROUNDING:
                leads.append(Lead(name, int(n[start]), int(n[end - 1])))
    chosen: list[Lead] = []
    for lead in sorted(leads, key=lambda lead: lead.first - lead.last):
        if all(lead.last < other.first or other.last < lead.first for other in chosen):
            chosen.append(lead)
    return sorted(chosen[:MOST_LEADS], key=lambda lead: lead.first)
