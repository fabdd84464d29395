"""What people do to a table in a spreadsheet, and what then goes into the glossary."""

import logging

import polars as pl
import pytest

import collex
from collex.labels.store import Store

TEXT = (
    "Manual pages help. The manual pages are long. A manual page is short. The shell (SH) runs. Shells end."
)


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.INFO, "collex")
    made = collex.extract(collex.Texts([TEXT]), lang="en", min_freq=1, examples=1)
    collex.write_table(made, "t.tsv")
    return made


def edited(table, key="manual page", **cells):
    """The table with other cells in one row."""
    is_row = pl.col("candidate") == key
    return table.with_columns(
        pl.when(is_row).then(pl.lit(text)).otherwise(name if name in table.columns else None).alias(name)
        for name, text in cells.items()
    )


def sheet(frame, name):
    frame.write_csv(name)
    return name


def exported(labels, table="t.tsv", column="term"):
    return collex.export(table, labels)[column].to_list()


def test_columns_of_evidence_are_never_labels(table):
    table = table.with_columns(abbreviated=pl.int_range(pl.len()) % 2)
    with pytest.raises(collex.CollexError, match="no column of labels"):
        exported(sheet(table, "s.csv"))
    assert exported(sheet(edited(table, keep="yes"), "s.csv"), column="candidate") == ["manual page"]
    assert collex.evaluate(table, gold=sheet(table.head(2), "g.csv"), measures="frequency").findings


@pytest.mark.parametrize(
    ("entry", "term"),
    [
        ("manual page", "manual page"),
        ("manual pages", "manual pages"),
        ("MANUAL PAGE", "manual page"),
        ("Manual Page", "manual page"),
        ("shell", "shell"),
    ],
)
def test_an_entry_is_exported_as_it_was_listed(entry, term):
    listed = sheet(pl.DataFrame({"Term": [entry], "label": ["yes"]}), "s.csv")
    assert exported(listed) == [term]
    collex.add_labels("s.db", listed)
    assert exported("s.db") == exported("s.db") == [term]  # the first export pins the form


def test_a_form_that_the_corpus_lacks_stays_and_a_key_is_spelled_out(terms, caplog):
    table = terms({"symbolisch link": ["symbolischen Link"]}, lang="de")
    assert exported({"symbolischer Link": True}, table) == ["symbolischer Link"]
    assert exported({"symbolisch link": True}, table) == ["symbolischen Link"]
    assert "'symbolischen Link' for 'symbolisch link'" in caplog.text


@pytest.mark.parametrize("column", ["form", "candidate"])
def test_a_retyped_cell_is_a_correction(table, column):
    assert exported(sheet(edited(table, label="yes", **{column: "man page"}), "s.csv")) == ["man page"]


def test_an_edited_example_goes_out(table):
    labels = sheet(edited(table, label="yes", examples="Mine."), "s.csv")
    assert exported(labels, column="example") == ["Mine."]


def test_a_form_that_is_edited_after_the_review_counts(table, bench_of, change, caplog):
    change(bench_of(table), "manual page", decision="accepted")
    assert exported("s.db", edited(table, form="man page", label="no")) == ["man page"]
    assert "1 label of its own" in caplog.text


def test_a_later_sheet_takes_a_correction_back(table):
    collex.add_labels("s.db", sheet(edited(table, label="yes", form="man page"), "1.csv"), annotator="a")
    collex.add_labels("s.db", sheet(edited(table, label="yes"), "2.csv"), annotator="a")
    assert exported("s.db") == ["manual page"]


def test_a_row_whose_label_does_not_count_renames_nothing(table, judge):
    judge("s.db", "a", "manual page", "accepted", shown="manual pages")
    collex.add_labels("s.db", sheet(edited(table, label="no", form="man page"), "s.csv"), annotator="a")
    with Store("s.db") as store:
        assert store.current().select("decision", "form").rows() == [("accepted", "")]


def test_a_term_that_is_added_by_hand_needs_no_count(table):
    added = pl.DataFrame({"candidate": ["info page"], "label": ["yes"]})
    both = sheet(pl.concat([table, added], how="diagonal"), "s.csv")
    assert exported(both, both) == ["info page"]
