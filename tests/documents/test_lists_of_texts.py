"""A plain list is texts or paths, and a mistyped path never becomes a text."""

import numpy as np
import polars as pl
import pytest

import collex
from collex.core.errors import CollexError
from collex.corpus.texts import texts_in

TEXTS = ["The heat pump runs. It is new.", "A heat pump and/or a tank will do."]


@pytest.fixture(autouse=True)
def _beside_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.txt", "What is a heat pump, and why buy one!"):
        (tmp_path / name).write_text("heat pump", encoding="utf-8")


@pytest.mark.parametrize("container", [list, tuple, iter, np.array, lambda texts: [*texts, None, "", "Fine"]])
def test_sentences_are_texts(container):
    table = collex.extract(container(TEXTS), "ngrams", min_freq=2)
    assert dict(zip(table["candidate"], table["f"], strict=True))["heat pump"] == 2


@pytest.mark.parametrize(
    "texts",
    [
        ["Some text. More text.", "Another text."],
        ["热泵为水箱供热。"],
        ["the heat pump feeds the tank and the tank feeds the house"],
        ["heat pump " * 1000 + "a.txt"],
    ],
)
def test_other_clear_texts(texts):
    assert texts_in(texts, None).texts == tuple(texts)


@pytest.mark.parametrize(
    "paths",
    [
        ["manuls"],
        ["Acme Inc."],
        ["a.txt", "b.txt"],
        ["a.txt\n"],
        ["annual report of the board"],
        ["Clients/Acme Heat Pumps Ltd."],
        ["Clients/Annual report of the board of directors for the year 2020"],
        ["Annual report of the board of directors for the year 2020.docx"],
        pl.Series(["a.txt", "b.txt"]),
    ],
)
def test_a_mistyped_path_is_an_error(paths):
    with pytest.raises(CollexError, match="does not exist"):
        collex.extract(paths, "ngrams")


@pytest.mark.parametrize(
    ("mixed", "message"),
    [
        ([*TEXTS, "a.txt"], "mixes texts"),
        ([*TEXTS, "manuals/b.docx"], "mixes texts"),
        ([TEXTS[0], "manuls"], "'manuls' may be a mistyped path"),
    ],
)
def test_texts_and_paths_do_not_mix(mixed, message):
    with pytest.raises(CollexError, match=message):
        collex.extract(mixed, "ngrams")


def test_a_file_that_exists_is_no_text():
    assert texts_in(["What is a heat pump, and why buy one!"], None) is None


def test_a_sample_is_drawn_from_a_single_text():
    assert len(collex.sample(["The heat pump runs. " * 20], size=2, pattern="ngrams")) == 2
