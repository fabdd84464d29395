"""What is learned from a corpus is kept with its tokens, and serves only for the same tokens."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import NamedTuple

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import collex
from collex.corpus import Corpus, Reading, keeping
from collex.corpus.indexing.shards import keep_only_files
from collex.files.cache import forget_text_of
from collex.files.stored_values import read_value, write_value
from collex.patterns import PatternChoice
from collex.running import Resources, running

TEXTS = {
    "a.txt": "The income tax return (ITR) is long. Each shop sends an ITR to the tax office.\n" * 3,
    "b.txt": "The wind turbine has a rotor blade. A rotor blade turns the wind turbine.\n" * 3,
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("COLLEX_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(keeping, "LEAST_SIZE", 0)
    (tmp_path / "texts").mkdir()
    for name, text in TEXTS.items():
        (tmp_path / "texts" / name).write_text(text)
    return tmp_path / "texts"


@pytest.fixture(params=["raw text", "an index"])
def read(request, folder):
    """Gives the corpus as the folder now is."""
    index = folder.with_name("texts.idx")
    return lambda: folder if request.param == "raw text" else collex.index(folder, index, lang="en")


@dataclass
class Lesson:
    text: str


def learned(corpus, text, question="terms", **reading):
    """`text`, unless an earlier one was kept."""
    with running(Resources()) as runner:
        opened = Corpus(corpus, Reading(lang="en", **reading))
        return keeping.learned_once(opened, runner, Lesson, lambda: Lesson(text), question).text


def kept_files(folder):
    return list(folder.parent.rglob("*.learned"))


def test_it_is_learned_again_for_other_text_documents_questions_or_code(folder, read, monkeypatch):
    corpus = read()
    assert [learned(corpus, "first"), learned(corpus, "second")] == ["first", "first"]
    assert learned(corpus, "part", where=["file=a.txt"]) == "part"
    assert learned(corpus, "other part", where=["file=b.txt"]) == "other part"
    assert learned(corpus, "asked", question="other") == "asked"
    (folder / "b.txt").write_text(TEXTS["b.txt"].replace("wind", "tide"))
    assert learned(corpus := read(), "changed") == "changed"
    monkeypatch.setattr(keeping, "_code_stamp", lambda: "a later release")
    assert learned(corpus, "later") == "later"


def test_a_damaged_file_is_replaced(folder, read):
    learned(corpus := read(), "first")
    [path] = kept_files(folder)
    for damaged in (path.read_bytes().replace(b"first", b"worst"), path.read_bytes()[:20], b""):
        path.write_bytes(damaged)
        assert [learned(corpus, "anew"), learned(corpus, "again")] == ["anew", "anew"]


@pytest.mark.parametrize("remove", [lambda folder: forget_text_of([folder]), lambda _: collex.clear_cache()])
def test_it_leaves_the_cache_with_the_text(folder, remove):
    learned(folder, "first")
    assert len(kept_files(folder)) == 1
    assert collex.cache_summary().tagged == len(TEXTS)
    remove(folder)
    assert not kept_files(folder)


def test_it_leaves_an_index_with_any_file_and_never_enters_the_cache(folder):
    index = collex.index(folder, folder.with_name("texts.idx"), lang="en")
    learned(index, "first")
    assert [index in path.parents for path in kept_files(folder)] == [True]
    keep_only_files(index, {"texts/a.txt"})
    assert not kept_files(folder)


def test_subcorpora_do_not_pile_up(folder, monkeypatch):
    monkeypatch.setattr(keeping, "_MOST_IN_FOLDER", 2)
    for question in range(4):
        learned(folder, "first", question)
    assert len(kept_files(folder)) == 2


def test_all_that_terms_learn_comes_back_and_serves_a_tables_concordance(folder):
    index = collex.index(folder, folder.with_name("texts.idx"), lang="en")
    with running(Resources()) as runner:
        corpus = Corpus(index, Reading())
        anew, kept = (PatternChoice("terms").query(corpus).fitted(corpus, runner).learned for _ in range(2))
    assert kept is not anew
    assert [long.headword for long in kept.long_forms.values()] == ["income tax return"]
    for field in fields(anew):
        one, other = getattr(anew, field.name), getattr(kept, field.name)
        assert one.equals(other) if isinstance(one, pl.DataFrame) else one == other
    assert len(collex.kwic(index, "rotor blade", table=collex.extract(index))) == 6
    assert len(kept_files(folder)) == 1


class Place(NamedTuple):
    words: tuple[str, ...]
    span: tuple[int, float]


@dataclass
class Sample:
    frame: pl.DataFrame
    places: Mapping[str, list[Place]]
    names: frozenset[str]
    best: Place | None
    worst: Place | None


def test_a_stored_value_keeps_its_types(tmp_path):
    frame = pl.DataFrame({"hash": [2**64 - 1], "word": ["né"]}, {"hash": pl.UInt64, "word": pl.String})
    place = Place(("a", "b"), (1, 0.1))
    write_value(tmp_path / "value", Sample(frame, {"x": [place]}, frozenset("ab"), place, None))
    back = read_value(tmp_path / "value", Sample)
    assert_frame_equal(back.frame, frame)
    assert (back.places["x"][0].words, back.best, back.worst) == (("a", "b"), place, None)
    assert back.names == frozenset("ab")
