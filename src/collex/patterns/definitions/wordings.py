"""A language's wordings of definitions as regular expressions over `SentenceLine.line`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import regex

from collex.languages import Language
from collex.patterns.definitions.sentences import Cues, SentenceLine

ANY, SET_OFF, QUOTED = "X", "X!", '"X"'  # the term in a wording
_EXPLANATION, _GAP, _PHRASE, _CLAUSE_START = "…", "*", "+", "^"
_QUOTES = ('"', "'", "“", "”", "„", "‘", "«", "»", "‹", "›", "``", "''")
_QUOTE = f"(?>' ' |{' |'.join(_QUOTES)} )"
_QUOTED_WORDS = r"(?P<quoted>(?:(?![\"“”„«»;:?!] )[^ ]+ ){1,8}?)(?:[,.] )?"
_WORDS = r"(?:(?![\"“”„«»;:?!,.()/–—-] |(?<!s )' )[^ ]+ ){1,7}?"
_ASIDE = r"\( [^()]*\) "
_FEWEST_WORDS, _MOST_WORDS = 4, 50  # of the explanation in a description


class Site(NamedTuple):
    """A place where a wording fits. All numbers are positions of tokens."""

    sentence: SentenceLine
    terms: list[tuple[int, int]]  # the start and stop of each, as a text may define synonyms at once
    is_quoted: bool
    start: int  # of the words that fit
    stop: int


def any_of(words: Iterable[str]) -> str:
    """A regular expression for any of these words, in which _ is a space, and the space after it."""
    spelled = (regex.escape(word).replace("_", " ").replace("'", "' ?") for word in words)
    return "(?:" + ("|".join(word.removesuffix(" ?") + " " for word in spelled) or "(?!)") + ")"


def cue_among(words: Iterable[str]) -> set[str]:
    """Tokens of which a text with one of these words has one, however it was split at apostrophes."""
    longest = [max(word.lower().split("_"), key=len) for word in words]
    return {*longest, *(word.rpartition("'")[2] for word in longest)} - {""}


@dataclass(frozen=True)
class DefiningWording:
    """A line of `Definitions`, which says what its signs mean."""

    text: str
    language: Language
    is_whole_sentence: bool = False
    is_in_list: bool = False  # where its place may set a term off, as quotes do

    @cached_property
    def term(self) -> str:
        """How the term must be written: `ANY`, `SET_OFF` or `QUOTED`."""
        return next(word for word in self.text.split() if word in (ANY, SET_OFF, QUOTED))

    @cached_property
    def cues(self) -> Cues:
        """The words that a sentence needs, to fit."""
        signs = (ANY, SET_OFF, QUOTED, _EXPLANATION, _GAP, _PHRASE, _CLAUSE_START)
        places = [word.split("/") for word in self.text.split() if word not in signs and word[-1] != "?"]
        return [*map(cue_among, places), *[_QUOTES] * (self.term == QUOTED)]

    def _expression_for(self, word: str) -> str:
        traits = self.language.definitions
        if word == self.term:
            article = any_of((*traits.indefinite_articles, *traits.definite_articles))
            quoted = f"{_QUOTE}(?-i:{article})?{_QUOTED_WORDS}{_QUOTE}"  # *"the Site"*, but *"The Hague"*
            joint = f"(?:[,/] )?{any_of(self.language.writing.conjunctions)}?{article}?"
            plain = f"(?P<plain>{_WORDS})(?:/ (?P<plain>{_WORDS}))*"
            plain += "(?!)" if word == QUOTED and not self.is_in_list else ""
            return f"(?P<article>{article})?(?:{quoted}|{plain})(?:{joint}{quoted})*(?:{_ASIDE})?"
        if word == _EXPLANATION:
            return rf"(?P<explanation>(?:[^ ]+ ){{{_FEWEST_WORDS},{_MOST_WORDS}}}?)"
        if word == _PHRASE:
            return r"(?:[^ ,]+ ){1,2}"
        if word == _CLAUSE_START:
            return r"(?:\G|(?<=[,;:] ))"
        if word == _GAP:
            return r"(?:[^ :]+ ){0,12}?"
        return any_of(word.removesuffix("?").split("/")) + "?" * word.endswith("?")

    @cached_property
    def _expression(self) -> regex.Pattern[str]:
        words = self.text.split()
        inner = "".join(map(self._expression_for, words))
        if self.is_whole_sentence:
            return regex.compile(rf"(?i)\G{inner}\. $")
        # Only quotes show where a term begins, if it opens the wording and not the sentence.
        start = rf"(?:\G|(?<![^ ])(?={_QUOTE}))" if words[0] == self.term else "(?<![^ ])"
        return regex.compile(f"(?i){start}{inner}")

    def matches(self, sentence: SentenceLine) -> Iterator[regex.Match[str]]:
        """Where it fits in a sentence."""
        matches: Iterator[regex.Match[str]] = self._expression.finditer(sentence.line, len(sentence.marker))
        return matches


def site_of(match: regex.Match[str], sentence: SentenceLine) -> Site:
    """What a wording's match says, in tokens."""
    spans = sorted(match.spans("plain") + match.spans("quoted"))
    terms = [(sentence.position(start), sentence.position(stop)) for start, stop in spans]
    start, stop = map(sentence.position, match.span())
    return Site(sentence, terms, not match["plain"], start, stop)


@cache
def wordings_in(
    lines: str, language: Language, *, is_whole_sentence: bool = False, is_in_list: bool = False
) -> list[DefiningWording]:
    """The wordings of a field of `Definitions`."""
    return [
        DefiningWording(line, language, is_whole_sentence, is_in_list) for line in lines.strip().splitlines()
    ]
