"""Abbreviations that the text defines: *value added tax (VAT)*. After Schwartz & Hearst 2003."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from collex.core.arrays import Ints, mask_at, next_mark, shifted
from collex.corpus.batch import FORM, Batch
from collex.patterns.context import CLOSING_BRACKET, OPENING_BRACKET, SHORT_FORM, before_short_form
from collex.patterns.terms.phrases import Phrases

_MOST_WORDS = 8


class DefinedAbbreviations(NamedTuple):
    """For each, the row at which its long form starts, its words, and the position of its abbreviation."""

    starts: Ints
    lengths: Ints
    short_positions: Ints

    def short_rows(self, phrases: Phrases) -> Ints:
        """The rows of the abbreviations, or −1 for one that is not tagged as a noun."""
        positions = phrases.words.first
        is_member = next_mark(positions, self.short_positions, -1) == self.short_positions
        return np.where(is_member, np.searchsorted(positions, self.short_positions), -1)


def words_spelling(short: str, words: list[str]) -> int:
    """How many of the last words hold the letters of the abbreviation in order, its first one first."""
    letters = [letter for letter in short.lower() if letter.isalnum()]
    if 1 < len(letters) <= len(words) and letters == [word[:1].lower() for word in words[-len(letters) :]]:
        return len(letters)  # *credit check (CC)*, though *check* has both letters
    text = " ".join(words).lower()
    at = len(text)
    for letter in reversed(letters[1:]):
        at = text.rfind(letter, 0, at)
        if at < 0:
            return 0
    at = (" " + text).rfind(" " + letters[0], 0, at + 1)
    return 0 if at < 0 or len(text) - at <= len(short) + 1 else text.count(" ", at) + 1


def definitions(batch: Batch, phrases: Phrases) -> DefinedAbbreviations:
    """Where a phrase has its abbreviation in brackets after it, or stands in brackets after that."""
    words, inside = phrases.words, ~batch.opens_sentence
    firsts = np.searchsorted(phrases.numbers, phrases.numbers)
    is_long_first = mask_at(before_short_form(batch), len(batch)).take(words.last)
    opened = (
        shifted(batch.where(SHORT_FORM), -2) & shifted(batch.where(OPENING_BRACKET) & inside, -1) & inside
    )
    closed = shifted(batch.where(CLOSING_BRACKET) & inside, 1)
    is_short_first = opened.take(words.first.take(firsts)) & closed.take(words.last)
    ends = np.flatnonzero((is_long_first | is_short_first) & phrases.can_end)
    firsts, is_long_first = firsts.take(ends), is_long_first.take(ends)
    shorts = np.where(is_long_first, words.last.take(ends) + 2, words.first.take(firsts) - 2)
    forms = words.types.select(FORM.str.replace_all(" ", "\xa0")).to_series().to_list() if len(ends) else []
    sites = zip(batch.types["form"].gather(batch.tokens.take(shorts)), firsts, ends, strict=True)
    lengths = np.array(
        [
            words_spelling(
                short, [forms[each] for each in words.tokens[max(first, end - _MOST_WORDS + 1) : end + 1]]
            )
            for short, first, end in sites
        ],
        dtype=np.intp,
    )
    starts = ends - lengths + 1
    found = (lengths > 0) & (is_long_first | (starts == firsts))
    return DefinedAbbreviations(starts[found], lengths[found], shorts[found])
