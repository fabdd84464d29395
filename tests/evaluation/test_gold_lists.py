"""A gold list may lack true candidates, and may have entries that the table lacks."""

import re

import pytest

import collex
from collex import CollexError

TEXT = (
    "The heat pump works. A heat pump needs a compressor. The compressor has a valve. "
    "Every valve needs oil. Cold water is heated quickly. The oil is old."
)
GOLD = ["Heat pumps", "compressor", "cold water", "quickly", "wind turbine"]
REASONS = {
    "compressor": ("filtered", 2),
    "cold water": ("under the cut-off", 1),
    "quickly": ("outside the pattern", None),
    "wind turbine": ("not in the corpus", None),
}


@pytest.fixture
def table(tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "a.txt").write_text(TEXT, encoding="utf-8")
    return collex.extract(tmp_path / "texts", lang="en", min_freq=2, known=["compressor"])


def reasons(result):
    return {each["entry"]: (each["reason"], each["f"]) for each in result.to_dict()["unmatched"]}


def test_each_entry_without_a_row_gets_its_reason(table, tmp_path):
    result = collex.evaluate(table, gold=GOLD)
    assert reasons(result) == REASONS
    assert (
        "1 is not in the corpus, 1 is outside the pattern, 1 is under the cut-off and 1 is filtered"
        in repr(result)
    )
    assert all(entry in result.to_html() for entry in REASONS)
    collex.write_table(table, tmp_path / "beside.tsv")
    assert reasons(collex.evaluate(tmp_path / "beside.tsv", gold=GOLD)) == REASONS


def test_an_entry_that_is_a_row_but_for_its_spelling_names_the_row(table):
    result = collex.evaluate(table, gold=["valve", "heatpump", "Oil."])
    assert result.unmatched.select("reason", "spelling").rows() == [("spelt otherwise in the table", "oil")]
    assert result.to_dict()["positives"] == 2  # *heatpump* is the same term as *heat pump*


def test_a_corpus_elsewhere_is_asked_for_and_a_changed_one_is_not_trusted(table, tmp_path):
    (tmp_path / "far").mkdir()
    collex.write_table(table, stored := tmp_path / "far" / "t.tsv")
    assert "under the cut-off or filtered: --corpus tells which" in repr(collex.evaluate(stored, gold=GOLD))
    assert reasons(collex.evaluate(stored, gold=GOLD, corpus=tmp_path / "texts")) == REASONS
    (tmp_path / "texts" / "b.txt").write_text("The wind turbine turns.", encoding="utf-8")
    assert "--corpus tells which" in repr(collex.evaluate(table, gold=GOLD))
    with pytest.raises(CollexError, match="the table was made from"):
        collex.evaluate(stored, gold=GOLD, corpus=tmp_path / "texts").to_dict()


def test_what_a_list_lacks_is_not_called_false_unless_it_is_complete(made_up):
    table = made_up.drop("label").with_columns(n_supplements=made_up["f"])
    gold = made_up.filter("label")["candidate"].to_list()

    def visible(**options):
        html = collex.evaluate(table, gold=gold, **options).to_html()
        return re.sub(r"(?s)<(script|style).*?</\1>|<[^>]*>", " ", html)

    partial, complete = visible(), visible(complete=True)
    assert "false" not in partial and "✗" not in partial
    assert "not in the list" in partial and "Precision (lower bound)" in partial
    assert "false" in complete and "lower bound" not in complete


def test_a_list_that_known_removed_is_named_as_the_cause(table, tmp_path):
    (known := tmp_path / "x.txt").write_text("heat pump\n", encoding="utf-8")
    with pytest.raises(CollexError, match=r"extracted with --known, which left out the terms of x\.txt"):
        collex.evaluate(collex.extract(tmp_path / "texts", lang="en", known=known), gold=known)
