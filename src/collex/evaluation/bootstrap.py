"""How much average precision varies by chance: a paired bootstrap over the candidates."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import expit, logit, stdtr, stdtrit

from collex.evaluation.ranking import Counts, Floats, RankedLabels, blocks_average_precision, precision_sums

REPLICATES = 1000
# Past these sizes a row moves the result so little that its effect is linear, and needs no simulation.
MOST_RESAMPLED = 6000
MOST_TRUE_RESAMPLED = 1000


class Estimate(NamedTuple):
    """A value with its 95 % interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Bootstrap:
    """Each measure's average precision, and how they vary together. Intervals and p are Student's."""

    names: list[str]
    values: Floats
    covariance: Floats
    freedom: int

    def average_precision(self, name: str) -> Estimate:
        """The AP of the ranking of this name, with its interval."""
        value = self._value(name)
        if not 0 < value < 1:
            return Estimate(value, value, value)
        margin = self._margin({name: 1 / (value * (1 - value))})
        return Estimate(value, float(expit(logit(value) - margin)), float(expit(logit(value) + margin)))

    def difference(self, a: str, b: str) -> Estimate:
        """The AP of ranking `a` less that of `b`, with its interval."""
        value, margin = self._value(a) - self._value(b), 0.0 if a == b else self._margin({a: 1, b: -1})
        return Estimate(value, value - margin, value + margin)

    def error_of_difference(self, a: str, b: str) -> float:
        """The standard error of the AP of ranking `a` less that of `b`."""
        return self._error({a: 1, b: -1})

    def ratio(self, a: str, b: str) -> Estimate:
        """The AP of ranking `a` as a multiple of that of `b`, with its interval."""
        first, second = self._value(a), self._value(b)
        factor = 1.0 if a == b else float(np.exp(self._margin({a: 1 / first, b: -1 / second})))
        return Estimate(first / second, first / second / factor, first / second * factor)

    def p_values(self) -> Floats:
        """The two-sided p of every pair's difference, uncorrected, in the order of `names`."""
        own = np.diag(self.covariance)
        error = np.sqrt(np.maximum(own[:, None] + own - 2 * self.covariance, 1e-18))
        gap = np.abs(self.values[:, None] - self.values).round(12)
        return np.asarray(2 * stdtr(self.freedom, -gap / error))

    def _value(self, name: str) -> float:
        return float(self.values[self.names.index(name)])

    def _error(self, slopes: Mapping[str, float]) -> float:
        gradient = np.array([slopes.get(name, 0.0) for name in self.names])
        return float(np.sqrt(max(gradient @ self.covariance @ gradient, 0)))

    def _margin(self, slopes: Mapping[str, float]) -> float:
        return float(stdtrit(self.freedom, 0.975)) * self._error(slopes)


def paired_bootstrap(scores: Mapping[str, ArrayLike], labels: ArrayLike, seed: int = 0) -> Bootstrap:
    """The `Bootstrap` of these scores, with the same resampled rows for each. It needs two true labels."""
    return bootstrap_rankings(
        {name: RankedLabels.by(column, labels) for name, column in scores.items()}, seed
    )


def bootstrap_rankings(rankings: Mapping[str, RankedLabels], seed: int) -> Bootstrap:
    """Resample the candidates, alike for all `rankings`, to find how far their APs vary together."""
    each = list(rankings.values())
    size, positives, labels = each[0].size, each[0].positives, each[0].labels
    if positives < 2:
        raise ValueError("A bootstrap needs at least two true labels")
    covariance = np.zeros((len(each), len(each)))
    resampled = np.arange(size)
    if size > MOST_RESAMPLED:
        effects = np.stack([leave_one_out(ranking) for ranking in each])
        if positives > MOST_TRUE_RESAMPLED:
            resampled = resampled[:0]
        else:
            weight = np.where(labels, np.inf, np.einsum("mr,mr->r", effects, effects))
            resampled = np.flatnonzero(RankedLabels.by(weight, labels).ranks < MOST_RESAMPLED)
        effects[:, resampled] = 0
        covariance += effects @ effects.T
    if len(resampled):
        # Poisson weights are independent, so the variance of the rows left out above simply adds.
        weights = np.random.default_rng(seed % 2**64).poisson(size=(len(resampled), REPLICATES))
        weights = weights.compress(weights[labels[resampled]].any(axis=0), axis=1).astype(np.int32)
        covariance += np.cov([_replicates(ranking, resampled, weights) for ranking in each])
    values = np.array([ranking.average_precision for ranking in each])
    return Bootstrap(list(rankings), values, covariance, max(min(positives, size - positives) - 1, 1))


def _block_of_rows(ranking: RankedLabels) -> Counts:
    sizes, _ = ranking.blocks
    return np.repeat(np.arange(len(sizes)), sizes)[ranking.ranks]


def _replicates(ranking: RankedLabels, rows: Counts, weights: Counts) -> Floats:
    """Average precision with each column of weights on these rows, and weight 1 on all others."""
    block = _block_of_rows(ranking)[rows]

    def reweighted(counts: Counts, counted: ArrayLike) -> Counts:
        members = sparse.csr_array((counted, (block, np.arange(len(rows)))), shape=(len(counts), len(rows)))
        return np.asarray(members @ weights + (counts - members.sum(axis=1))[:, None].astype(np.int32))

    sizes, trues = ranking.blocks
    is_true = ranking.labels[rows].astype(np.int32)
    return blocks_average_precision(reweighted(sizes, np.ones_like(is_true)), reweighted(trues, is_true))


def leave_one_out(ranking: RankedLabels) -> Floats:
    """What each row adds to average precision: the value with it, less the value without."""
    sizes, trues = ranking.blocks
    above, true_above = np.cumsum(sizes) - sizes, np.cumsum(trues) - trues
    sums = precision_sums(above, true_above, sizes, trues)
    effects = []
    for label in (0, 1):
        own = precision_sums(above, true_above, sizes - 1, trues - label) - sums
        moved_up = precision_sums(np.maximum(above - 1, 0), true_above - label, sizes, trues) - sums
        later = moved_up.sum() - np.cumsum(moved_up)
        effects.append(ranking.average_precision - (sums.sum() + own + later) / (ranking.positives - label))
    return np.stack(effects, axis=1).ravel()[2 * _block_of_rows(ranking) + ranking.labels]


def holm(p_values: ArrayLike) -> Floats:
    """p-values corrected for being tested together (Holm 1979)."""
    p = np.asarray(p_values, dtype=np.float64)
    order, corrected = np.argsort(p), np.empty_like(p)
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(corrected, 1)
