"""One matching of labels to rows, whoever asks."""

import polars as pl
import pytest

import collex
from collex.labels.sets import labels_by_row
from collex.labels.sources import label_sets
from collex.labels.store import Conflict, Store


def labelled_rows(table, source):
    (labels,) = labels_by_row(table, label_sets(source))
    return {key: label for key, label in zip(table["candidate"], labels, strict=True) if label is not None}


def on_page(bench, decision=""):
    cards = bench.call("rows", {"decision": decision})["cards"]
    return {card["key"]: card["judgement"]["decision"] for card in cards if card["judgement"]}


@pytest.mark.parametrize(
    ("lang", "old_key", "rows", "found"),
    [
        ("en", "contact lense", {"contact lens": ["contact lenses"], "lens": ["lenses"]}, "contact lens"),
        (None, "contact lense", {"contact lens": ["contact lens", "contact lenses"]}, "contact lens"),
        ("en", "good", {"goods": ["goods"], "goodness": ["goodness"]}, "goods"),
        ("en", "hind hoove", {"hind hoof": ["hind hoof", "hind hooves"]}, "hind hoof"),
        (
            "de",
            "hoch strafe",
            {"höchste strafe": ["höchste Strafe"], "hart strafe": ["harte Strafe"]},
            "höchste strafe",
        ),
        ("de", "ärztlichen hilfe", {"ärztlich hilfe": ["ärztliche Hilfe"]}, "ärztlich hilfe"),
        ("de", "geldstrafen", {"geldstrafe": ["Geldstrafe", "Geldstrafen"]}, "geldstrafe"),
        ("de", "höchst strafe", {"hoch strafe": ["höchste Strafe"]}, "hoch strafe"),
        ("de", "gut praxis", {"beste praxis": ["beste Praxis"]}, "beste praxis"),
        # Two rows fit.
        ("de", "hoch strafe", {"höchste strafe": ["höchste Strafe"], "hohe strafe": ["hohe Strafe"]}, None),
        ("en", "leaves", {"leaf": ["leaf", "leaves"], "leave": ["leave", "leaves"]}, None),
        # Other words.
        ("en", "ride", {"rider": ["rider", "riders"], "riding": ["riding"]}, None),
        ("en", "training", {"train": ["train", "trains"]}, None),
        ("en", "car", {"care": ["care", "cares"], "cart": ["cart"]}, None),
        ("en", "high level", {"higher level": ["higher level"]}, None),
        ("de", "treffend wahl", {"getroffen wahl": ["getroffene Wahl"]}, None),
        ("de", "übermittelt datum", {"übermittelnd datum": ["übermittelnde Daten"]}, None),
        ("de", "fall", {"falle": ["Falle", "Fallen"]}, None),
        ("de", "327a absatz", {"327b absatz": ["327b Absatz"]}, None),
    ],
)
def test_an_old_key_finds_its_row_and_no_other(terms, judge, bench_of, tmp_path, lang, old_key, rows, found):
    table, store = terms(rows, lang), tmp_path / "s.db"
    judge(store, "a", old_key, "accepted")
    expected = {found: True} if found else {}
    assert labelled_rows(table, store) == expected
    assert collex.export(table, store).select("candidate", pl.col("f").is_not_null()).rows() == [
        (found or old_key, bool(found))
    ]
    bench = bench_of(table)
    assert on_page(bench) == {found or old_key: "accepted"}
    assert on_page(bench, "elsewhere") == ({} if found else {old_key: "accepted"})


def test_a_label_finds_its_row_by_the_spellings_that_it_keeps(terms, bench_of, change, tmp_path):
    old = {
        "datum": ["data"],
        "mice": ["mice", "Mouse"],
        "leave": ["leave", "leaves"],
        "aid": ["aids", "AIDS"],
    }
    bench = bench_of(terms(old))
    for key in old:
        change(bench, key, decision="accepted")
    new = {"data": ["Data"], "mouse": ["mouse"], "leaf": ["leaf", "leaves"], "aid": ["aid"], "aids": ["AIDS"]}
    assert labelled_rows(terms(new), tmp_path / "s.db") == {"data": True, "mouse": True, "aid": True}


def test_a_corrected_form_does_not_lead_to_the_row_that_is_spelled_so(terms):
    table = terms({"hind leg": ["hind legs"], "hindleg": ["hindleg"], "datum": ["data"]})
    sheet = pl.DataFrame({"candidate": ["hind legs", "dat"], "form": ["hindleg", "Data"], "label": True})
    assert labelled_rows(table, sheet) == {"hind leg": True, "datum": True}


def test_a_typed_term_may_be_inflected_and_a_triple_may_be_typed_as_its_form(terms):
    table = terms({"t cell": ["T cell"], "mouse": ["mouse"], "crohn's disease": ["Crohn's disease"]})
    assert len(labelled_rows(table, {"T-Cells": True, "mice": True, "Crohn’s disease": True})) == 3
    triples = terms({"zu verfügung stellen": ["zur Verfügung stellen"]}, "de", "pnv")
    assert labelled_rows(triples, {"zur Verfügung stellen": True}) == {"zu verfügung stellen": True}


def test_the_key_of_a_triple_is_not_taken_for_another_triple(terms):
    triples = terms(
        {"in frage kommen": ["in Frage kommen"], "in kraft treten": ["in Kraft treten"]}, "de", "pnv"
    )
    labels = {"in fragen kommen": False, "in kraft treten": True}
    assert labelled_rows(triples, labels) == {"in kraft treten": True}


@pytest.mark.parametrize("other_spelling", ["hind legs", "Hind-Legs"])
def test_agreement_is_the_same_everywhere(terms, bench_of, change, tmp_path, other_spelling):
    table = terms({"hind leg": ["hind legs"], "rein": ["rein"], "year": ["year"], "idea": ["idea"]})
    bench, store, sheet = bench_of(table), tmp_path / "s.db", tmp_path / "b.csv"
    for key, decision in zip(
        table["candidate"], ["accepted", "accepted", "rejected", "rejected"], strict=True
    ):
        change(bench, key, decision=decision)
    sheet.write_text(f"term,label\n{other_spelling},0\nreins,1\nyear,0\nidea,0\n", "utf-8")
    collex.add_labels(store, sheet)
    # They agree on 3/4, and by chance on 1/2 · 1/4 + 1/2 · 3/4.
    expected = {"statistic": "cohen_kappa", "value": 0.5, "shared": 4, "disputed": 1}
    assert collex.label_summary(store)["agreement"] == expected
    assert collex.evaluate(table, labels=store).to_dict()["labels"]["agreement"] == expected
    page = bench.call("annotators", {})
    assert (page["agreement"], [card["key"] for card in page["cards"]]) == (expected, ["hind leg"])
    # Now that the page has pinned the sheet's labels.
    assert collex.label_summary(store)["agreement"] == expected
    assert collex.export(table, store, rule="all")["term"].to_list() == ["rein"]


def test_without_a_table_two_taggers_keys_are_one_term_and_two_rows_stay_two(
    terms, bench_of, change, tmp_path
):
    one = terms({"contact lense": ["contact lenses"], "leaf": ["leaves"], "leave": ["leaves"]})
    change(bench_of(one), "contact lense", decision="accepted")
    change(bench_of(one), "leaf", decision="accepted")
    change(bench_of(one, "b"), "leave", decision="rejected")
    change(bench_of(terms({"contact lens": ["contact lenses"]}), "b"), "contact lens", decision="rejected")
    summary = collex.label_summary(tmp_path / "s.db")
    assert [each["candidate"] for each in summary["disagreements"]] == ["contact lens"]


def test_a_change_on_the_page_reaches_every_label_of_the_row(terms, judge, bench_of, change, tmp_path):
    table, store = (
        terms({"contact lens": ["contact lenses", "contact lens"], "eye": ["eye"]}),
        tmp_path / "s.db",
    )
    judge(store, "a", "contact lense", "accepted", form="Contact lens", note="one")
    judge(store, "a", "contact lens", "accepted", note="two")
    judge(store, "a", "eye", "accepted")
    both = [("Contact lens", "one | two"), ("eye", None)]
    assert collex.export(table, store).select("term", "note").rows() == both
    bench = bench_of(table)
    rejection = change(bench, "contact lens", decision="rejected")
    assert collex.export(table, store)["term"].to_list() == ["eye"]
    bench.call("undo", {"id": rejection["action"]})
    assert collex.export(table, store).select("term", "note").rows() == both


def test_a_label_under_an_old_key_is_not_replaced_unseen(terms, judge, bench_of):
    bench = bench_of(terms({"contact lens": ["contact lenses"]}))
    judge(bench.store.path, "a", "contact lense", "accepted")
    with pytest.raises(Conflict):
        bench.call("judge", {"id": "1", "candidate": "contact lens", "decision": "rejected", "drawn": "list"})


def test_an_accepted_term_is_not_lost_when_its_row_merges_with_a_rejected_one(
    terms, bench_of, change, tmp_path
):
    bench = bench_of(terms({"contact lense": ["contact lenses"], "contact lens": ["contact lens"]}))
    change(bench, "contact lense", decision="accepted")
    change(bench, "contact lens", decision="rejected")
    merged = terms({"contact lens": ["contact lenses", "contact lens"]})
    assert labelled_rows(merged, tmp_path / "s.db") == {"contact lens": False}
    assert collex.export(merged, tmp_path / "s.db").select("term", "f").rows() == [("contact lenses", None)]
    assert on_page(bench_of(merged), "elsewhere") == {"contact lense": "accepted"}


def test_a_sheet_in_another_spelling_does_not_undo_the_page(terms, bench_of, change, cli, tmp_path):
    table, store, sheet = terms({"hind leg": ["hind legs"]}), tmp_path / "s.db", tmp_path / "a.csv"
    change(bench_of(table), "hind leg", decision="rejected")
    sheet.write_text("term,label\nhind legs,1\n", "utf-8")
    assert "which stays: 1 candidate (hind legs)" in cli("labels", store, "--add", sheet).err
    with Store(store) as opened:
        assert opened.current().select("candidate", "label").rows() == [("hind leg", False)]


@pytest.mark.parametrize("command", ["evaluate", "score", "export", "labels"])
def test_every_command_says_how_many_labels_matched(old_store, cli, command):
    table, store = old_store
    arguments = [store, "--table", table] if command == "labels" else [table, "--labels", store]
    output = ["-o", table.with_name("g.csv")] if command == "export" else []
    said = cli(command, *arguments, *output).err
    assert "first: 9 of 9 labels matched." in said
    assert "second: 3 of 4 labels matched. Without a row: saddle pad." in said


def test_files_of_one_name_are_not_taken_for_one_person(terms, cli, tmp_path):
    sheets = [tmp_path / name / "labels.csv" for name in ("ann", "bo")]
    for sheet, label in zip(sheets, "10", strict=True):
        sheet.parent.mkdir()
        sheet.write_text(f"term,label\nrein,{label}\n", "utf-8")
    assert collex.export(terms({"rein": ["rein"]}), sheets)["term"].to_list() == ["rein"]
    assert "would both be the labels of 'labels'" in cli("labels", tmp_path / "s.db", "--add", *sheets).err
    assert not (tmp_path / "s.db").exists()
