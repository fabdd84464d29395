"""Abbreviations that the text defines: *tumor necrosis factor (TNF)*. After Schwartz & Hearst 2003."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from collex.arrays import Ints, joined_by_owner, mask_at, next_mark, ranges, shifted
from collex.corpus.batch import FORM, Batch
from collex.corpus.lexicon import WordIds
from collex.patterns.occurrences import HYPHEN
from collex.patterns.runs import Runs

_MOST_WORDS = 8
_SHORT_FORM = FORM.str.contains(r"^\p{L}[\p{L}\p{N}/&.-]{1,9}$") & FORM.str.contains(r"^.+\p{Lu}|^\p{Lu}.?$")


@dataclass(frozen=True)
class Definitions:
    """Rows of the runs: where each long form starts and ends, and where its abbreviation stands."""

    starts: Ints
    ends: Ints
    short_rows: Ints
    short_forms: WordIds
    long_forms: WordIds


def words_spelling(short: str, words: list[str]) -> int:
    """How many of the last words hold the letters of the abbreviation in order, its first one first."""
    letters = [letter for letter in short.lower() if letter.isalnum()]
    if 1 < len(letters) <= len(words) and letters == [word[:1].lower() for word in words[-len(letters) :]]:
        return len(letters)  # *cervical cancer (CC)*, though *cancer* has both letters
    text = " ".join(words).lower()
    at = len(text)
    for letter in reversed(letters[1:]):
        at = text.rfind(letter, 0, at)
        if at < 0:
            return 0
    at = (" " + text).rfind(" " + letters[0], 0, at + 1)
    return 0 if at < 0 or len(text) - at <= len(short) + 1 else text.count(" ", at) + 1


def before_short_form(batch: Batch) -> Ints:
    """The tokens that something like *(TNF)* follows."""
    inside = ~batch.opens_sentence
    opening = batch.where(FORM.is_in(["(", "-LRB-"])) & inside
    closing = batch.where(FORM.is_in([")", "-RRB-"])) & inside
    short = batch.where(_SHORT_FORM) & inside
    return np.flatnonzero(shifted(opening, 1) & shifted(short, 2) & shifted(closing, 3))


def definitions(batch: Batch, runs: Runs) -> Definitions:
    """The places in a batch where one of the `runs` is followed by its abbreviation in brackets."""
    announces = mask_at(before_short_form(batch), len(batch))
    ends = np.flatnonzero(announces.take(runs.positions) & runs.can_end)
    shorts = runs.positions.take(ends) + 2
    firsts = np.maximum(np.searchsorted(runs.numbers, runs.numbers.take(ends)), ends - _MOST_WORDS + 1)
    short_forms = batch.words_at(shorts, FORM)
    words = batch.lexicon.words()

    def texts(starts: Ints, ends: Ints, with_hyphens: bool) -> pl.Series:
        owners, rows = ranges(starts, ends - starts + 1)
        pieces = words.gather(runs.spelled.take(rows)).str.replace_all(" ", "\xa0")
        if with_hyphens:
            pieces += pl.Series(["", "-"]).gather((runs.joints.take(rows) == HYPHEN).astype(np.intp))
        return joined_by_owner(pieces, owners, len(starts), " ").str.replace_all("- ", "-")

    sites = zip(words.gather(short_forms), texts(firsts, ends, with_hyphens=False), strict=True)
    sizes = np.array([words_spelling(short, text.split(" ")) for short, text in sites], dtype=np.intp)
    found = sizes > 0
    ends, shorts = ends[found], shorts[found]
    starts = ends - sizes[found] + 1
    # An abbreviation that is not tagged as a noun is in no run, and gets no note.
    short_rows = np.where(
        next_mark(runs.positions, shorts, -1) == shorts, np.searchsorted(runs.positions, shorts), -1
    )
    long_forms = batch.lexicon.ids(texts(starts, ends, with_hyphens=True))
    return Definitions(starts, ends, short_rows, short_forms[found], long_forms)


def notes_on(
    defined: Callable[[], Definitions], starts: Ints, length: int
) -> dict[str, Callable[[], tuple[Ints, WordIds]]]:
    """For the stretches of one length that begin at `starts`: their abbreviation, or what they stand for."""

    def noted(rows: Ints, words: WordIds) -> tuple[Ints, WordIds]:
        present = (rows >= 0) & (next_mark(starts, rows, -1) == rows)
        return np.searchsorted(starts, rows[present]), words[present]

    def abbreviation() -> tuple[Ints, WordIds]:
        each = defined()
        return noted(np.where(each.ends - each.starts + 1 == length, each.starts, -1), each.short_forms)

    def stands_for() -> tuple[Ints, WordIds]:
        return noted(defined().short_rows, defined().long_forms)

    return {"abbreviation": abbreviation} | ({"stands_for": stands_for} if length == 1 else {})
