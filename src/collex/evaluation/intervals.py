"""Exact binomial intervals (Clopper & Pearson 1934), for one count or an array of them."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from collex.evaluation.ranking import Floats


def upper_bound(hits: ArrayLike, drawn: ArrayLike, confidence: float = 0.99) -> Floats:
    """The one-sided upper bound of the share of true candidates."""
    k, n = np.asarray(hits), np.asarray(drawn)
    return np.where(k < n, betaincinv(k + 1, n - k, confidence), 1.0)[()]


def exact_interval(hits: ArrayLike, drawn: ArrayLike, confidence: float = 0.95) -> tuple[Floats, Floats]:
    """The two-sided interval of the share of true candidates."""
    one_sided = (1 + confidence) / 2
    return 1 - upper_bound(np.subtract(drawn, hits), drawn, one_sided), upper_bound(hits, drawn, one_sided)
