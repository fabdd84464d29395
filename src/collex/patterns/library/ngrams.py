"""Any words that stand side by side."""

from __future__ import annotations

from collections.abc import Iterator

from collex.corpus.batch import FORM_KEY, Batch, has_class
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
