"""Slips that must cost no data and give no wrong list."""

import polars as pl
import pytest
from corpora import conllu, counts, german, saved

import collex

TEXT = "We like young horses. Young horses like green fields."


@pytest.mark.parametrize(
    "text",
    [
        "The heat pump is in the house.",
        "He went to school.\n\nShe came to town.",
        "He went to school.\nShe sat in class.\nWe met at home.",
        "The CD is a disc.",
        "Horses , riders",
    ],
)
def test_short_prose_is_no_vertical_file(tmp_path, text):
    path = saved(tmp_path, text, "a.txt")
    assert counts(path, "ngrams", length=1, lang="en") == counts(
        path, "ngrams", length=1, lang="en", format="text"
    )
    assert text.split()[0].lower() in counts(path, "ngrams", length=1, lang="en")


@pytest.mark.parametrize(
    "command",
    [
        "extract texts.csv --lang en -o texts.csv",
        "extract texts.csv --lang en --known list.csv -o list.csv",
        "extract texts.csv --lang en --stoplist list.csv -o ./list.csv",
        "kwic texts.csv horse --table table.tsv -o table.tsv",
        "profile texts.csv horse --lang en -o texts.csv",
        "score table.tsv --labels sheet.csv -o sheet.csv",
        "sample table.tsv --size 1 -o table.tsv",
        "sample table.tsv --size 1 -o sheet.csv",
    ],
)
def test_an_output_replaces_no_input_and_no_labels(tmp_path, monkeypatch, cli, command):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, f"text\n{TEXT}\n", "texts.csv")
    saved(tmp_path, "horse\n", "list.csv")
    saved(tmp_path, "candidate\tscore\nyoung horse\t3\ngreen field\t2\n", "table.tsv")
    for _ in range(2):  # a sheet without labels may be drawn again
        assert cli("sample", "table.tsv", "--size", 2, "-o", "sheet.csv").code == 0
    pl.read_csv("sheet.csv").with_columns(label=pl.Series(["1", None])).write_csv("sheet.csv")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    outcome = cli(*command.split())
    assert (outcome.code, "would replace" in outcome.err) == (2, True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_an_index_keeps_its_tags_and_its_language(tmp_path, cli):
    text = saved(tmp_path, TEXT, "a.txt")
    index = collex.index(text, tmp_path / "index", lang="en")
    with pytest.raises(collex.CollexError, match="untagged"):
        collex.index(text, index)
    with pytest.raises(collex.CollexError, match="made for the language en"):
        collex.extract(index, lang="de")
    assert counts(index, "adjn") == {"young horse": 2, "green field": 1}
    assert "--model is not used" in cli("extract", index, "--model", "any_model").err


def test_a_table_without_forms_serves_a_concordance(tmp_path):
    table = pl.DataFrame({"candidate": ["young horse"], "score": [1.0]})
    path = saved(tmp_path, TEXT, "a.txt")
    with pytest.raises(collex.CollexError, match="Name that with --pattern"):
        collex.kwic(path, "young horses", table=table, lang="en")
    assert len(collex.kwic(path, "young horses", table=table, lang="en", pattern="terms")) == 2


def test_dutch_auxiliaries_are_no_main_verbs(tmp_path):
    path = saved(tmp_path, "De raad zal in kennis worden gesteld.", "a.txt")
    assert counts(path, "pnv", lang="nl") == {"in kennis stellen": 1}


def test_a_german_adjective_that_the_tagger_left_inflected_joins_its_term(tmp_path):
    text = "Ärztlichen/ADJA/Ärztlichen Dienst/NN\närztliche/ADJA/ärztlich Dienst/NN"
    assert counts(saved(tmp_path, conllu(german(text))), "terms", length=2) == {"ärztlich dienst": 2}


def test_a_table_has_only_the_columns_that_its_pattern_can_fill(tmp_path):
    path = saved(tmp_path, TEXT, "a.txt")
    assert "w3" not in collex.extract(path, "ADJ? NOUN", lang="en").columns
    assert "wildcard_log_ratio" not in collex.extract(path, node="horse", lang="en").columns
