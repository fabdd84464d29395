"""Fisher's exact test for whole columns, also where p is too small for a float."""

from __future__ import annotations

import numpy as np
import polars as pl
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_SMALLEST_SAFE_P = 1e-290
_TERMS_AT_A_TIME = 16
_NEGLIGIBLE_LOG_SHARE = -30


def _log_tail(f: Floats, f1: Floats, f2: Floats, N: Floats) -> Floats:
    """ln P(X ≥ f) far out in the tail, where a few terms decide. SciPy's logsf sums them all, row by row."""
    from scipy.special import logsumexp
    from scipy.stats import hypergeom

    total = np.full(len(f), -np.inf)
    rows, steps = np.arange(len(f)), np.arange(_TERMS_AT_A_TIME)[:, None]
    while len(rows):
        terms = hypergeom.logpmf(f[rows] + steps, N[rows], f1[rows], f2[rows])
        total[rows] = np.logaddexp(total[rows], logsumexp(terms, axis=0))
        rows, steps = rows[terms[-1] - total[rows] > _NEGLIGIBLE_LOG_SHARE], steps + _TERMS_AT_A_TIME
    return total


def _scores(f: Floats, f1: Floats, f2: Floats, N: Floats) -> Floats:
    from scipy.stats import hypergeom

    by_sf = (N < 2e6) | (f * N <= f1 * f2)  # sf's time a row grows with N: leave the others to _log_tail
    p = np.where(N == 0, 1.0, hypergeom.sf(np.where(by_sf, f - 1, np.inf), N, f1, f2))
    tiny = p < _SMALLEST_SAFE_P
    log_p = np.log(np.clip(p, _SMALLEST_SAFE_P, 1))
    log_p[tiny] = _log_tail(f[tiny], f1[tiny], f2[tiny], N[tiny])
    return np.asarray(np.abs(log_p) / np.log(10))


def fisher_scores(f: Floats, f1: Floats, f2: Floats, N: Floats) -> Floats:
    """−log10 of the one-sided p. Each distinct table is computed once, so mirrored ones tie exactly."""
    tables = pl.DataFrame({"f": f, "low": np.minimum(f1, f2), "high": np.maximum(f1, f2), "N": N})
    distinct = tables.drop_nans().unique()
    distinct = distinct.with_columns(score=pl.Series(_scores(*(column.to_numpy() for column in distinct))))
    return tables.join(distinct, on=tables.columns, how="left", maintain_order="left")["score"].to_numpy()
