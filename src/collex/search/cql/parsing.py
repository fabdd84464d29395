"""From the text of a query to its automaton."""

from __future__ import annotations

import re
import unicodedata
from functools import reduce

import polars as pl

from collex.core import limits
from collex.core.errors import CollexError
from collex.core.messages import Message
from collex.languages import Language
from collex.patterns.automaton import Builder, Subexpression
from collex.search.cql.conditions import (
    ATTRIBUTES,
    PLAIN_WORDS,
    AllOf,
    AnyOf,
    AttributeMatch,
    Not,
    TokenCondition,
    with_word_lists,
)
from collex.search.cql.query import Cql

# Word processors and some keyboards make the straight quotes curly.
_STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[“„][^“”]*[“”]"""
_TOKEN = re.compile(rf"""{_STRING}|\{{[^{{}}]*\}}|%\w*|!?==?|::|\w+|\S""")
_COUNTS = re.compile(r"\{ *(\d{0,9}) *(,?) *(\d{0,9}) *\}")
_REPETITIONS = {"?": (0, 1), "*": (0, None), "+": (1, None)}
_MOST_CONDITIONS = 1_000  # each takes a pass over the tokens
_OTHER_NAMES = {"pos": "tag"}
_UNSUPPORTED: dict[str, Message | str] = {
    "within": Message(
        "`within` is not supported. Matches lie within a sentence, and {--where} chooses documents"
    ),
    "containing": "`containing` is not supported",
    "meet": "`meet` is not supported",
    "union": "`union` is not supported",
    "MU": "`MU` queries are not supported",
    "<": "structures such as <s> are not supported",
    ":": "labels such as a:[] are not supported",
    "::": "global conditions are not supported",
    "@": "the target mark @ is not supported",
    "~": "the thesaurus operator ~ is not supported",
    "==": "== is not supported: write = and add %l",
    "!==": "!== is not supported: write != and add %l",
}


def is_cql(text: str) -> bool:
    """Whether a query starts with a token: in brackets, or as one quoted word that no plain word follows."""
    return bool(
        re.match(
            r"""(?:[\s(]*\(\s*(?:meet|union)\s)?[\s(]*(?:\[|"[^"\s]+"\s*(?:$|[\["%(){?*+|])|"[^"]+".*\[)""",
            text,
        )
    )


class _QueryParser:
    def __init__(self, text: str, language: Language) -> None:
        self._text, self._language = text, language
        self._tokens = [(match.start(), match[0]) for match in _TOKEN.finditer(text)] + [(len(text), "")]
        self._at = 0
        self._builder = Builder[TokenCondition]()
        self._attributes: set[str] = set()
        self._conditions = 0

    def query(self) -> Cql:
        if sum(token in ("(", "!") for _, token in self._tokens) > limits.MAX_PATTERN_WORDS:
            raise CollexError(
                "The query has over {limit} of ( and !. Simplify it.", limit=limits.MAX_PATTERN_WORDS
            )
        for at, (_, token) in enumerate(self._tokens):
            if token in _UNSUPPORTED:
                self._at = at
                raise self._error(_UNSUPPORTED[token])
        whole = self._alternatives()
        self._skip(";")
        if self._next:
            raise self._error("this closes no bracket")
        if whole.optional:
            raise CollexError("Every token of the query may be left out. Make one of them necessary.")
        return Cql(self._text, self._builder.atoms, self._builder.follows, whole, frozenset(self._attributes))

    @property
    def _next(self) -> str:
        return self._tokens[self._at][1]

    def _skip(self, token: str) -> bool:
        is_there = self._next == token
        self._at += is_there
        return is_there

    def _expect(self, token: str) -> None:
        if not self._skip(token):
            raise self._error(f"{token} should stand here")

    def _error(self, fault: Message | str) -> CollexError:
        column, token = self._tokens[self._at]
        pointer = " " * column + "^" * max(len(token), 1)
        return CollexError(
            "In the query, {fault}.\n  {text}\n  {pointer}", fault=fault, text=self._text, pointer=pointer
        )

    def _alternatives(self) -> Subexpression:
        part = self._sequence()
        while self._skip("|"):
            part = part.or_else(self._sequence())
        return part

    def _sequence(self) -> Subexpression:
        part = self._repeated()
        while self._next not in ("", "|", ")", ";"):
            part = self._builder.sequence(part, self._repeated())
        return part

    def _repeated(self) -> Subexpression:
        start = self._at
        copies = [self._single()]
        least, most = self._repetition()
        end = self._at
        while len(copies) < (most or least):  # each copy needs atoms of its own, so it is read again
            self._at = start
            copies.append(self._single())
        self._at = end
        if most is None:
            copies[-1] = self._builder.repeated(copies[-1])
        return reduce(
            self._builder.sequence, [*copies[:least], *(part.or_nothing() for part in copies[least:])]
        )

    def _repetition(self) -> tuple[int, int | None]:
        """The least and the most number of times. None is no limit."""
        if self._next in _REPETITIONS:
            least, most = _REPETITIONS[self._next]
        elif not self._next.startswith("{"):
            return 1, 1
        elif (counts := _COUNTS.fullmatch(self._next)) and (counts[1] or counts[3]):
            least = int(counts[1] or 0)
            most = int(counts[3]) if counts[3] else None if counts[2] else least
            if most is not None and most < max(least, 1):
                raise self._error("the greater number comes second, and is at least 1")
        else:
            raise self._error("a repetition is written {2}, {1,3} or {2,}")
        self._at += 1
        return least, most

    def _single(self) -> Subexpression:
        if self._skip("("):
            part = self._alternatives()
            self._expect(")")
            return part
        if len(self._builder.atoms) == limits.MAX_PATTERN_WORDS:
            raise CollexError(
                "With its repetitions written out, the query has over {limit} tokens. Repeat less often, or "
                "with * or +.",
                limit=limits.MAX_PATTERN_WORDS,
            )
        if self._skip("["):
            condition = AllOf([]) if self._next == "]" else self._any_of()
            self._expect("]")
        elif self._next == "&":
            raise self._error("global conditions are not supported")
        else:
            condition = self._comparison("word", 'a token such as [lemma="go"] or "went"')
        return self._builder.single(condition)

    def _any_of(self) -> TokenCondition:
        conditions = [self._all_of()]
        while self._skip("|"):
            conditions.append(self._all_of())
        conditions = with_word_lists(conditions)
        return AnyOf(conditions) if len(conditions) > 1 else conditions[0]

    def _all_of(self) -> TokenCondition:
        conditions = [self._condition()]
        while self._skip("&"):
            conditions.append(self._condition())
        return AllOf(conditions) if len(conditions) > 1 else conditions[0]

    def _condition(self) -> TokenCondition:
        if self._skip("!"):
            return Not(self._condition())
        if self._skip("("):
            condition = self._any_of()
            self._expect(")")
            return condition
        attribute = _OTHER_NAMES.get(self._next, self._next)
        if attribute not in ATTRIBUTES:
            fault = (
                f"the attribute {attribute} is not supported"
                if attribute.isidentifier()
                else "an attribute is missing"
            )
            raise self._error(f"{fault}. Choose from: {', '.join(ATTRIBUTES)}")
        self._at += 1
        if not (is_negated := self._skip("!=")):
            self._expect("=")
        comparison = self._comparison(attribute, 'a value in "quotes"')
        return Not(comparison) if is_negated else comparison

    def _comparison(self, attribute: str, expected: str) -> AttributeMatch:
        if not re.fullmatch(_STRING, self._next):
            raise self._error(f"{expected} should stand here")
        expression, following = self._next[1:-1], self._tokens[self._at + 1][1]
        flags = following[1:] if following.startswith("%") else ""
        if "l" in flags:
            expression = pl.escape_regex(re.sub(r"""\\(["'])""", r"\1", expression))
        if not PLAIN_WORDS.fullmatch(expression):
            self._check_expression(expression)
        before = [token for _, token in self._tokens[max(self._at - 3, 0) : self._at]]
        continues_list = before == ["|", attribute, "="] and PLAIN_WORDS.fullmatch(expression)
        self._conditions += not continues_list
        if self._conditions > _MOST_CONDITIONS:
            raise CollexError(
                "With its repetitions written out, the query has over {limit:,} conditions.",
                'List alternatives in one value, as in [lemma="go|come"].',
                limit=_MOST_CONDITIONS,
            )
        self._at += 1
        if unknown := sorted(set(flags) - set("cl")):
            raise self._error(f"the flag %{unknown[0]} is not supported. There are %c and %l")
        self._at += bool(flags)
        self._attributes.add(attribute)
        return AttributeMatch(attribute, expression, "c" in flags, self._language)

    def _check_expression(self, expression: str) -> None:
        try:
            pl.select(
                pl.lit("").str.contains(each).alias(each) for each in (expression, f"^(?:{expression})$")
            )
        except pl.exceptions.PolarsError as error:
            cause = str(error).partition("\nerror: ")[2].partition("\n")[0] or "it is too large"
            raise self._error(
                f"this is no regular expression ({cause}). %l after it takes it literally"
            ) from None


def parse_cql(text: str, language: Language) -> Cql:
    """Read a query. Raises `CollexError`, which points at what is wrong or not supported."""
    return _QueryParser(unicodedata.normalize("NFC", text.strip()), language).query()
