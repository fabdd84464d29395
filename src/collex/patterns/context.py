"""What stands around an occurrence: the evidence that any pattern can give `combined`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import polars as pl

from collex.core.arrays import Ints, Mask, shifted
from collex.core.keys import tie_hash
from collex.corpus.batch import FORM, FORM_KEY, Batch, has_class
from collex.languages import Language
from collex.patterns.declaration import Finder, Query
from collex.patterns.occurrences import NEIGHBOUR_CLASSES, Occurrences

# With the edge of the sentence these make sixteen, so both sides fit in one 32-bit set.
_CLASSES = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "VERB", "SYM"),
)
_EDGE = 1 << len(_CLASSES)


# Wider than an acronym, as the brackets around it show what it is: *(Hb)*, *(PhD)*.
SHORT_FORM = FORM.str.contains(r"^\p{L}[\p{L}\p{N}/&.-]{1,9}$") & FORM.str.contains(r"^.+\p{Lu}|^\p{Lu}.?$")
OPENING_BRACKET, CLOSING_BRACKET = FORM.is_in(["(", "-LRB-", "（"]), FORM.is_in([")", "-RRB-", "）"])


def before_short_form(batch: Batch) -> Ints:
    """The tokens that something like *(VAT)* follows."""
    opening, short, closing = (
        batch.where(each) & ~batch.opens_sentence for each in (OPENING_BRACKET, SHORT_FORM, CLOSING_BRACKET)
    )
    return np.flatnonzero(shifted(opening, 1) & shifted(short, 2) & shifted(closing, 3))


def _bits(*classes: str) -> int:
    return sum(1 << _CLASSES.index(each) for each in classes)


@dataclass(frozen=True)
class _Context:
    batch: Batch
    language: Language

    @property
    def _sides(self) -> tuple[Ints, Ints]:
        return self.batch.once("neighbours' classes", self._find_sides)

    def _find_sides(self) -> tuple[Ints, Ints]:
        """The class of each token's left and right neighbour, as a bit."""
        batch = self.batch
        known = pl.col("upos").replace_strict(_CLASSES, range(len(_CLASSES)), default=-1)
        numbers = batch.of_types(known).copy()
        # A word without a class joins one by its spelling: different words then mostly differ in class.
        unknown = np.flatnonzero(numbers < 0)
        numbers[unknown] = tie_hash(batch.types[unknown].select(FORM_KEY).to_series()) % len(_CLASSES)
        bits = (1 << numbers).astype(np.uint16).take(batch.tokens)
        left, right = shifted(bits, -1, _EDGE), shifted(bits, 1, _EDGE)
        left[batch.opens_sentence] = right[shifted(batch.opens_sentence, 1)] = _EDGE
        return left, right

    @cached_property
    def _names(self) -> Mask:
        # Taggers also call the labels in *plan B* and *type II* proper nouns.
        return self.batch.where(has_class("PROPN") & FORM.str.contains(r"^\p{Lu}\p{L}{2}"))

    @cached_property
    def _announced(self) -> Ints:
        return before_short_form(self.batch)

    def neighbour_classes(self, found: Occurrences) -> Ints:
        left, right = self._sides
        return left.take(found.first).astype(np.uint32) << np.uint32(16) | right.take(found.last)

    def whole_f(self, found: Occurrences) -> Mask:
        """No modifier and no noun extends it."""
        left, right = self._sides
        nominal, either = _bits("NOUN", "PROPN"), _bits("NOUN", "PROPN", "ADJ")
        grammar = self.language.noun_phrases
        before = nominal if grammar and grammar.adjectives == "after" else either
        after = nominal if grammar and grammar.adjectives == "before" else either
        return np.asarray((left.take(found.first) & before | right.take(found.last) & after) == 0)

    def closing_f(self, found: Occurrences) -> Mask:
        return np.asarray(self._sides[1].take(found.last) & (_bits("PUNCT") | _EDGE) != 0)

    def name_f(self, found: Occurrences) -> Mask:
        return np.asarray(self._names.take(found.last) & ~self.batch.opens_sentence.take(found.last))

    def abbreviated_f(self, found: Occurrences) -> Mask:
        """An abbreviation in brackets follows, and begins with the same letter."""
        batch, abbreviated = self.batch, np.zeros(len(found.last), dtype=bool)
        rows = np.flatnonzero(np.isin(found.last, self._announced, kind="table"))
        own, short = (
            batch.types["form"].gather(batch.tokens.take(at)).str.head(1).str.to_lowercase()
            for at in (found.first.take(rows), found.last.take(rows) + 2)
        )
        abbreviated[rows] = (own == short).to_numpy()
        return abbreviated


_EVIDENCE = {
    NEIGHBOUR_CLASSES: _Context.neighbour_classes,
    "whole_f": _Context.whole_f,
    "closing_f": _Context.closing_f,
    "name_f": _Context.name_f,
    "abbreviated_f": _Context.abbreviated_f,
}
PHRASE_EVIDENCE = tuple(_EVIDENCE)


@dataclass(frozen=True)
class InContext:
    """A pattern's finder, whose occurrences also know their surroundings."""

    find: Finder

    def __call__(self, batch: Batch, query: Query) -> Iterator[Occurrences]:
        """The pattern's occurrences, each able to give the evidence of its surroundings."""
        context = _Context(batch, query.language)
        for found in self.find(batch, query):
            around = {name: partial(make, context, found) for name, make in _EVIDENCE.items()}
            yield replace(found, evidence={**around, **found.evidence})
