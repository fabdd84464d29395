"""Noun phrases: whole ones (`chunks`), and every stretch of one that could be a term (`terms`)."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from collex.arrays import Ints, shifted
from collex.corpus.batch import Batch
from collex.languages.grammar import NounPhrases
from collex.patterns import rankings
from collex.patterns.abbreviations import definitions, notes_on
from collex.patterns.context import InContext
from collex.patterns.declaration import Pattern, Query, register_pattern
from collex.patterns.occurrences import Occurrences, Spellings
from collex.patterns.runs import Runs, plain_runs, term_runs


def _occurrences(runs: Runs, starts: Ints, length: int, **extras: object) -> Occurrences:
    def spell(rows: Ints) -> Spellings:
        at = starts.take(rows)
        joints = np.zeros(len(at), dtype=np.uint32)
        for gap in range(length - 1):
            joints |= runs.joints[gap:].take(at) << np.uint32(2 * gap)
        return Spellings([runs.spelled[slot:].take(at) for slot in range(length)], joints)

    keys = [runs.first_keys.take(starts)] * (length > 1)
    keys += [runs.inner_keys[slot:].take(starts) for slot in range(1, length - 1)]
    keys.append((runs.last_keys if length > 1 else runs.lemma_keys)[length - 1 :].take(starts))
    first, last = runs.positions.take(starts), runs.positions[length - 1 :].take(starts)
    return Occurrences(keys, first, last, spell, **extras)  # type: ignore[arg-type]


def _grammar(query: Query) -> NounPhrases:
    assert query.language.noun_phrases is not None  # as the patterns declare
    return query.language.noun_phrases


def _chunks(batch: Batch, query: Query) -> Iterator[Occurrences]:
    runs = plain_runs(batch, _grammar(query))
    starts, ends = runs.whole_phrases
    for length in query.lengths:
        yield _occurrences(runs, starts[ends - starts + 1 == length], length)


def _terms(batch: Batch, query: Query) -> Iterator[Occurrences]:
    runs = term_runs(batch, _grammar(query))
    defined = cache(partial(definitions, batch, runs))
    links_so_far = np.cumsum(runs.links, dtype=np.int32)
    goes_on = (runs.numbers == shifted(runs.numbers, 1, -1)) & ~shifted(runs.links, 1)
    for length in query.lengths:
        in_one_run = runs.numbers == shifted(runs.numbers, length - 1, -1)
        # What follows *of* is taken whole: *loss of heat* is no part of *loss of heat pumps*.
        cut_short = (links_so_far != shifted(links_so_far, length - 1)) & shifted(goes_on, length - 1)
        starts = np.flatnonzero(runs.can_start & shifted(runs.can_end, length - 1) & in_one_run & ~cut_short)
        yield _occurrences(runs, starts, length, notes=notes_on(defined, starts, length))


_EVIDENCE = (rankings.FOR_LPM, rankings.FOR_C_VALUE, *rankings.FOR_NOUN_PHRASES)

register_pattern(
    Pattern(
        "terms",
        "any stretch of a noun phrase that could be a term, so nested ones count",
        InContext(_terms),
        (1, 2, 3, 4),
        rankings.NOUN_PHRASES,
        _EVIDENCE,
        any_length=True,
        needs_grammar="noun_phrases",
        place=10,
    )
)
register_pattern(
    Pattern(
        "chunks",
        "a whole noun phrase",
        InContext(_chunks),
        (2, 3, 4),
        rankings.NOUN_PHRASES,
        _EVIDENCE,
        any_length=True,
        needs_grammar="noun_phrases",
        place=20,
    )
)
