"""Dictionary entries: their counts come from the corpus, and their examples go with their documents."""

import json
import math
import shutil
from contextlib import chdir
from pathlib import Path

import polars as pl
import pytest
from corpora import conllu, universal

import collex
from collex.web.projects import entries
from collex.web.projects.project import Project

HEAVY_RAIN = {
    **{"word": "rain", "pos": "NOUN", "group": "Adjectives"},
    **{"collocation": "heavy rain", "candidate": "heavy rain"},
}
NORTH = {"example": "The heavy rain hit the north.", "source": "north-1"}
SOUTH = {"example": "The heavy rain hit the south.", "source": "south/b.conllu"}
EAST = {"example": "The light rain hit the east.", "source": "east-1"}


def weather(adjective, place, times, name=None):
    sentence = f"The/DET {adjective}/ADJ rain/NOUN hit/VERB the/DET {place}/NOUN ./PUNCT\n"
    return conllu(universal(sentence * times)).replace(
        "# newdoc id = d0\n", f"# newdoc id = {name}\n" * bool(name)
    )


def read_documents(project):
    with chdir(project.folder):
        collex.index("documents", "index", lang="en", overwrite=True)


@pytest.fixture
def project(tmp_path):
    project = Project.created(tmp_path / "p", "ann")
    for name, text in {
        "north/a.conllu": weather("heavy", "north", 3, "north-1"),
        "south/b.conllu": weather("heavy", "south", 1),
        "south/c.conllu": weather("light", "east", 2, "east-1"),
    }.items():
        (path := project.folder / "documents" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    read_documents(project)
    return project


def remove(project, name):
    entries.forget_document(project, Path("documents", name))
    (project.folder / "documents" / name).unlink()


def counts(project):
    return [(item.where, item.f) for item in entries.counted_items(project) if not item.example]


def examples(project):
    return [item.example for item in entries.counted_items(project) if item.example]


def test_an_example_brings_its_collocation_and_goes_with_it(project, tmp_path):
    for example in (NORTH | {"example": "=1+1 heavy rain"}, SOUTH):
        items = entries.tick(project, HEAVY_RAIN | example, True)
    assert [each.example for each in items] == ["", "=1+1 heavy rain", SOUTH["example"]]
    entries.write_entries(entries.counted_items(project), tmp_path / "e.csv", "en")
    assert "heavy rain,4,'=1+1" in (tmp_path / "e.csv").read_text("utf-8")
    assert len(entries.tick(project, HEAVY_RAIN | SOUTH, False)) == 2
    assert entries.tick(project, HEAVY_RAIN, False) == []


def test_a_count_is_that_of_its_subcorpus_whatever_the_page_says(project):
    south = ("folder==documents/south",)
    for where in ((), south):
        entries.tick(project, HEAVY_RAIN | {"where": list(where), "f": 99, "counted_in": "x"}, True)
    assert counts(project) == [((), 4), (south, 1)]
    scores = [item.log_dice for item in entries.counted_items(project)]
    assert scores == pytest.approx([14 + math.log2(2 * 4 / (4 + 6)), 14 + math.log2(2 * 1 / (1 + 3))])


def test_counts_follow_the_documents(project, tmp_path):
    north = ("folder==documents/north",)
    for where in ((), north):
        entries.tick(project, HEAVY_RAIN | {"where": list(where)}, True)
    assert counts(project) == [((), 4), (north, 3)]
    remove(project, "north/a.conllu")
    read_documents(project)
    assert counts(project) == [((), 1), (north, None)]
    entries.write_entries(entries.counted_items(project), tmp_path / "e.html", "en")
    assert "(not found where" in (tmp_path / "e.html").read_text("utf-8")


@pytest.mark.parametrize(("name", "gone"), [("north/a.conllu", NORTH), ("south/b.conllu", SOUTH)])
def test_a_removed_documents_examples_go_and_the_others_stay(project, name, gone):
    for example in (NORTH, SOUTH, EAST):
        entries.tick(project, HEAVY_RAIN | example, True)
    shutil.rmtree(project.folder / "index")  # as while the documents are read
    remove(project, name)
    assert examples(project) == [each["example"] for each in (NORTH, SOUTH, EAST) if each is not gone]
    assert gone["example"] not in (project.folder / "entries.json").read_text("utf-8")
    assert counts(project) == [((), None)]


def test_the_examples_of_a_document_that_was_deleted_by_hand_are_not_exported(project):
    for example in (NORTH, SOUTH):
        entries.tick(project, HEAVY_RAIN | example, True)
    (project.folder / "documents/north/a.conllu").unlink()
    assert examples(project) == [SOUTH["example"]]


def test_the_entries_of_0_2_0_open_and_are_counted_anew(project, tmp_path):
    path = project.folder / "entries.json"
    shutil.copy(Path(__file__).with_name("entries-of-0.2.0") / "entries.json", path)
    south = ("folder=south", "file=b.conllu")
    assert [(item.where, item.f) for item in entries.items_of(project) if not item.example] == [
        ((), 4),
        (south, 4),  # which the page had carried along from the whole corpus
    ]
    entries.write_entries(entries.counted_items(project), tmp_path / "e.csv", "en")
    assert pl.read_csv(tmp_path / "e.csv").select("f", "example", "source", "subcorpus").rows() == [
        (4, NORTH["example"], "north-1", ""),
        (1, SOUTH["example"], "south/b.conllu", "folder=south; file=b.conllu"),
    ]  # and not the example of a document that was removed then
    assert json.loads(path.read_bytes())["format_version"] == 2
    remove(project, "north/a.conllu")
    assert examples(project) == [SOUTH["example"]]


@pytest.mark.parametrize(
    "values", [{"word": 1}, {"word": "a", "where": "x=y"}, {"word": "a", "where": [1]}, {}]
)
def test_what_is_no_item_is_refused(project, values):
    with pytest.raises(TypeError):
        entries.tick(project, values, True)
