"""Two-sided tests on n-best lists, at single values of n."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtr, chdtrc, chdtri

from collex.evaluation.ranking import Counts, Floats, RankedLabels
from collex.measures.fisher import fisher_scores

LEVEL = 0.05


class Contrast(NamedTuple):
    """Two n-best lists: their true members, and how many members each has that the other lacks."""

    n: Counts
    true_a: Counts
    true_b: Counts
    own: Counts
    true_shared: Counts


def contrast(a: RankedLabels, b: RankedLabels, n: ArrayLike) -> Contrast:
    """What the `n` best of ranking `a` and of `b` share and have alone, for one n or many."""
    n = np.minimum(n, a.size).astype(np.int64)
    in_both_from = np.maximum(a.ranks, b.ranks) + 1
    shared = np.cumsum(np.bincount(in_both_from, minlength=a.size + 1))[n]
    true_shared = np.searchsorted(np.sort(in_both_from[a.labels]), n, side="right")
    return Contrast(n, a.real_hits(n), b.real_hits(n), n - shared, true_shared)


def _hypergeometric(hits: Counts, size: Counts | int, positives: Counts | int, drawn: Counts) -> Floats:
    """The two-sided p of so many hits among those drawn: twice the smaller tail."""
    # Too few true rows are too many false ones, so the upper tail gives either.
    few = hits * size <= drawn * positives
    found, among = np.where(few, drawn - hits, hits), np.where(few, size - positives, positives)
    counts = np.broadcast_arrays(found, among, drawn, size)
    tail = 10 ** -fisher_scores(*(np.ravel(each).astype(np.float64) for each in counts))
    return np.asarray(np.minimum(2 * tail, 1.0)).reshape(found.shape)


def _fisher(lists: Contrast) -> Floats:
    # Both rows of the table have one sum, so the distribution is symmetric and doubling is exact.
    only_a, only_b = lists.true_a - lists.true_shared, lists.true_b - lists.true_shared
    return _hypergeometric(only_a, 2 * lists.own, only_a + only_b, lists.own)


def _chi_squared(lists: Contrast) -> Floats:
    true = (lists.true_a + lists.true_b).astype(np.float64)
    spread = np.maximum(true * (2 * lists.n - true), 1)
    return np.asarray(chdtrc(1, 2.0 * lists.n * (lists.true_a - lists.true_b) ** 2 / spread))


def _mcnemar(lists: Contrast) -> Floats:
    fewer_right = lists.own - np.abs(lists.true_a - lists.true_b)
    return np.asarray(np.minimum(2 * bdtr(fewer_right, 2 * lists.own, 0.5), 1.0))


TESTS: dict[str, Callable[[Contrast], Floats]] = {
    "fisher": _fisher,
    "chi_squared": _chi_squared,
    "mcnemar": _mcnemar,
}


def stretches(a: RankedLabels, b: RankedLabels, n: Counts, test: str) -> list[tuple[int, int, bool]]:
    """The runs of these n at which the lists differ: the first n, the last, and whether A is ahead."""
    lists = contrast(a, b, n)
    side = np.sign(lists.true_a - lists.true_b) * (TESTS[test](lists) < LEVEL)
    edges = np.flatnonzero(np.diff(side, prepend=0, append=0))
    return [(int(n[at]), int(n[end - 1]), bool(side[at] > 0)) for at, end in pairwise(edges) if side[at]]


def baseline_p(ranking: RankedLabels, n: ArrayLike) -> Floats:
    """The p-value of the n-best list against n rows drawn at random."""
    n = np.minimum(n, ranking.size).astype(np.int64)
    return _hypergeometric(ranking.real_hits(n), ranking.size, ranking.positives, n)


def chi_squared_band(precision: Floats, n: Counts) -> tuple[Floats, Floats]:
    """The precisions that the χ² test would not tell from this one (Evert & Krenn 2001)."""
    # χ² = 2n·d² / ((2p + d)(2 − 2p − d)) for a difference d: solve that for the critical value.
    critical = chdtri(1, LEVEL)
    square, shift = 2 * n + critical, critical * (1 - 2 * precision)
    reach = np.sqrt(shift**2 + 4 * critical * square * np.maximum(precision * (1 - precision), 0))
    low, high = (np.clip(precision + (shift + side * reach) / square, 0, 1) for side in (-1, 1))
    return low, high
