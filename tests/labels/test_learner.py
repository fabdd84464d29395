import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.metrics import roc_auc_score

import collex
from collex.labels import learner as learner_module
from collex.labels.learner import cross_validated

PARTS = ["spread", "fixedness", "bareness", "adjacency", "noun_binding", "verb_recurrence"]


def served(table, truth, count, **options):
    learner, keys = collex.Learner(table, **options), []
    while len(keys) < count and (batch := learner.next(10)):
        learner.teach({key: truth[key] for key in batch})
        keys += batch
    return keys


@pytest.fixture(scope="module")
def truth(pairs):
    return dict(pairs.select("candidate", "truth").rows())


def test_it_starts_from_the_default_ranking(pairs):
    assert collex.Learner(pairs, seed=3).next(400) == collex.score(pairs, seed=3)["candidate"].to_list()
    assert collex.Learner(pairs, measure="f:asc").next(1)[0] in pairs.filter(f=pairs["f"].min())["candidate"]


@pytest.mark.parametrize("shortlist", [20_000, 100])
def test_it_learns_the_words_and_serves_each_once(pairs, truth, shortlist, monkeypatch):
    monkeypatch.setattr(learner_module, "_SHORTLIST", shortlist)
    keys = served(pairs, truth, 1000)
    assert sorted(keys) == sorted(truth)
    assert sum(truth[key] for key in keys[:120]) == 60  # the ranking alone would find 18


def test_label_columns_and_row_order_change_nothing(pairs, truth):
    plain = pairs.drop("truth")
    leaks = dict.fromkeys(["label", "b.TP", "learned", "mine"], pl.col("truth").cast(pl.Float64))
    leaky = pairs.with_columns(**leaks).sort("truth")
    pandas = pytest.importorskip("pandas").DataFrame(plain.to_dict(as_series=False))
    assert served(plain, truth, 50) == served(leaky, truth, 50) == served(pandas, truth, 50)


def test_a_judgement_can_be_taken_back_and_mistakes_are_named(pairs):
    learner = collex.Learner(pairs)
    first = learner.next(3)
    learner.teach({first[0].upper(): np.True_})
    assert first[0] not in learner.next(400)
    learner.teach({first[0]: None})
    assert learner.next(3) == first
    with pytest.raises(collex.CollexError, match="no candidate 'x'"):
        learner.teach({first[0]: True, "x": True})
    with pytest.raises(collex.CollexError, match="True, False or None"):
        learner.teach({first[0]: "no"})
    assert learner.next(3) == first


@given(
    st.lists(
        st.text("ab :%é", max_size=6).map(lambda text: " ".join(text.split())).filter(bool),
        unique=True,
        max_size=14,
    ),
    st.booleans(),
)
def test_any_keys_with_one_kind_of_label(keys, label):
    table = pl.DataFrame({"candidate": keys}, schema={"candidate": pl.String})
    assert sorted(served(table, dict.fromkeys(keys, label), 99)) == sorted(keys)
    assert cross_validated(table, pl.Series([label] * len(keys), dtype=pl.Boolean)).is_between(0, 1).all()


def test_a_row_never_sees_its_own_label(pairs):
    labels = pairs["truth"].clone().scatter(range(300, 400), None)
    learned = cross_validated(pairs, labels)
    flipped = cross_validated(pairs, labels.clone().scatter(0, not labels[0]))
    assert flipped[0] == learned[0]
    assert flipped[300] != learned[300]
    assert roc_auc_score(pairs["truth"], learned) > 0.99


def test_random_labels_cannot_be_learned(pairs):
    noise = pl.Series(np.random.default_rng(0).random(400) < 0.5)
    assert roc_auc_score(noise, cross_validated(pairs, noise)) < 0.6


def test_krenn_80_percent_within_700_judgements(data):
    path = data / "tables" / "krenn_pp_verb.ds"
    truth = {key: bool(label) for key, label in collex.load_table(path).select("candidate", "b.TP").rows()}
    assert sum(truth[key] for key in served(path, truth, 700)) >= 453


def test_it_starts_from_combined_and_learns_from_its_parts():
    table = pl.DataFrame(np.random.default_rng(0).normal(size=(400, 6)), schema=PARTS)
    table = table.with_columns(
        candidate=pl.format("{}", pl.int_range(400)), combined=pl.sum_horizontal(PARTS)
    )
    assert collex.Learner(table).measure == "combined"
    labels = table["bareness"] < 0  # against that part's weight
    assert roc_auc_score(labels, cross_validated(table, labels)) > 0.9


def good_list(seed):
    """A table that no learner can rank better, since `combined` alone decides each row's `chance`."""
    random = np.random.default_rng(seed)
    table = pl.DataFrame(random.normal(size=(1500, 6)), schema=PARTS)
    keys = [f"a{pair // 100} n{pair % 100}" for pair in random.permutation(10_000)[:1500]]
    table = table.with_columns(candidate=pl.Series(keys), combined=pl.sum_horizontal(PARTS))
    chance = expit(0.7 * table["combined"].to_numpy() - 0.5)
    return table.with_columns(chance=chance, truth=random.random(1500) < chance)


def expected_best_f1(chances):
    return max(2 * np.cumsum(chances) / (np.arange(1, len(chances) + 1) + sum(chances)))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("judgements", [50, 200])
def test_a_few_rejections_do_not_spoil_a_good_list(seed, judgements):
    table = good_list(seed)
    truth, chance = (dict(table.select("candidate", name).rows()) for name in ("truth", "chance"))
    learner = collex.Learner(table)
    while learner.judged < judgements:
        learner.teach({key: truth[key] for key in learner.next(10)})
    rest = [chance[key] for key in learner.next(len(table))]
    assert expected_best_f1(rest) > expected_best_f1(sorted(rest, reverse=True)) - 0.005


def test_acceptances_alone_leave_the_ranking_as_it_is():
    learner = collex.Learner(good_list(0))
    ranking = learner.next(1500)
    learner.teach(dict.fromkeys(ranking[:100], True))
    assert learner.next(1500) == ranking[100:]


def test_a_long_run_of_acceptances_does_not_stop_it_from_learning():
    table = good_list(0)
    ranking = collex.Learner(table).next(1500)
    truth = {key: rank < 300 or int(key.split(" n")[1]) < 30 for rank, key in enumerate(ranking)}
    late = served(table, truth, 700)[500:]
    assert np.mean([truth[key] for key in late]) > 0.6  # the ranking alone would find 3 in 10
