"""From the options that a user gives to a query."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from collex import limits
from collex.candidates.occurrences import Pattern, Query
from collex.candidates.patterns import PATTERNS, own_pattern, triples
from collex.candidates.patterns.expression import parse_expression
from collex.corpus import Corpus
from collex.errors import CollexError, unknown_name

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
    if not automaton.lengths():
        raise _too_long()
    return name, own_pattern(name, automaton)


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
