"""Grammatical relations: from the parse where there is one, else from word order."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from collex.arrays import Ints, changes, mask_at, next_mark, previous_mark
from collex.corpus.batch import FORM, FORM_KEY, LEMMA_KEY, Batch, has_class, has_role
from collex.corpus.lexicon import WordIds
from collex.patterns import rankings
from collex.patterns.context import InContext
from collex.patterns.declaration import Finder, Pattern, Query, Titles, register_pattern
from collex.patterns.occurrences import Occurrences, Spellings
from collex.patterns.stretches import sequence_starts, stretches
from collex.patterns.supplements import opening_and_supplement
from collex.patterns.syntax import Syntax

# Positions, their keys, and the spellings of some rows.
Slot = tuple[Ints, WordIds, Callable[[Ints], WordIds]]


def _word(batch: Batch, positions: Ints) -> Slot:
    return positions, batch.words_at(positions, LEMMA_KEY), lambda rows: batch.words_at(positions[rows], FORM)


def _verb(syntax: Syntax, positions: Ints) -> Slot:
    keys = syntax.verb_keys(positions)
    return positions, keys, keys.take


def _pairs(one: Slot, other: Slot) -> Occurrences:
    return Occurrences(
        [one[1], other[1]],
        np.minimum(one[0], other[0]),
        np.maximum(one[0], other[0]),
        lambda rows: Spellings.spaced(one[2](rows), other[2](rows)),
    )


def _arguments(syntax: Syntax, *labels: str) -> tuple[Ints, Ints]:
    assert syntax.parse is not None
    nouns = np.flatnonzero(syntax.is_noun & syntax.parse.has(*labels, subtypes=False))
    return nouns, syntax.main_verbs(syntax.parse.heads.take(nouns))


def _bare_nouns(syntax: Syntax) -> Ints:
    """Nouns that are neither in a prepositional phrase nor attached to the noun before."""
    nouns = np.flatnonzero(syntax.is_noun)
    bound = np.concatenate([syntax.flat_phrases.nouns, syntax.noun_after(nouns)])
    return nouns[~mask_at(bound[bound >= 0], len(syntax.batch)).take(nouns)]


def _word_before(syntax: Syntax, verbs: Ints) -> Ints:
    """The word before each verb's auxiliaries, adverbs and negation, in its clause; or −1."""
    others = np.flatnonzero(~syntax.batch.where(has_class("AUX", "ADV", "PART")))
    before = previous_mark(others, verbs - 1)
    return np.where(syntax.together(before, verbs, syntax.clauses), before, -1)


def _verb_object(batch: Batch, query: Query) -> Iterator[Occurrences]:
    syntax = Syntax.of(batch, query)
    if syntax.parse:
        nouns, verbs = _arguments(syntax, *syntax.labels.object)
    else:
        verbs = syntax.verbs
        nouns = syntax.noun_after(verbs)
        if syntax.order.verb_last:  # a verb at the end of its clause follows its object
            before = _word_before(syntax, verbs)
            bare = mask_at(_bare_nouns(syntax), len(batch))
            nouns = np.where(nouns >= 0, nouns, np.where(bare.take(before), before, -1))
            nouns[(nouns < verbs) & batch.where(has_role("finite")).take(verbs)] = -1
    found = (nouns >= 0) & (verbs >= 0)
    verb, noun = _verb(syntax, verbs[found]), _word(batch, nouns[found])
    yield _pairs(noun, verb) if syntax.order.verb_last else _pairs(verb, noun)


def _subject_verb(batch: Batch, query: Query) -> Iterator[Occurrences]:
    syntax = Syntax.of(batch, query)
    if syntax.parse:
        nouns, verbs = _arguments(syntax, *syntax.labels.subject)
    elif syntax.order.verb_last:  # the first bare noun of a clause, unless a pronoun comes before it
        nominals = np.union1d(_bare_nouns(syntax), np.flatnonzero(batch.where(has_class("PRON"))))
        nouns = nominals[changes(syntax.clauses.take(nominals))]
        nouns = nouns[syntax.is_noun.take(nouns)]
        verbs = next_mark(syntax.verbs, nouns, -1)
        verbs[~syntax.together(nouns, verbs, syntax.clauses)] = -1
    else:
        verbs = syntax.verbs[batch.where(~has_role("participle", "gerund")).take(syntax.verbs)]
        nouns = _word_before(syntax, verbs)
        in_phrase = mask_at(syntax.flat_phrases.nouns, len(batch))
        nouns[~syntax.is_noun.take(nouns) | in_phrase.take(nouns)] = -1
    found = (nouns >= 0) & (verbs >= 0)
    yield _pairs(_word(batch, nouns[found]), _verb(syntax, verbs[found]))


def _adverb_adjective(batch: Batch, query: Query) -> Iterator[Occurrences]:
    is_adverb = batch.where(has_class("ADV") | (has_class("ADJ") & has_role("predicative")))
    is_adjective = batch.where(has_class("ADJ") | has_role("predicative"))
    if query.with_parse and batch.parse:
        adverbs = np.flatnonzero(is_adverb & batch.parse.has(*query.language.dependencies.adverb))
        adjectives = batch.parse.heads.take(adverbs)
        found = is_adjective.take(adjectives) & (adjectives != adverbs)
        yield _pairs(_word(batch, adverbs[found]), _word(batch, adjectives[found]))
    else:
        yield stretches(batch, sequence_starts(batch, is_adverb, is_adjective), 2, LEMMA_KEY)


def _verb_particle(batch: Batch, query: Query) -> Iterator[Occurrences]:
    verbs, particles = Syntax.of(batch, query).particles
    particle_keys = batch.words_at(particles, FORM_KEY)
    yield _pairs(_word(batch, verbs), (particles, particle_keys, particle_keys.take))


def _noun_phrase_with_preposition(batch: Batch, query: Query) -> Iterator[Occurrences]:
    syntax = Syntax.of(batch, query)
    if syntax.parse:
        phrases, heads = syntax.governed_phrases()
    else:
        phrases = syntax.flat_phrases
        heads = phrases.prepositions - 1
    found = syntax.together(heads, phrases.nouns, batch.sentences) & syntax.is_noun.take(heads)
    found &= heads < phrases.prepositions
    phrases, heads = phrases[found], heads[found]

    def spell(rows: Ints) -> Spellings:
        opening, supplement = opening_and_supplement(batch, phrases[rows])
        return Spellings.spaced(
            batch.words_at(heads[rows], FORM), opening, supplement, batch.words_at(phrases.nouns[rows], FORM)
        )

    keys = [batch.words_at(at, LEMMA_KEY) for at in (heads, phrases.prepositions, phrases.nouns)]
    yield Occurrences(keys, heads, phrases.nouns, spell)


def _noun_noun(batch: Batch, query: Query) -> Iterator[Occurrences]:
    """Two nouns side by side or, where the language has that, a noun with the genitive that follows it."""
    syntax = Syntax.of(batch, query)
    if not (query.language.noun_phrases and query.language.noun_phrases.genitive_follows):
        yield stretches(batch, sequence_starts(batch, syntax.is_noun, syntax.is_noun), 2, LEMMA_KEY)
        return
    heads = sequence_starts(batch, syntax.is_noun, batch.where(has_class("DET")))
    nouns = syntax.noun_after(heads)
    found = nouns >= 0
    if syntax.parse:
        found &= syntax.parse.heads.take(nouns) == heads
    heads, nouns = heads[found], nouns[found]
    keys = [batch.words_at(at, LEMMA_KEY) for at in (heads, nouns)]
    yield Occurrences(
        keys,
        heads,
        nouns,
        lambda rows: Spellings.spaced(*(batch.words_at(at[rows], FORM) for at in (heads, heads + 1, nouns))),
    )


def _object_titles(query: Query) -> Titles:
    verb_first = ("Objects", "Verbs with it as object")
    return verb_first[::-1] if query.language.clauses and query.language.clauses.verb_last else verb_first


def _relation(name: str, summary: str, find: Finder, place: int, titles: Any, **other: Any) -> None:
    usual = Pattern(name, summary, InContext(find), (2,), rankings.RELATIONS, rankings.FOR_RELATIONS)
    traits = {"follows_parse": True, "needs_grammar": "clauses", "profile_titles": titles, "place": place}
    register_pattern(replace(usual, **traits | other))


_relation(
    "adverb_adjective",
    "an adverb with the adjective that it modifies",
    _adverb_adjective,
    40,
    ("Adjectives that it modifies", "Adverbs"),
)
_relation("verb_object", "a main verb with its object", _verb_object, 50, _object_titles)
_relation(
    "subject_verb",
    "a subject with its main verb",
    _subject_verb,
    60,
    ("Verbs with it as subject", "Subjects"),
)
_relation(
    "verb_particle",
    "a verb with its particle",
    _verb_particle,
    70,
    ("Particles", "Verbs with it as particle"),
    stop_slots=(0,),
)
_relation(
    "noun_prep_noun",
    "a noun with its prepositional phrase",
    _noun_phrase_with_preposition,
    90,
    ("Before a prepositional phrase", None, "After a noun and a preposition"),
    lengths=(3,),
)
_relation(
    "noun_noun",
    "a compound, or a noun with its genitive",
    _noun_noun,
    100,
    ("Before another noun", "After another noun"),
    ranking=rankings.NOUN_PHRASES,
    evidence=rankings.FOR_NOUN_PHRASES,
    needs_grammar="noun_phrases",
)
