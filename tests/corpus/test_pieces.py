"""The byte-level plumbing of the readers, against str.split and a dict."""

import random

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from collex.corpus.formats.pieces import TabbedLines, distinct_lines
from collex.corpus.lexicon import Lexicon


def alike_words(chance, usual_size):
    """Words that differ only near their ends, with sizes around each width that pieces are compared at."""
    sizes = [usual_size] * 40 + [0, 1, 7, 8, 9, 15, 16, 17, 32, 33, 64, 65, 128, 129, 300]
    return [
        ("a" * chance.choice(sizes) + "".join(chance.choices("abä", k=2)))[chance.randrange(3) :]
        for _ in range(400)
    ]


@pytest.mark.parametrize("usual_size", [2, 12, 25, 50, 100, 200])
def test_items_are_those_of_split(usual_size):
    chance = random.Random(usual_size)
    items = chance.choices(alike_words(chance, usual_size), k=20_000)
    ids, types = distinct_lines(("\n".join(items) + "\n").encode())
    assert types["item"].gather(ids).to_list() == items
    assert usual_size > 128 or len(types) < len(items) / 5


def test_a_long_piece_before_many_short_ones_at_the_end():
    items = ["a" * 20, *["b"] * 4, *[""] * 4]
    ids, types = distinct_lines(("\n".join(items) + "\n").encode())
    assert types["item"].gather(ids).to_list() == items


@given(st.lists(st.text("aä\t", max_size=40), min_size=1, max_size=30))
def test_any_items_survive(items):
    ids, types = distinct_lines(("\n".join(items) + "\n").encode())
    assert types["item"].gather(ids).to_list() == items


def test_fields_are_those_of_split():
    chance = random.Random(0)
    words = alike_words(chance, 3)
    rows = [chance.choices(words, k=chance.randrange(1, 7)) for _ in range(20_000)]
    lines = TabbedLines("".join("\t".join(row) + "\r\n" for row in rows).encode(), last=4)
    ids, types = lines.distinct({"second": 1, "fourth": 3})
    padded = [[*row, "", "", "", ""] for row in rows]
    assert types[ids].rows() == [(row[1], row[3]) for row in padded]
    assert lines.has(4).tolist() == [bool(row[4]) for row in padded]


@pytest.mark.parametrize("hashes", ["as they are", "colliding"])
def test_a_lexicon_keeps_each_word_apart(hashes, monkeypatch):
    if hashes == "colliding":
        exact = pl.Series.hash
        monkeypatch.setattr(
            pl.Series, "hash", lambda words, *seed: exact(words, *seed) if seed else exact(words) % 97
        )
    chance, lexicon, known = random.Random(0), Lexicon(), {"": 0}
    for _ in range(30):
        words = [str(chance.randrange(600)) * chance.choice([0, 1, 9]) for _ in range(chance.randrange(200))]
        ids = lexicon.ids(pl.Series(words, dtype=pl.String))
        assert [known.setdefault(word, number) for word, number in zip(words, ids, strict=True)] == list(ids)
    assert np.array_equal(lexicon.words(), sorted(known, key=known.get))
