"""Clauses, verbs and prepositional phrases: from a parse, or from the tags alone."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps

import numpy as np
import polars as pl

from collex.arrays import Ints, Mask, changes, next_mark, previous_mark, shifted
from collex.corpus.batch import FORM, FORM_KEY, LEMMA_KEY, Batch, Parse, Value, has_class, has_role
from collex.corpus.lexicon import WordIds
from collex.languages import Language
from collex.languages.grammar import Clauses, Dependencies
from collex.patterns.declaration import Query

# A parse that puts more between a preposition and its noun has gone wrong.
LONGEST_SUPPLEMENT = 30

PREPOSITION = has_class("ADP") & ~has_role("postposition", "separated", "particle")
# What may stand between a preposition or a verb and the noun that belongs to it.
FILLER = (has_class("DET", "ADJ", "ADV", "NUM") & ~has_role("relative")) | has_role("truncated", "possessive")
CLAUSE_BOUNDARY = (
    has_class("SCONJ") | has_role("boundary", "final") | (has_class("PUNCT") & FORM.is_in(list(",.;:!?")))
)


@dataclass(frozen=True)
class Phrases:
    """Prepositional phrases, as the positions of their prepositions and their nouns."""

    prepositions: Ints
    nouns: Ints

    def __getitem__(self, rows: Ints | Mask) -> Phrases:
        return Phrases(self.prepositions[rows], self.nouns[rows])


def _once(method: Callable[[Syntax], Value]) -> Callable[[Syntax], Value]:
    """Computed once for a batch, whichever pattern asks."""

    @wraps(method)
    def kept(syntax: Syntax) -> Value:
        return syntax.batch.once((method, syntax.language, syntax.parse is None), lambda: method(syntax))

    return kept


@dataclass(frozen=True)
class Syntax:
    """What the patterns of relations ask of a batch. Without a `parse`, it comes from tags and word order."""

    batch: Batch
    language: Language
    parse: Parse | None

    @classmethod
    def of(cls, batch: Batch, query: Query) -> Syntax:
        """With the batch's parse, if the query follows one."""
        return cls(batch, query.language, batch.parse if query.with_parse else None)

    @property
    def order(self) -> Clauses:
        """The language's word order. A pattern that follows a parse may meet a language without one."""
        return self.language.clauses or Clauses()

    @property
    def labels(self) -> Dependencies:
        """The labels that a parse of this language may have."""
        return self.language.dependencies

    @property
    @_once
    def is_noun(self) -> Mask:
        """Which tokens are common nouns."""
        return self.batch.where(has_class("NOUN"))

    @property
    @_once
    def is_verb(self) -> Mask:
        """Which tokens are main verbs."""
        return self.batch.where(has_class("VERB"))

    @property
    @_once
    def verbs(self) -> Ints:
        """The positions of the main verbs."""
        return np.flatnonzero(self.is_verb)

    @property
    @_once
    def ends_clause(self) -> Mask:
        """Which tokens are the boundary of a clause."""
        return self.batch.where(CLAUSE_BOUNDARY)

    @property
    @_once
    def clauses(self) -> Ints:
        """The number of each token's clause."""
        return np.cumsum(self.ends_clause | self.batch.opens_sentence, dtype=np.int32)

    def together(self, these: Ints, those: Ints, units: Ints) -> Mask:
        """Which pairs share a sentence or a clause. A position of −1 is no token."""
        return np.asarray((these >= 0) & (those >= 0) & (units.take(these) == units.take(those)))

    def noun_after(self, positions: Ints) -> Ints:
        """The common noun that heads the phrase just after each position, or −1."""
        batch, filler = self.batch, FILLER
        if self.order.possessives:
            filler |= has_class("PRON") & FORM_KEY.is_in(self.order.possessives)
        fills = np.append(batch.where(filler), False)
        heads = positions + 1
        later = np.flatnonzero(fills.take(heads))
        heads[later] = next_mark(np.flatnonzero(~fills & shifted(fills, -1)), heads.take(later), -1)
        heads[heads == len(batch)] = -1
        if self.language.noun_phrases and self.language.noun_phrases.noun_runs:
            nominal = batch.where(has_class("NOUN", "PROPN"))
            run_ends = np.flatnonzero(nominal & ~shifted(nominal & ~batch.opens_sentence, 1))
            heads = np.where((heads >= 0) & nominal.take(heads), next_mark(run_ends, heads, -1), -1)
        return np.where(
            self.together(positions, heads, batch.sentences) & self.is_noun.take(heads), heads, -1
        )

    @property
    @_once
    def flat_phrases(self) -> Phrases:
        """The prepositional phrases that word order shows, without a parse."""
        prepositions = np.flatnonzero(self.batch.where(PREPOSITION))
        phrases = Phrases(prepositions, self.noun_after(prepositions))
        return phrases[phrases.nouns >= 0]

    @_once
    def governed_phrases(self) -> tuple[Phrases, Ints]:
        """The phrases of the parse, and the word that governs each."""
        assert self.parse is not None
        heads, is_preposition = self.parse.heads, self.batch.where(PREPOSITION)
        # UD hangs the preposition on the noun, and other schemes the noun on the preposition.
        markers = np.flatnonzero(is_preposition & self.parse.has(*self.labels.case_marker))
        objects = np.flatnonzero(self.is_noun & self.parse.has(*self.labels.noun_of_preposition))
        objects = objects[is_preposition.take(heads.take(objects))]
        prepositions = np.concatenate([markers, heads.take(objects)])
        nouns = np.concatenate([heads.take(markers), objects])
        tops = np.concatenate([heads.take(markers), heads.take(objects)])
        distance = nouns - prepositions
        rows = np.flatnonzero(
            self.is_noun.take(nouns) & (distance > 0) & (distance <= LONGEST_SUPPLEMENT + 1)
        )
        rows = rows[np.argsort(prepositions[rows], kind="stable")]
        rows = rows[changes(prepositions[rows])]  # the first noun of *in Absatz 1 Satz 2*
        rows = rows[::-1][changes(nouns[rows][::-1])][::-1]  # the last preposition of *bis zu*
        rows = rows[~self.parse.has(*self.labels.ungoverned).take(tops[rows])]
        return Phrases(prepositions[rows], nouns[rows]), heads.take(tops[rows])

    @_once
    def _below_auxiliaries(self) -> Ints:
        assert self.parse is not None
        below = np.arange(len(self.batch), dtype=np.int32)
        complements = np.flatnonzero(self.parse.has(*self.labels.verb_of_auxiliary))
        complements = complements[self.batch.where(has_class("AUX")).take(self.parse.heads.take(complements))]
        complements = complements[self.batch.where(has_class("AUX", "VERB")).take(complements)]
        below[self.parse.heads.take(complements)] = complements
        return below

    def main_verbs(self, governors: Ints) -> Ints:
        """The main verb for each governor, or −1. In some schemes it hangs below its auxiliaries."""
        below = self._below_auxiliaries()
        for _ in range(3):  # *wird gestellt werden müssen*
            governors = below.take(governors)
        return np.where(self.is_verb.take(governors), governors, -1)

    @property
    @_once
    def particles(self) -> tuple[Ints, Ints]:
        """The verbs that have a particle, and their particles."""
        batch = self.batch
        if self.parse is not None:
            particles = np.flatnonzero(self.parse.has(*self.labels.particle))
            verbs = self.parse.heads.take(particles)
            attached = self.is_verb.take(verbs) & (verbs != particles)
        else:
            particles = np.flatnonzero(batch.where(has_role("separated", "particle")))
            finite = (
                has_class("VERB", "AUX") & has_role("finite", "")
                if self.order.separable_particles
                else has_class("VERB")
            )
            verbs = previous_mark(np.flatnonzero(batch.where(finite)), particles)
            attached = self.together(verbs, particles, self.clauses) & self.is_verb.take(verbs)
        verbs, particles = verbs[attached], particles[attached]
        last = len(verbs) - 1 - np.unique(verbs[::-1], return_index=True)[1]
        return verbs[last], particles[last]

    @property
    @_once
    def _verb_keys(self) -> WordIds:
        batch = self.batch
        keys = np.zeros(len(batch), dtype=np.uint32)
        keys[self.verbs] = batch.words_at(self.verbs, LEMMA_KEY)
        if self.order.separable_particles:
            verbs, particles = self.particles
            pairs = batch.types[batch.tokens.take(verbs)].select(
                verb=FORM_KEY,
                lemma=LEMMA_KEY,
                particle=pl.lit(batch.types["form"].gather(batch.tokens.take(particles))).str.to_lowercase(),
            )
            lemma, particle = pl.col("lemma"), pl.col("particle")
            has_it = lemma.str.starts_with(particle) & ~pl.col("verb").str.starts_with(particle)
            rejoined = pairs.select(pl.when(has_it).then(lemma).otherwise(particle + lemma)).to_series()
            keys[verbs] = batch.lexicon.ids(rejoined)
        return keys

    def verb_keys(self, positions: Ints) -> WordIds:
        """Main verbs' lemmas, with a separated particle rejoined: *nimmt … an* is *annehmen*."""
        return self._verb_keys.take(positions)
