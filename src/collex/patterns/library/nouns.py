"""A noun with its preposition, its prepositional phrase or another noun."""

from __future__ import annotations

from collections.abc import Iterator

from collex.core.arrays import Ints
from collex.corpus.batch import LEMMA_KEY, Batch, has_class
from collex.corpus.lexicon import WordIds
from collex.patterns import rankings
from collex.patterns.declaration import Group, Query
from collex.patterns.occurrences import Occurrences
from collex.patterns.relations.declaring import relation, relation_occurrences
from collex.patterns.relations.modifiers import prepositions
from collex.patterns.relations.syntax import Syntax
from collex.patterns.relations.wording import as_head, form_for_quoting, noun_phrases, prepositional_phrases
from collex.patterns.stretches import sequence_starts, stretches


def _prepositions(batch: Batch, query: Query) -> Iterator[Occurrences]:
    syntax = Syntax.of(batch, query)
    pairs = prepositions(syntax)[syntax.is_noun.take(prepositions(syntax).heads)]
    pairs = pairs[pairs.heads < pairs.dependents]
    keys = [batch.words_at(at, LEMMA_KEY) for at in (pairs.heads, pairs.dependents)]
    yield relation_occurrences(
        keys,
        [pairs.heads, pairs.dependents],
        lambda rows: [batch.words_at(pairs.heads.take(rows), as_head(query)), keys[1].take(rows)],
    )


def _with_phrases(batch: Batch, query: Query) -> Iterator[Occurrences]:
    syntax = Syntax.of(batch, query)
    if syntax.parse:
        phrases, heads = syntax.governed_phrases()
    else:
        phrases = syntax.flat_phrases
        heads = phrases.prepositions - 1
    found = syntax.together(heads, phrases.nouns, batch.sentences) & syntax.is_noun.take(heads)
    found &= heads < phrases.prepositions
    phrases, heads = phrases[found], heads[found]

    def wording(rows: Ints) -> list[WordIds]:
        return [
            batch.words_at(heads.take(rows), as_head(query)),
            *prepositional_phrases(syntax, phrases[rows]),
        ]

    tokens = [heads, phrases.prepositions, phrases.nouns]
    yield relation_occurrences([batch.words_at(at, LEMMA_KEY) for at in tokens], tokens, wording)


def _with_nouns(batch: Batch, query: Query) -> Iterator[Occurrences]:
    """Two nouns side by side or, where the language has that, a noun with the genitive that follows it."""
    syntax, grammar = Syntax.of(batch, query), query.language.noun_phrases
    if grammar and grammar.genitive_follows:
        firsts = sequence_starts(batch, syntax.is_noun, batch.where(has_class("DET")))
        nouns = syntax.noun_after(firsts)
        found = nouns >= 0
        if syntax.parse:
            found &= syntax.parse.heads.take(nouns) == firsts
        firsts, nouns = firsts[found], nouns[found]
        yield relation_occurrences(
            [batch.words_at(at, LEMMA_KEY) for at in (firsts, nouns)],
            [firsts, nouns],
            lambda rows: [
                batch.words_at(firsts.take(rows), as_head(query)),
                noun_phrases(syntax, nouns.take(rows)),
            ],
        )
        return
    firsts = sequence_starts(batch, syntax.is_noun, syntax.is_noun)
    if syntax.parse:  # not the *child milk* of *gave the child milk*
        heads = syntax.parse.heads
        firsts = firsts[
            (heads.take(firsts) > firsts) & syntax.is_noun.take(heads.take(firsts))
            | (heads.take(firsts + 1) == firsts)
        ]
    found_pairs = stretches(batch, firsts, 2, LEMMA_KEY)
    if not query.language.writing.spaces:
        yield found_pairs
        return
    words = (
        (as_head(query), form_for_quoting(query.language))
        if grammar and grammar.head == "first"
        else (form_for_quoting(query.language), as_head(query))
    )
    yield relation_occurrences(
        found_pairs.keys,
        [firsts, firsts + 1],
        lambda rows: [batch.words_at(firsts.take(rows) + slot, word) for slot, word in enumerate(words)],
    )


relation(
    "noun_preposition",
    "a noun with the preposition that it governs",
    _prepositions,
    77,
    (Group("Prepositions", "NOUN"), None),
    stop_slots=(0,),
    ranking=rankings.PREPOSITIONS,
    is_typical=rankings.GOVERNED,
)
relation(
    "noun_prep_noun",
    "a noun with its prepositional phrase",
    _with_phrases,
    90,
    (Group("Before a prepositional phrase", "NOUN"), None, Group("After a noun and a preposition", "NOUN")),
    lengths=(3,),
)
relation(
    "noun_noun",
    "a compound, or a noun with its genitive",
    _with_nouns,
    100,
    (Group("Before another noun", "NOUN"), Group("After another noun", "NOUN")),
    ranking=rankings.NOUN_PHRASES,
    evidence=rankings.FOR_NOUN_PHRASES,
    needs_grammar="noun_phrases",
)
