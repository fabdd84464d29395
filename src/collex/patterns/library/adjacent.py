"""Candidates whose tokens stand side by side: `ngrams` and `adjn`."""

from __future__ import annotations

from collections.abc import Iterator

from collex.corpus.batch import FORM_KEY, LEMMA_KEY, Batch, has_class
from collex.patterns import rankings
from collex.patterns.context import InContext
from collex.patterns.declaration import Pattern, Query, register_pattern
from collex.patterns.occurrences import Occurrences
from collex.patterns.stretches import sequence_starts, stretches


def _ngrams(batch: Batch, query: Query) -> Iterator[Occurrences]:
    is_word = batch.where(~has_class("PUNCT"))
    for length in query.lengths:
        yield stretches(batch, sequence_starts(batch, *[is_word] * length), length, FORM_KEY)


register_pattern(
    Pattern(
        "ngrams",
        "any adjacent words",
        InContext(_ngrams),
        (2,),
        rankings.ANY_WORDS,
        (rankings.FOR_LPM, rankings.FOR_C_VALUE, *rankings.FOR_ANY_WORDS),
        any_length=True,
        needs_tags=False,
        reads_lemmas=False,
        place=200,
    )
)


def _adjective_noun(batch: Batch, query: Query) -> Iterator[Occurrences]:
    starts = sequence_starts(batch, batch.where(has_class("ADJ")), batch.where(has_class("NOUN")))
    yield stretches(batch, starts, 2, LEMMA_KEY)


register_pattern(
    Pattern(
        "adjn",
        "an adjective directly before a common noun",
        InContext(_adjective_noun),
        (2,),
        rankings.NOUN_PHRASES,
        (rankings.FOR_LPM, *rankings.FOR_NOUN_PHRASES),
        profile_titles=("Nouns that it modifies", "Adjectives"),
        place=30,
    )
)
