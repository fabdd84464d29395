"""Does a measure beat frequency? The four criteria of Wermter & Hahn (2006)."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from collex.evaluation.ranking import Flags


def criteria_groups(frequency_ranks: ArrayLike, labels: ArrayLike) -> dict[str, Flags]:
    """The members of each criterion's group, from each row's place (from 0) by frequency."""
    true = np.asarray(labels, dtype=bool)
    upper = np.asarray(frequency_ranks) < len(true) // 2
    return {"1": true & upper, "2": ~true & ~upper, "3": ~true & upper, "4": true & ~upper}


def four_criteria(frequency_ranks: ArrayLike, ranks: ArrayLike, labels: ArrayLike) -> dict[str, Any]:
    """Each group's members in each sixth of a measure's list, and the net gain of its upper half.

    Ranks are each row's place from 0, without ties: `np.argsort(rank_order(frame, measure))`.
    """
    places = np.asarray(ranks, dtype=np.int64)
    sixth = (6 * places + 5) // max(len(places), 1)  # the k with ⌊kn/6⌋ ≤ place < ⌊(k+1)n/6⌋
    groups = criteria_groups(frequency_ranks, labels)
    rows = {name: np.bincount(sixth[members], minlength=6).tolist() for name, members in groups.items()}
    return {**rows, "net": sum(rows["4"][:3]) - sum(rows["1"][3:])}
