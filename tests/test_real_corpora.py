"""Expected figures are those of an independent, naive implementation of the methods."""

import polars as pl
import pytest
from pytest import approx

import collex


@pytest.fixture(scope="module")
def laws(data, tmp_path_factory):
    return collex.index(data / "corpora" / "gesetze.conllu.xz", tmp_path_factory.mktemp("laws") / "index")


def average_precisions(result):
    return {name: figures["average_precision"] for name, figures in result["measures"].items()}


def test_adjective_noun_pairs_of_the_laws(laws):
    table = collex.extract(laws, "adjn", pairing="adjacent", measures="frequency")
    f = dict(table.select("candidate", "f").rows())
    assert len(table) == approx(23_900, rel=0.01)
    assert (f["zuständig behörde"], f["juristisch person"]) == (2752, 794)


def test_triples_of_the_laws(laws, data):
    measures = ["frequency", "t_score", "lsm"]
    table = collex.extract(laws, "pnv", pairing="clause", min_freq=3, measures=measures)
    assert len(table) == approx(22_800, rel=0.03)
    [row] = table.filter(form="zur Verfügung stellen").rows(named=True)
    assert len(collex.kwic(laws, row["form"], table=table)) == row["f"] == approx(745, rel=0.01)
    result = collex.evaluate(table, labels=data / "gold" / "krenn-labels.tsv", measures=measures).to_dict()
    assert (result["candidates"], result["positives"]) == approx((246, 69), rel=0.02)
    assert average_precisions(result) == approx({"frequency": 0.46, "t_score": 0.49, "lsm": 0.54}, abs=0.01)


def test_noun_phrases_of_medline(data):
    expected = {"frequency": 0.218, "t_score": 0.238, "log_likelihood": 0.305, "lpm": 0.321}
    table = collex.extract(
        data / "corpora" / "medline.vrt.xz", "chunks", length=2, min_freq=5, measures=expected
    )
    result = collex.evaluate(table, gold=data / "gold" / "mesh-terms.txt", measures=list(expected)).to_dict()
    assert (result["candidates"], result["positives"]) == approx((21_900, 2970), rel=0.02)
    assert average_precisions(result) == approx(expected, abs=0.005)


def test_the_best_terms_of_raw_text_have_no_stray_signs(data):
    table = collex.extract(data / "corpora" / "acter" / "equi-en", lang="en", top=50)
    stray = pl.col("form").str.contains(r"[^\p{L}\d -]|(^| )[^\p{L}]+( |$)")
    assert table.filter(stray)["form"].to_list() == []
    result = collex.evaluate(table, gold=data / "gold" / "acter-equi-en.tsv", measures=["combined"])
    assert result.to_dict()["baseline"] > 0.7
