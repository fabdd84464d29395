import json
import re
from xml.etree import ElementTree

import numpy as np
import openpyxl
import polars as pl
import pytest
import vl_convert
from scipy import stats

import collex
from collex import CollexError
from collex.core.table import with_settings


def fill(sheet, table, left_open=0):
    """Label a sheet in another spreadsheet program."""
    truth = dict(table.select("candidate", "label").rows())
    book = openpyxl.load_workbook(sheet)
    rows = list(book.worksheets[0].iter_rows(min_row=2))
    for candidate, label, *_ in rows[left_open:]:
        label.value = int(truth[candidate.value])
    book.save(sheet)
    return {row[0].value: truth[row[0].value] for row in rows}


@pytest.mark.parametrize(
    ("hits", "drawn", "population", "upper", "count"),
    [
        (31, 965, 6435, 0.047907, 308),
        (6, 983, 279_880, 0.014758, 4130),
        (0, 100, 1000, 0.045007, 45),
        (5, 5, 80, 1, 80),
    ],
)
def test_the_exact_bound(cli, hits, drawn, population, upper, count):
    bound = json.loads(
        cli("estimate", "--hits", hits, "--sample", drawn, "--population", population, "--json").out
    )
    assert bound["upper"] == pytest.approx(upper, abs=5e-7)
    assert (bound["proportion"], bound["upper_count"]) == (hits / drawn, count)


def test_a_sample_is_seeded_shuffled_and_without_scores(made_up):
    drawn = collex.sample(made_up, rate=0.1, seed=1)
    assert drawn.shape == (60, 1)
    assert drawn.equals(collex.sample(made_up.reverse(), size=60, seed=1))
    assert not drawn.equals(collex.sample(made_up, size=60, seed=2))
    places = [int(key.split()[1]) for key in drawn["candidate"]]
    assert abs(stats.spearmanr(places, range(60)).statistic) < 0.4


def test_every_row_is_as_likely_wherever_it_falls_in_a_tie():
    table = pl.DataFrame({"candidate": [f"w{number}" for number in range(40)], "f": 1})
    rows, places = np.zeros(40), np.zeros(40)
    for seed in range(100):
        drawn = collex.sample(table, size=10, seed=seed)["candidate"].implode()
        rows += table["candidate"].is_in(drawn).to_numpy()
        places += collex.score(table, seed=seed)["candidate"].is_in(drawn).to_numpy()
    assert min(stats.chisquare(rows).pvalue, stats.chisquare(places).pvalue) > 0.01


def test_from_a_range_to_a_bound(cli, made_up, tmp_path):
    sheet, table = tmp_path / "s.xlsx", tmp_path / "t.tsv"
    collex.write_table(made_up, table)
    assert cli("sample", table, "--max-freq", 2, "--size", 50, "-o", sheet).code == 0
    fill(sheet, made_up, left_open=2)
    refusal = cli("estimate", sheet)
    assert (refusal.code, "2 rows left open" in refusal.err) == (2, True)
    partial = collex.evaluate(table, labels=sheet).to_dict()
    assert partial["estimates"] is partial["verdict"] is None
    labels, rare = fill(sheet, made_up), made_up.filter(pl.col("f") <= 2)
    assert set(labels) <= set(rare["candidate"])
    hits = sum(labels.values())
    count = int(stats.beta.ppf(0.95, hits + 1, 50 - hits) * len(rare))
    assert f"95% confidence there are at most {count} " in cli("estimate", sheet, "--confidence", 0.95).out


def test_from_the_lists_within_a_range_to_estimated_curves(made_up, tmp_path):
    sheet, rare = tmp_path / "s.xlsx", made_up.filter(pl.col("f") <= 3)
    drawn = collex.sample(made_up, sheet, rate=0.5, max_freq=3, top=100, measures=["good", "noise"], seed=4)
    lists = {name: set(rare.top_k(100, by=name)["candidate"]) for name in ("good", "noise")}
    assert drawn.settings["population"] == len(lists["good"] | lists["noise"])
    labels = fill(sheet, made_up)
    result = collex.evaluate(made_up, labels=sheet, n=[100, 300])
    estimates = result.to_dict()["estimates"]["measures"]
    for name, members in lists.items():
        judged = [label for key, label in labels.items() if key in members]
        found = estimates[name]["100"]
        assert found["precision"] == pytest.approx(np.mean(judged))
        assert (found["low"], found["high"]) == pytest.approx(
            stats.binomtest(sum(judged), len(judged)).proportion_ci()
        )
        assert estimates[name]["300"]["precision"] is None
    assert estimates["frequency"]["100"]["precision"] is None  # its list was not sampled
    assert result.to_dict()["verdict"] is None
    first, *others = collex.evaluate(made_up, labels=sheet, n=100).findings
    assert estimates["good"]["100"]["low"] > estimates["noise"]["100"]["high"]
    assert first.startswith("Among the 100 best, good is the most precise") and "95% interval" in first
    assert not any("good" in sentence.partition(" by ")[0] for sentence in others)
    assert collex.evaluate(made_up, labels=sheet, n=8).findings[0].startswith("No winner")
    assert 'id="estimated-precision"' in result.to_html()
    other = made_up.with_columns(good=-pl.col("good"))
    assert collex.evaluate(other, labels=sheet).to_dict()["estimates"] is None


def test_a_sample_of_all_candidates_gets_one_statement(made_up, tmp_path):
    collex.sample(made_up, tmp_path / "s.xlsx", size=200)
    fill(tmp_path / "s.xlsx", made_up)
    text = repr(collex.evaluate(made_up, labels=tmp_path / "s.xlsx"))
    assert text.startswith("good ranks best") and text.count("best,") == 2 and "highest" not in text


def test_rare_candidates_are_drawn_with_an_interval_marks_and_the_baseline_of_the_frequent(made_up, tmp_path):
    sheet = tmp_path / "s.xlsx"
    collex.sample(made_up, sheet, rate=0.5, max_freq=2, top=200, measures=["good", "noise"])
    fill(sheet, made_up)

    def texts(table, **options):
        html = collex.evaluate(table, labels=sheet, n=[50, 150], **options).to_html()
        spec = re.search(r'(?s)id="estimated-precision".*?application/json">(.*?)</script>', html)[1]
        return set(ElementTree.fromstring(vl_convert.vegalite_to_svg(spec)).itertext())

    share = made_up.filter(pl.col("f") >= 3)["label"].mean()
    assert texts(made_up) >= {
        "good",
        "noise",
        "95% interval of good",
        "50",
        "150",
        f"baseline of f ≥ 3: {share:.1%}",
    }
    given = texts(made_up.drop("label"), baseline="6,4 %", compare="noise")
    assert given >= {"95% interval of noise", "baseline of f ≥ 3: 6.4%"}


def test_a_corpus_gives_the_candidates_seen_once(cli, tmp_path):
    (tmp_path / "c.txt").write_text("a b\na b\nc d\ne f\n", encoding="utf-8")
    options = ["--format", "tokens", "--pattern", "ngrams", "--length", 2, "--max-freq", 1, "--rate", 1]
    assert cli("sample", tmp_path / "c.txt", *options, "-o", tmp_path / "s.csv").code == 0
    assert set(pl.read_csv(tmp_path / "s.csv")["candidate"]) == {"c d", "e f"}


@pytest.mark.parametrize(
    ("settings", "options", "message"),
    [
        ({"min_freq": 2}, {"size": 5, "max_freq": 4}, "cut-off is f ≥ 2"),
        ({}, {"size": 5, "min_freq": 1}, "cut-off is f ≥ 2"),
        ({"top": 10}, {"size": 5, "min_freq": 2}, "--top 10"),
        ({}, {"size": 5, "min_freq": 900}, "nothing to draw"),
        ({}, {"size": 5, "min_freq": 4, "max_freq": 3}, "Swap"),
        ({}, {}, "either"),
        ({}, {"size": 5, "rate": 0.1}, "either"),
        ({}, {"rate": 10}, "0.1"),
        ({}, {"size": 0}, "at least 1"),
        ({}, {"size": 5, "measures": "good"}, "--top"),
        ({}, {"size": 5, "pattern": "pnv"}, "not a corpus"),
    ],
)
def test_sampling_mistakes(made_up, settings, options, message):
    with pytest.raises(CollexError, match=message):
        collex.sample(with_settings(made_up.filter(pl.col("f") >= 2), settings), **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hits": 5, "sample": 4, "population": 9}, "impossible"),
        ({"hits": 0, "sample": 0, "population": 9}, "impossible"),
        ({"hits": 1, "sample": 10, "population": 9}, "impossible"),
        ({"hits": 1, "sample": 4, "population": 9, "confidence": 99}, "0.99"),
        ({"hits": 1}, "all of"),
        ({"sheet": {"a": True}}, "how its rows were drawn"),
    ],
)
def test_estimating_mistakes(options, message):
    with pytest.raises(CollexError, match=message):
        collex.estimate(**options)
