"""The registry of patterns."""

from __future__ import annotations

from collex.candidates.occurrences import NEIGHBOUR_CLASSES, Pattern
from collex.candidates.patterns import adjacent, noun_phrases, relations, triples, window
from collex.candidates.patterns.context import PHRASE_EVIDENCE, Finder, InContext
from collex.candidates.patterns.expression import Automaton

_SLOTS = ("wildcard_log_ratio",)
_NESTING = (*_SLOTS, "container_mean_f")
# Which of these a pattern gives decides which formula of `combined` ranks it.
_ANY = (NEIGHBOUR_CLASSES, "first_word_f")
_RELATION = (*_ANY, "first_word_types", "last_word_types")
_PHRASE = (*_RELATION, *PHRASE_EVIDENCE)
_TRIPLE = (
    "commonest_supplement_f",
    "beside_verb_f",
    "last_in_clause_f",
    "bare_f",
    "unmodified_f",
    "second_word_f",
    "last_word_types",
)


def _relation(summary: str, find: Finder, length: int = 2, stop_slots: tuple[int, ...] = (0, -1)) -> Pattern:
    return Pattern(
        summary, InContext(find), (length,), uses_parse=True, evidence=_RELATION, stop_slots=stop_slots
    )


PATTERNS = {
    "terms": Pattern(
        "any stretch of a noun phrase that ends in a noun",
        InContext(noun_phrases.terms),
        (1, 2, 3, 4),
        any_length=True,
        evidence=(*_NESTING, *_PHRASE),
    ),
    "chunks": Pattern(
        "a whole noun phrase",
        InContext(noun_phrases.chunks),
        (2, 3, 4),
        any_length=True,
        evidence=(*_NESTING, *_PHRASE),
    ),
    "adjn": Pattern(
        "an adjective directly before a common noun",
        InContext(adjacent.adjective_noun),
        (2,),
        evidence=(*_SLOTS, *_PHRASE),
    ),
    "pnv": Pattern(
        "a preposition and its noun, with a main verb",
        triples.triples,
        (3,),
        evidence=_TRIPLE,
        stop_slots=(1, 2),
        supplement_piece=triples.SUPPLEMENT_PIECE,
    ),
    "ngrams": Pattern(
        "any adjacent words",
        InContext(adjacent.ngrams),
        (2,),
        any_length=True,
        needs_tags=False,
        evidence=(*_NESTING, *_ANY),
    ),
    "window": Pattern(
        "any word near --node",
        InContext(window.window),
        (2,),
        needs_tags=False,
        evidence=_ANY,
        stop_slots=(1,),
    ),
    "verb_object": _relation("a verb and its object", relations.verb_object),
    "subject_verb": _relation("a subject and its verb", relations.subject_verb),
    "adverb_adjective": _relation("an adverb and its adjective", relations.adverb_adjective),
    "verb_particle": _relation("a verb and its particle", relations.verb_particle, stop_slots=(0,)),
    "noun_noun": Pattern(
        "a compound, or a noun and its genitive",
        InContext(relations.noun_noun),
        (2,),
        uses_parse=True,
        evidence=_PHRASE,
    ),
    "noun_prep_noun": _relation(
        "a noun and its prepositional phrase", relations.noun_phrase_with_preposition, 3
    ),
}


def own_pattern(name: str, automaton: Automaton) -> Pattern:
    evidence = (*_NESTING, *(_PHRASE if _finds_noun_phrases(automaton) else _RELATION))
    return Pattern(
        name,
        InContext(automaton),
        automaton.lengths(),
        any_length=True,
        needs_tags=automaton.needs_tags,
        evidence=evidence,
    )


def _finds_noun_phrases(automaton: Automaton) -> bool:
    at_edge = automaton.first | automaton.last
    edges = {atom for number, atom in enumerate(automaton.atoms) if at_edge >> number & 1}
    of_words = dict(automaton.classes_of_words)
    classes = {value if kind == "class" else of_words.get(value) for kind, value in edges}
    return classes <= {"ADJ", "NOUN", "PROPN"}
