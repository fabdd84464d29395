"""A store that collex 0.1.0 wrote opens whole."""

import sqlite3
from contextlib import closing

import pytest

import collex
from collex.labels import database
from collex.labels.store import Store

FORMAT_1 = {
    "judgements": "id, annotator, candidate, decision, drawn, form, note, sample, source, replaces, time",
    "samples": "id, annotator, time, design, members",
    "examples": "candidate, example",
}
GLOSSARY = [
    ("hind hoof", None, "first"),
    ("hind legs", None, "first"),
    ("snaffle", "first: Trense", "first, second"),
    ("contact lenses", "first: Kontaktlinse", "first"),
    ("outside aids", None, "first"),
    ("leg yield", None, "first"),
    ("saddle pad", None, "second"),
]


def old_content(path):
    with closing(sqlite3.connect(path)) as file:
        return {
            name: file.execute(f"SELECT {columns} FROM {name} ORDER BY 1").fetchall()
            for name, columns in FORMAT_1.items()
        }


def glossary(table, store):
    return collex.export(table, store).select("term", "note", "accepted_by").rows()


def test_reading_and_merging_leave_the_file_as_it_is(old_store, tmp_path):
    table, store = old_store
    before = {path: path.read_bytes() for path in store.parent.iterdir()}
    assert glossary(table, store) == GLOSSARY
    collex.evaluate(table, labels=store)
    collex.score(table, labels=store)
    collex.add_labels(tmp_path / "new.db", store)
    assert collex.label_summary(tmp_path / "new.db") == collex.label_summary(store)
    assert glossary(table, tmp_path / "new.db") == GLOSSARY
    assert old_content(tmp_path / "new.db") == old_content(store)
    assert {path: path.read_bytes() for path in store.parent.iterdir()} == before


def test_the_summary_of_an_old_store(old_store):
    table, store = old_store
    for summary in (collex.label_summary(store), collex.label_summary(store, table)):
        assert [each["candidate"] for each in summary["disagreements"]] == ["hind leg"]
        assert [each["form"] for each in summary["form_clashes"][0]["forms"]] == ["snaffle bit", "snaffle"]
        assert summary["samples"][0]["estimate"]["hits"] == 1  # not the one that was changed in the list


def test_writing_migrates_it_and_pins_each_form_to_the_first_table(old_store, bench_of, terms):
    table, store = old_store
    before = old_content(store)
    bench_of(collex.load_table(table), "third", store)
    assert (database.format_of(store), old_content(store)) == (2, before)
    later = terms({"hind hoof": ["hind hooves"], "contact lens": ["contact lens", "contact lenses"]})
    assert sorted(glossary(later, store)) == sorted(GLOSSARY)
    assert collex.export(later, store)["f"].count() == 2


def test_pins_travel_with_a_merge_and_are_never_changed(old_store, terms, tmp_path, cli):
    table, store = old_store
    collex.add_labels(tmp_path / "new.db", store)
    assert "for 12 labels" in cli("labels", store, "--table", table).err
    later = terms({"hind hoof": ["hind hooves"]})
    collex.pin_labels(store, later)
    assert "0 new judgements" in cli("labels", tmp_path / "new.db", "--add", store).err
    assert glossary(later, tmp_path / "new.db")[0][0] == "hind hoof"


def test_a_term_that_no_table_has_any_more_is_spelled_as_in_its_stored_line(old_store, terms):
    exported = [term for term, *_ in glossary(terms({"other": ["other"]}), old_store[1])]
    assert {"contact lenses", "outside aids", "snaffle", "saddle pad"} < set(exported)


def test_a_line_that_was_cut_off_gives_way_to_a_sentence(old_store):
    table, store = old_store
    assert collex.export(table, store)["example"][0].startswith("grey mare for a long time")
    sentence = collex.export(table, store, corpus=table.with_name("horses.txt"))["example"][0]
    assert sentence.startswith("When the farrier had looked")


def test_a_migration_that_fails_leaves_the_old_format(old_store, monkeypatch):
    _, store = old_store
    before = store.read_bytes()
    first, second = database._STEPS
    monkeypatch.setattr(database, "_STEPS", (first, (*second, "SELECT no_such_function()")))
    with pytest.raises(collex.CollexError, match="cannot be used"):
        Store(store, write=True)
    assert store.read_bytes() == before
