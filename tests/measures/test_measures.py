import math
from fractions import Fraction

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import collex
from collex.core.keys import tie_hash
from collex.measures import MEASURES, add_measures, check_counts, default_measures, ranked, tie_rounded

SIGNED = ["mi", "t_score", "log_likelihood", "chi_squared"]


def scores(counts, names):
    frame = pl.DataFrame([counts], schema=["f", "f1", "f2", "N"], orient="row")
    return list(add_measures(frame, names).select(names).row(0))


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ((10, 20, 20, 1000), [4.643856, 3.035787, 56.755379, 239.900042]),
        ((1, 100, 100, 1000), [-3.321928, -9, -15.238033, -10]),
        ((3, 3, 10, 100), [3.321928, 1.558846, 14.731148, 27.835052]),
        ((500, 60000, 70000, 1000000), [-3.070389, -165.469030, -5731.802282, -3728.579055]),
        ((5, 5, 5, 5), [0, 0, 0, 0]),
    ],
)
def test_signed_measures(counts, expected):
    assert scores(counts, SIGNED) == pytest.approx(expected, abs=1e-6)


def test_dice_and_delta_p():
    assert scores((10, 20, 60, 1000), ["log_dice", "delta_p"]) == pytest.approx([12, 10 / 20 - 50 / 980])


def test_products_of_large_counts_do_not_overflow():
    assert scores((50000, 10**5, 10**5, 10**9), ["chi_squared"]) == pytest.approx([249949997.5], abs=0.05)


def test_empty_cells_add_nothing_to_log_likelihood():
    assert scores((2, 2, 2, 10), ["log_likelihood"]) == pytest.approx([10.0080], abs=1e-4)


@pytest.mark.parametrize("counts", [(3, 5, 7, 40), (400, 450, 500, 20000), (900, 1500, 1500, 9000)])
def test_fisher_equals_the_exact_sum_also_where_p_underflows(counts):
    f, f1, f2, N = counts
    ways = sum(math.comb(f1, k) * math.comb(N - f1, f2 - k) for k in range(f, min(f1, f2) + 1))
    p = Fraction(ways, math.comb(N, f2))
    assert scores(counts, ["fisher"]) == pytest.approx([math.log10(p.denominator) - math.log10(p.numerator)])


@given(st.lists(st.sampled_from([0, 1, 2, 7, 50, 900, 40_000]), min_size=4, max_size=4).filter(any))
def test_fisher_equals_scipys_on_both_sides_of_the_mean(cells):
    from scipy.stats import fisher_exact

    a, b, c, d = cells
    p = fisher_exact([[a, b], [c, d]], alternative="greater").pvalue
    [score] = scores((a, a + b, a + c, a + b + c + d), ["fisher"])
    assert 10**-score == pytest.approx(p, rel=1e-8, abs=1e-290)


@given(st.lists(st.sampled_from([0, 1, 2, 50, 10**6]), min_size=4, max_size=4))
def test_no_score_is_nan_or_infinite(cells):
    a, b, c, d = cells
    for score in scores((a, a + b, a + c, a + b + c + d), [*SIGNED, "log_dice", "delta_p", "fisher"]):
        assert a == 0 if score is None else math.isfinite(score)


def test_single_words_have_no_association_scores():
    frame = pl.DataFrame({"f": [9, 2], "f1": [None, 2], "f2": [None, 2], "N": [20, 10]})
    scored = add_measures(frame, default_measures(frame))
    assert [name for name in scored.columns if scored[name][0] is not None] == ["f", "N", "frequency"]


def test_impossible_counts_name_the_row():
    frame = pl.DataFrame({"f": [1, 1], "f1": [1, 6], "f2": [1, 6], "N": [10, 10]})
    with pytest.raises(collex.CollexError, match="row 2: impossible counts"):
        check_counts(frame, lambda row: f"row {row + 1}")


def test_a_measure_says_which_evidence_it_lacks():
    with pytest.raises(collex.CollexError, match=r"commonest_supplement_f.*collex extract"):
        scores((1, 1, 1, 2), ["lsm"])


def test_a_registered_function_is_a_measure():
    collex.register_measure("mi3", lambda f, f1, f2, N: np.log2(f**3 * N / (f1 * f2)))
    try:
        assert scores((2, 4, 4, 16), ["mi3"]) == [3]
    finally:
        del MEASURES["mi3"]


def test_scores_tie_at_twelve_digits():
    rounded = tie_rounded(np.array([0.1 + 0.2, 0.3, 0.300000000001, 1e-310, 2e-310, 0, np.inf]))
    assert rounded[0] == rounded[1] < rounded[2]
    assert rounded[5] == 0 < rounded[3] < rounded[4] < rounded[6]


@given(st.permutations(range(12)))
def test_the_order_of_ties_does_not_depend_on_the_order_of_rows(order):
    frame = pl.DataFrame({"candidate": [f"word {n}" for n in range(12)], "x": [1, 2, None] * 4})
    assert ranked(frame[list(order)], "x").equals(ranked(frame, "x"))
    assert ranked(frame[list(order)], "x:asc")["x"].to_list() == [1] * 4 + [2] * 4 + [None] * 4


@given(st.lists(st.text(max_size=30)), st.integers(0, 99))
def test_the_tie_hash_follows_its_definition(keys, seed):
    def mix(x):
        x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
        return x ^ x >> 31

    def naive(data):
        state = mix((mix(seed) + len(data)) % 2**64)
        for start in range(0, max(len(data), 1), 8):
            state = mix(state ^ int.from_bytes(data[start : start + 8], "little"))
        return state

    assert tie_hash(pl.Series(keys, dtype=pl.String), seed).tolist() == [naive(key.encode()) for key in keys]
