from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

from collex.evaluation import RankedLabels, average_precision, four_criteria

SCORES = st.sampled_from([np.inf, 2.0, 1.0, -np.inf, np.nan])
ROWS = st.lists(st.tuples(SCORES, st.booleans()), min_size=1, max_size=6)


def test_the_worked_example_of_ties():
    ranking = RankedLabels.by([3, 2, 2, 2, 1], [1, 0, 1, 0, 1])
    assert ranking.precision(2) == pytest.approx(2 / 3)
    assert ranking.average_precision == pytest.approx(0.774074, abs=1e-6)


@pytest.mark.parametrize("labels", [[1, 0], [0, 1]])
def test_two_tied_rows_give_the_same_in_either_order(labels):
    assert RankedLabels.by([0.3, 0.1 + 0.2], labels).precision(1) == 0.5


@given(ROWS)
def test_figures_are_the_mean_over_all_orders_of_the_ties(rows):
    scores, labels = map(np.array, zip(*rows, strict=True))
    orders = [
        sorted(order, key=lambda row: (np.isnan(row[0]), -np.nan_to_num(row[0])))
        for order in permutations(rows)
    ]
    true = np.array([[label for _, label in order] for order in orders])
    n = np.arange(1, len(rows) + 1)
    ranking = RankedLabels.by(scores, labels)
    assert ranking.hits(n) == pytest.approx(true.cumsum(axis=1).mean(axis=0))
    assert ranking.unscored == np.isnan(scores).sum()
    if labels.any():
        expected = (true * true.cumsum(axis=1) / n).sum(axis=1).mean() / labels.sum()
        assert ranking.average_precision == pytest.approx(expected)
    else:
        assert np.isnan(ranking.average_precision)


@given(ROWS, st.randoms())
def test_a_subset_ranks_as_if_it_stood_alone(rows, random):
    scores, labels = map(np.array, zip(*rows, strict=True))
    chosen = np.array([random.random() < 0.6 for _ in rows])
    subset, alone = (
        RankedLabels.by(scores, labels).among(chosen),
        RankedLabels.by(scores[chosen], labels[chosen]),
    )
    assert subset.order.tolist() == alone.order.tolist()
    assert subset.average_precision == pytest.approx(alone.average_precision, nan_ok=True)


def test_without_ties_it_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    labels = random.random(50_000) < 0.1
    scores = random.normal(size=len(labels)) + labels
    assert average_precision(scores, labels) == pytest.approx(
        average_precision_score(labels, scores), abs=1e-9
    )


def test_an_n_past_the_end_means_the_whole_list():
    ranking = RankedLabels.by([4, 3, 2, 1], [1, 0, 0, 0])
    assert (ranking.precision(500), ranking.recall(500)) == (0.25, 1)


def test_the_worked_example_of_the_four_criteria():
    labels = [candidate in (1, 2, 4, 8, 11) for candidate in range(1, 13)]
    ranks = np.argsort([1, 8, 2, 3, 11, 7, 4, 5, 9, 6, 10, 12])
    assert four_criteria(range(12), ranks, labels) == {
        "1": [1, 1, 0, 1, 0, 0],
        "2": [0, 0, 1, 0, 1, 2],
        "3": [0, 1, 0, 1, 1, 0],
        "4": [1, 0, 1, 0, 0, 0],
        "net": 1,
    }


@pytest.mark.parametrize("n", range(1, 20))
def test_sixths_are_cut_at_the_floor(n):
    rows = four_criteria(range(n), range(n), [True] * n)
    assert np.add(rows["1"], rows["4"]).tolist() == np.diff([k * n // 6 for k in range(7)]).tolist()
    assert rows["net"] == 0
