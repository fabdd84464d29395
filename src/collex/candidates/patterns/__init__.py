"""The registry of patterns, and the options that make a query of one."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from collex import limits
from collex.candidates.occurrences import NEIGHBOUR_CLASSES, Pattern, Query
from collex.candidates.patterns import adjacent, noun_phrases, relations, triples, window
from collex.candidates.patterns.context import PHRASE_EVIDENCE, Finder, InContext
from collex.candidates.patterns.expression import Automaton, parse_expression
from collex.corpus import Corpus
from collex.errors import CollexError, unknown_name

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
DEFAULT_PATTERN = "terms"
_DEFAULT_SPAN = (3, 3)


@dataclass(frozen=True)
class Choice:
    """What a user asks for. `query` checks it and fills in the rest."""

    pattern: str | None = None
    length: int | str | Iterable[int] | None = None
    pairing: str | None = None
    node: str | None = None
    span: str | int | Iterable[int] | None = None

    def query(self, corpus: Corpus) -> Query:
        name = self.pattern or ("window" if self.node else DEFAULT_PATTERN)
        name, pattern = _named(name.strip())
        if pattern.needs_tags:
            corpus.require_tags(f"the pattern {name}")
        for option, value, owner in (
            ("pairing", self.pairing, "pnv"),
            ("node", self.node, "window"),
            ("span", self.span, "window"),
        ):
            if value is not None and name != owner:
                raise CollexError(
                    f"--{option} belongs to --pattern {owner}. Leave it out, or choose that pattern."
                )
        lengths = _lengths(self.length, name, pattern)
        if name == "pnv":
            pairing = _pairing(self.pairing, corpus)
            return Query(name, pattern, lengths, corpus.lang, pairing == "dependency", pairing)
        if name == "window":
            if not self.node or not self.node.strip():
                raise CollexError("--pattern window needs a word. Name it with --node.")
            return Query(name, pattern, lengths, corpus.lang, node=as_key(self.node), span=_span(self.span))
        return Query(name, pattern, lengths, corpus.lang, pattern.uses_parse and corpus.parsed)


def as_key(text: str) -> str:
    # Without a UTF-8 locale, Python hands on the bytes of an argument as surrogates.
    text = text.encode(errors="surrogateescape").decode(errors="replace")
    return " ".join(unicodedata.normalize("NFC", text).lower().split())


def _named(name: str) -> tuple[str, Pattern]:
    built_in = name.lower().replace("-", "_")
    if built_in in PATTERNS:
        return built_in, PATTERNS[built_in]
    automaton = parse_expression(name, list(PATTERNS))
    if automaton.shortest() > limits.MAX_CANDIDATE_WORDS:
        raise _too_long()
    lengths = tuple(range(automaton.shortest(), limits.MAX_CANDIDATE_WORDS + 1))
    evidence = (*_NESTING, *(_PHRASE if _finds_noun_phrases(automaton) else _RELATION))
    return name, Pattern(
        name,
        InContext(automaton),
        lengths,
        any_length=True,
        needs_tags=automaton.needs_tags,
        evidence=evidence,
    )


def _finds_noun_phrases(automaton: Automaton) -> bool:
    at_edge = automaton.first | automaton.last
    edges = {atom for number, atom in enumerate(automaton.atoms) if at_edge >> number & 1}
    return edges <= {("class", each) for each in ("ADJ", "NOUN", "PROPN")}


def _too_long() -> CollexError:
    return CollexError(
        f"A candidate has 1 to {limits.MAX_CANDIDATE_WORDS} words at most. Ask for a length in that range."
    )


def _lengths(given: int | str | Iterable[int] | None, name: str, pattern: Pattern) -> tuple[int, ...]:
    if given is None:
        return pattern.lengths
    if isinstance(given, str):
        match = re.fullmatch(r"\s*(\d{1,9})\s*(?:[-–]\s*(\d{1,9})\s*)?", given)
        if not match or int(match[1]) > int(match[2] or match[1]):
            raise CollexError(f"--length {given!r} is no length. Give a number or a range, such as 3 or 2-4.")
        if int(match[2] or match[1]) > limits.MAX_CANDIDATE_WORDS:
            raise _too_long()
        given = range(int(match[1]), int(match[2] or match[1]) + 1)
    lengths = (given,) if isinstance(given, int) else tuple(sorted(set(given)))
    if not lengths or lengths[0] < 1 or lengths[-1] > limits.MAX_CANDIDATE_WORDS:
        raise _too_long()
    if not pattern.any_length and lengths != pattern.lengths:
        raise CollexError(f"The pattern {name} always has {pattern.lengths[0]} words. Leave out --length.")
    return lengths


def _pairing(given: str | None, corpus: Corpus) -> str:
    pairing = given.lower() if given else "dependency" if corpus.parsed else "clause"
    if pairing not in triples.PAIRINGS:
        raise unknown_name("pairing", pairing, triples.PAIRINGS)
    if pairing == "dependency" and not corpus.parsed:
        raise CollexError(
            f"{corpus.name} has no parse. Use --pairing clause, or parse raw text with --model."
        )
    return pairing


def _span(given: str | int | Iterable[int] | None) -> tuple[int, int]:
    if given is None:
        return _DEFAULT_SPAN
    text = str(given) if isinstance(given, str | int) else ",".join(map(str, given))
    match = re.fullmatch(r"\s*(\d{1,9})\s*(?:[,;]\s*(\d{1,9})\s*)?", text)
    if not match or not int(match[1]) + int(match[2] or 0):
        raise CollexError(
            f"--span {text!r} is no span. Give the tokens to the left and right, such as 3,3 or 0,2."
        )
    return int(match[1]), int(match[2] or match[1])
