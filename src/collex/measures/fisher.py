"""Fisher's exact test for whole columns, also where p is too small for a float."""

from __future__ import annotations

import math

import numpy as np
import polars as pl
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_NEGLIGIBLE_SHARE = 1e-15
# ln n! − (n ln n − n). From here on, Stirling's series has it to 13 places.
_SMALL_REMAINDERS = np.array([math.lgamma(n + 1) - n * math.log(n or 1) + n for n in range(100)])


def _stirling_remainder(n: Floats) -> Floats:
    is_small, large = n < len(_SMALL_REMAINDERS), np.maximum(n, 1)
    series = np.log(2 * np.pi * large) / 2 + (1 - 1 / (30 * large**2)) / (12 * large)
    return np.where(is_small, _SMALL_REMAINDERS.take((n * is_small).astype(np.intp), mode="clip"), series)


def _log_probability(f: Floats, f1: Floats, f2: Floats, N: Floats) -> Floats:
    """ln P(X = f), with the factorials' large parts summed as Σ O ln(O/E), so that no digits cancel.

    SciPy's hypergeom takes as long to import as a page of text takes to rank.
    """
    margins, excess = (f1, N - f1, f2, N - f2), (f * N - f1 * f2) / N
    log_p = np.sum([_stirling_remainder(each) for each in margins], axis=0) - _stirling_remainder(N)
    for observed, deviation, expected in (
        (f, excess, f1 * f2 / N),
        (f1 - f, -excess, f1 * (N - f2) / N),
        (f2 - f, -excess, (N - f1) * f2 / N),
        (N - f1 - f2 + f, excess, (N - f1) * (N - f2) / N),
    ):
        share = np.divide(deviation, expected, out=np.zeros(len(f)), where=observed > 0)
        log_p -= observed * np.log1p(share) + _stirling_remainder(observed)
    return np.asarray(log_p)


def _log_tail(f: Floats, f1: Floats, f2: Floats, N: Floats) -> Floats:
    """ln P(X ≥ f) above the mean, where each term is a fraction of the one before.

    SciPy's sf underflows, and takes a millisecond a row once N is in the millions.
    """
    total = np.ones(len(f))
    rows, term, k = np.arange(len(f)), np.ones(len(f)), f
    while len(rows):
        first, second = f1[rows], f2[rows]
        term = term * (first - k) * (second - k) / ((k + 1) * (N[rows] - first - second + k + 1))
        total[rows] += term
        counts = term > _NEGLIGIBLE_SHARE
        rows, term, k = rows[counts], term[counts], k[counts] + 1
    return np.asarray(_log_probability(f, f1, f2, N) + np.log(total))


def _scores(f: Floats, f1: Floats, f2: Floats, N: Floats) -> Floats:
    log_p = np.zeros(len(f))
    above = f * N > f1 * f2
    log_p[above] = _log_tail(f[above], f1[above], f2[above], N[above])
    # Fewer than f in this cell are more than f1 − f in the one beside it. The least f is certain.
    below = ~above & (f > np.maximum(f1 + f2 - N, 0))
    log_p[below] = np.log1p(-np.exp(_log_tail((f1 - f + 1)[below], f1[below], (N - f2)[below], N[below])))
    return np.asarray(np.abs(log_p) / np.log(10))


def fisher_scores(f: Floats, f1: Floats, f2: Floats, N: Floats) -> Floats:
    """−log10 of the one-sided p. Each distinct table is computed once, so mirrored ones tie exactly."""
    tables = pl.DataFrame({"f": f, "low": np.minimum(f1, f2), "high": np.maximum(f1, f2), "N": N})
    distinct = tables.drop_nans().unique()
    distinct = distinct.with_columns(score=pl.Series(_scores(*(column.to_numpy() for column in distinct))))
    return tables.join(distinct, on=tables.columns, how="left", maintain_order="left")["score"].to_numpy()
