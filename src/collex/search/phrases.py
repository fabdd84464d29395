"""Every occurrence of a word or phrase, in all its forms and whatever its word classes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl

from collex.core.arrays import Ints
from collex.corpus.batch import Batch
from collex.corpus.index.lookup import Lookup
from collex.patterns.stretches import sequence_starts
from collex.search.hits import Search, outermost
from collex.search.particle_verbs import ParticleVerb
from collex.search.sieves import Sieve, TokenTest
from collex.search.small_words import ReflexiveVerb, WithSmallWords

Wording = Sequence[TokenTest | None]  # adjacent tokens, of which None is any
Apart = Search | ParticleVerb | ReflexiveVerb | WithSmallWords


@dataclass(frozen=True)
class Phrase:
    """What a word or phrase stands for.

    Attributes:
        text: As it was typed, in lower case.
        wordings: The ways in which its words can follow each other.
        apart: Finds the occurrences whose words stand otherwise, as in *stellt sie zur Verfügung*.
    """

    text: str
    wordings: Sequence[Wording]
    apart: Apart | None = None

    @property
    def with_parse(self) -> bool:
        """Whether the search needs the parse."""
        return self.apart is not None and self.apart.with_parse

    @property
    def sieve(self) -> Sieve:
        """Keeps at least the sentences with a hit."""
        own = Sieve(list(dict.fromkeys(tuple(filter(None, wording)) for wording in self.wordings)))
        return own | self.apart.sieve if self.apart else own

    def hits(self, batch: Batch) -> pl.DataFrame:
        """A row for each occurrence: the phrase as `candidate`, and its `first` and `last` token."""
        mask = cache(lambda test: batch.where(test.condition) if test else np.ones(len(batch), dtype=bool))
        starts = [sequence_starts(batch, *map(mask, wording)) for wording in self.wordings]
        return self._joined(starts, self.apart.hits(batch) if self.apart else None)

    def looked_up(
        self, lookup: Lookup, apart: pl.DataFrame | None, most: int | None
    ) -> tuple[pl.DataFrame, int]:
        """Its `hits` in an index, from the places of its words alone, and how many there are.

        Args:
            lookup: The index.
            apart: The hits of `self.apart` there.
            most: The result may stop after so many.
        """
        types = cache(lambda test: test.types_in(lookup))
        count = cache(lambda test: int(lookup.vocabulary.frequencies(types(test)).sum()))
        positions = cache(lambda test: lookup.positions(types(test)))
        word, *others = (test for wording in self.wordings for test in wording)
        if most and not others and lookup.included is None and (apart is None or apart.is_empty()):
            return self._joined([lookup.first_positions(types(word), most)], None), count(word)

        def near(known: Ints, test: TokenTest | None) -> Ints:
            """At least the places of a word in the sentences of the `known` ones."""
            if lookup.is_quicker_in_sentences(types(test), len(known)):
                return lookup.positions_within(np.unique(lookup.sentences_at(known)), types(test))
            return positions(test)

        def starts_of(wording: Wording) -> Ints:
            slots = sorted(
                (slot for slot, test in enumerate(wording) if test), key=lambda at: count(wording[at])
            )
            starts: Ints = positions(wording[slots[0]]) - slots[0]
            for slot in slots[1:]:
                if len(starts) and len(places := near(starts + slots[0], wording[slot])):
                    starts = starts[
                        places.take(np.searchsorted(places, starts + slot), mode="clip") == starts + slot
                    ]
                else:
                    return starts[:0]
            if len(wording) == 1:
                return starts
            return starts.compress(
                lookup.sentences_at(starts) == lookup.sentences_at(starts + len(wording) - 1)
            )

        hits = self._joined(list(map(starts_of, self.wordings)), apart)
        return hits, len(hits)

    def _joined(self, starts: list[Ints], apart: pl.DataFrame | None) -> pl.DataFrame:
        ends = [own + len(wording) - 1 for own, wording in zip(starts, self.wordings, strict=True)]
        hits = outermost(self.text, np.concatenate(starts), np.concatenate(ends))
        if apart is None or apart.is_empty():
            return hits
        # Adjacent words that share a token with one of the others are that occurrence.
        is_found = pl.any_horizontal(pl.col("first", "last").is_in(apart["tokens"].explode().implode()))
        apart = apart.with_columns(candidate=pl.lit(self.text)).select(hits.columns)
        return pl.concat([apart, hits.filter(~is_found)]).sort("first", "last")
