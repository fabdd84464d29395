import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import cohen_kappa_score

from collex import CollexError, evaluation
from collex.evaluation import RankedLabels, average_precision, bootstrap, paired_bootstrap
from collex.evaluation.significance import TESTS, baseline_p, chi_squared_band, contrast


def simulated(size, share, strengths, seed=0):
    random = np.random.default_rng(seed)
    labels = random.random(size) < share
    common = random.normal(size=size)
    noise = {name: common + random.normal(size=size) for name in strengths}
    return {name: (noise[name] + strengths[name] * labels).round(1) for name in strengths}, labels


def test_exact_intervals():
    assert evaluation.exact_interval(200, 500) == pytest.approx((0.356761, 0.444428), abs=1e-6)
    assert evaluation.upper_bound(7, 7) == 1
    assert evaluation.exact_interval(0, 0) == (0, 1)


@given(st.integers(0, 10**6), st.integers(1, 45))
def test_the_three_tests_agree_with_scipy_on_tables_counted_from_sets(seed, n):
    scores, labels = simulated(40, 0.4, {"a": 3, "b": 0}, seed)
    a, b = (RankedLabels.by(column, labels) for column in scores.values())
    in_a, in_b, true = set(a.order[:n]), set(b.order[:n]), set(np.flatnonzero(labels))
    p = {name: test(contrast(a, b, [n]))[0] for name, test in TESTS.items()}

    def table(*lists):
        return [[len(members & true), len(members - true)] for members in lists]

    assert p["fisher"] == pytest.approx(stats.fisher_exact(table(in_a - in_b, in_b - in_a)).pvalue)
    if np.all(np.sum(table(in_a, in_b), axis=0)):
        assert p["chi_squared"] == pytest.approx(
            stats.chi2_contingency(table(in_a, in_b), correction=False).pvalue
        )
    only_a_right = len((in_a - in_b) & true) + len((in_b - in_a) - true)
    expected = stats.binomtest(only_a_right, len(in_a ^ in_b)).pvalue if in_a != in_b else 1
    assert p["mcnemar"] == pytest.approx(expected)


def test_a_list_against_the_baseline():
    # All 3 true of 10 among the first 3: one of the 120 subsets, on either side.
    assert baseline_p(RankedLabels.by(range(10), [0] * 7 + [1] * 3), [3, 99]) == pytest.approx([2 / 120, 1])


def test_the_band_ends_where_the_chi_squared_test_becomes_significant():
    for edge in chi_squared_band(np.array([0.304]), np.array([500])):
        table = [[152, 348], [500 * edge[0], 500 * (1 - edge[0])]]
        assert stats.chi2_contingency(table, correction=False).pvalue == pytest.approx(0.05)


def test_holm():
    assert evaluation.holm([0.04, 0.01, 0.03, 0.005]) == pytest.approx([0.06, 0.03, 0.06, 0.02])


def test_leaving_one_out_matches_doing_so():
    scores, labels = simulated(60, 0.3, {"a": 1})
    column = scores["a"].round()
    without = [average_precision(np.delete(column, row), np.delete(labels, row)) for row in range(60)]
    effects = bootstrap.leave_one_out(RankedLabels.by(column, labels))
    assert effects == pytest.approx(average_precision(column, labels) - np.array(without))


@pytest.mark.parametrize(("most", "most_true"), [(6000, 1000), (500, 1000), (500, 10)])
def test_every_way_to_bootstrap_matches_plain_resampling(monkeypatch, most, most_true):
    monkeypatch.setattr(bootstrap, "MOST_RESAMPLED", most)
    monkeypatch.setattr(bootstrap, "MOST_TRUE_RESAMPLED", most_true)
    scores, labels = simulated(2000, 0.15, {"a": 1.5, "b": 1})
    draws = np.random.default_rng(1).integers(2000, size=(500, 2000))
    a, b = (np.array([average_precision(scores[name][d], labels[d]) for d in draws]) for name in "ab")
    result = paired_bootstrap(scores, labels)
    for estimate, plain in (
        (result.difference("a", "b"), a - b),
        (result.ratio("a", "b"), a / b),
        (result.average_precision("a"), a),
    ):
        assert estimate.high - estimate.low == pytest.approx(2 * 1.96 * plain.std(), rel=0.12)


def test_the_bootstrap_is_seeded_and_equal_rankings_do_not_differ():
    scores, labels = simulated(200, 0.3, {"a": 1})
    first, again, other = (
        paired_bootstrap({**scores, "b": scores["a"] * 2}, labels, seed) for seed in (1, 1, 2)
    )
    assert first.average_precision("a") == again.average_precision("a") != other.average_precision("a")
    assert first.p_values()[0, 1] == 1


def test_kappa_agrees_with_scikit_learn_on_the_rows_that_both_judged():
    a, b = [1, 1, 0, 0, 1, 0, 0, 0], [1, 0, 0, 0, 1, 1, 1, 0]
    result = evaluation.agreement([pl.Series([*a, None]), pl.Series([*b, 1])])
    assert result == {
        "statistic": "cohen_kappa",
        "value": pytest.approx(cohen_kappa_score(a, b)),
        "shared": 8,
        "disputed": 3,
    }


def test_alpha():
    # By hand: 6 yes, 14 no, and 4 units in dispute.
    pair = [pl.Series([0, 1, 0, 0, 0, 0, 0, 0, 1, 0]), pl.Series([1, 1, 1, 0, 0, 1, 0, 0, 0, 0])]
    assert evaluation.krippendorff_alpha(pair) == pytest.approx(1 - 19 * 4 / (14 * 6))
    # Units 111, 100, 00 and a lone 1: 4 yes, 4 no, and one disagreement.
    three = [pl.Series([1, 1, 0, 1]), pl.Series([1, 0, 0, None]), pl.Series([1, 0, None, None])]
    assert evaluation.agreement(three)["value"] == pytest.approx(1 - 7 * 1 / 16)


def test_agreement_is_undefined_without_variation_or_overlap():
    assert evaluation.cohen_kappa(pl.Series([True]), pl.Series([True])) is None
    assert evaluation.krippendorff_alpha([pl.Series([True, None]), pl.Series([None, False])]) is None


def test_rules_for_several_annotators():
    labels = [
        pl.Series([1, 1, 1, 0, 1, None]),
        pl.Series([1, 1, 0, 0, 0, None]),
        pl.Series([None, 0, 0, 0, None, None]),
    ]
    assert evaluation.combined_labels(labels).to_list() == [True, True, True, False, True, None]
    assert evaluation.combined_labels(labels, "all").to_list() == [True, False, False, False, False, None]
    assert evaluation.combined_labels(labels, "majority").to_list() == [True, True, False, False, False, None]
    with pytest.raises(CollexError, match="majority"):
        evaluation.combined_labels(labels, "most")
