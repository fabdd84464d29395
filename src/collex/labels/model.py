"""A logistic regression that starts from a ranking, and moves away from it as far as the labels warrant."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, ndtri
from threadpoolctl import ThreadpoolController

from collex.labels.features import bags, numbers, split_keys

RowNumbers = NDArray[np.intp]
Floats = NDArray[np.float64]

_PRIOR_LOG_ODDS = -2.0
# Wide, or a long run of one label would be put down to the words that it happened to hold.
_INTERCEPT_SPREAD = 4.0
_LINEAR_VARIANCE, _SMOOTH_VARIANCE, _KERNEL_SHARPNESS = 0.5, 4.0, 0.5
# Counted in acceptances. The ceiling lets the model move when a list turns bad after a long good stretch.
_CREDIT_AT_START, _MOST_CREDIT = 5, 100
_LANDMARKS = 300
_ROWS_AT_ONCE = 5_000
_THREADS = ThreadpoolController()


class Leeway(NamedTuple):
    """How far words and scores may move a candidate from the ranking, as shares of their full spread."""

    of_words: float
    of_scores: float


class Trust(NamedTuple):
    """What is believed of a ranking before any label."""

    slope: float  # log odds for each standard deviation of the ranks' normal scores
    patience: int  # the number of rejections at which the scores have half of their variance

    def leeway(self, labels: NDArray[np.bool_]) -> Leeway:
        """None until a candidate is rejected, and in full for words once half of them are.

        People judge from the top, so an acceptance only confirms the ranking. A few rejections among many
        acceptances are its odd slips: a model fitted to them would move the whole rest by chance.
        """
        if not self.slope:
            return Leeway(1.0, 1.0)
        accepted, rejected = int(labels.sum()), int((~labels).sum())
        credit = min(accepted, _MOST_CREDIT) + _CREDIT_AT_START
        doubt = min(1.0, 2 * rejected / (rejected + credit))
        return Leeway(doubt, doubt * np.sqrt(rejected / (rejected + self.patience)))


def _trust_in(measure: str | None) -> Trust:
    # `combined` has weighed the scores already, and chose the judged rows by them. Among those rows one score
    # is low where another is high, so a trend that they show there need not hold further down.
    if measure == "combined":
        return Trust(slope=1.5, patience=200)
    return Trust(slope=1.0 if measure else 0.0, patience=1)


class Weights(NamedTuple):
    """The fitted weights, for each kind of feature. Only `of_members` has the leeway in it already."""

    leeway: Leeway
    dense: Floats
    of_traits: Floats
    of_members: list[Floats]


class Model:
    """For a table whose rows are sorted, best first, by `measure`. Without one, that order means nothing."""

    def __init__(self, table: pl.DataFrame, measure: str | None) -> None:
        size, self._trust = len(table), _trust_in(measure)
        prior = ndtri((size - np.arange(size) - 0.5) / size) * (measure is not None)
        words = split_keys(table)
        self._offset = self._trust.slope * prior + _PRIOR_LOG_ODDS
        self._numbers = numbers(table, words, prior)
        self._numbers = self._numbers / np.float32(np.sqrt(max(self._numbers.shape[1], 1)))
        self._bags = bags(words)
        # Scores interact, so an RBF kernel joins them (Nyström's method), most finely near the top.
        places = (np.linspace(0, 1, _LANDMARKS) ** 2 * (size - 1)).astype(np.intp)
        self._landmarks = self._numbers[np.unique(places)]
        spread, axes = np.linalg.eigh(self._kernel(self._landmarks).astype(np.float64))
        self._whitening = axes[:, spread > 1e-3] * np.sqrt(_SMOOTH_VARIANCE / spread[spread > 1e-3])

    def _kernel(self, points: NDArray[np.float32]) -> NDArray[np.float32]:
        closeness: NDArray[np.float32] = points @ (2 * self._landmarks.T)
        closeness -= (points**2).sum(axis=1)[:, None]
        closeness -= (self._landmarks**2).sum(axis=1)
        closeness *= _KERNEL_SHARPNESS
        return np.exp(closeness, out=closeness)

    def fit(self, rows: RowNumbers, labels: NDArray[np.bool_], near: Weights | None = None) -> Weights:
        """The most probable weights under a standard normal prior. It needs no label of either kind.

        The search is shorter from weights that are `near` them.
        """
        with _THREADS.limit(limits=1, user_api="blas"):  # on products this small, threads only wait
            return self._fit(rows, labels, near)

    def _fit(self, rows: RowNumbers, labels: NDArray[np.bool_], near: Weights | None) -> Weights:
        leeway = self._trust.leeway(labels)
        points = self._numbers[rows]
        dense = np.hstack(
            [
                np.full((len(rows), 1), _INTERCEPT_SPREAD),
                points * _LINEAR_VARIANCE**0.5,
                self._kernel(points) @ self._whitening,
            ]
        )
        dense[:, 1:] *= leeway.of_scores
        words = sparse.hstack([bag.members[rows] @ bag.traits for bag in self._bags], format="csr")
        seen, columns = np.unique(words.indices, return_inverse=True)
        values = words.data.astype(np.float64) * leeway.of_words
        few = sparse.csr_array((values, columns, words.indptr), (len(rows), len(seen)))
        few_turned, offset, width = few.T.tocsr(), self._offset[rows], dense.shape[1]

        def loss(weights: Floats) -> tuple[float, Floats]:
            odds = offset + dense @ weights[:width] + few @ weights[width:]
            errors = expit(odds) - labels
            value = np.logaddexp(0, odds).sum() - odds[labels].sum() + weights @ weights / 2
            return value, np.concatenate([errors @ dense, few_turned @ errors]) + weights

        start = np.concatenate([near.dense, near.of_traits[seen]]) if near else np.zeros(width + len(seen))
        best = minimize(loss, start, jac=True, method="L-BFGS-B", tol=1e-6).x
        of_traits = np.zeros(words.shape[1])
        of_traits[seen] = best[width:]
        pieces = np.split(of_traits, np.cumsum([bag.traits.shape[1] for bag in self._bags])[:-1])
        return Weights(
            leeway,
            best[:width],
            of_traits,
            [bag.traits @ piece * leeway.of_words for bag, piece in zip(self._bags, pieces, strict=True)],
        )

    def log_odds(self, weights: Weights, rows: RowNumbers) -> Floats:
        """The log odds that each of these `rows` is true, under these `weights`."""
        intercept = weights.dense[0]
        linear, smooth = np.split(weights.dense[1:] * weights.leeway.of_scores, [self._numbers.shape[1]])
        linear, of_landmarks = linear * _LINEAR_VARIANCE**0.5, (self._whitening @ smooth).astype(np.float32)
        odds: Floats = self._offset[rows] + intercept * _INTERCEPT_SPREAD
        with _THREADS.limit(limits=1, user_api="blas"):
            for start in range(0, len(rows), _ROWS_AT_ONCE):
                points = self._numbers[rows[start : start + _ROWS_AT_ONCE]]
                odds[start : start + _ROWS_AT_ONCE] += points @ linear + self._kernel(points) @ of_landmarks
        for bag, of_members in zip(self._bags, weights.of_members, strict=True):
            odds += bag.members[rows] @ of_members
        return odds
