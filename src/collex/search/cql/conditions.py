"""What stands between the brackets of one token."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
import polars as pl

from collex.core.arrays import Mask
from collex.corpus.batch import FORM, FORM_KEY, LEMMA, LEMMA_KEY, SURFACE_KEY, Batch, lowered
from collex.corpus.word_types import GIVEN_UPOS
from collex.languages import Language
from collex.search.sieves import TokenTest

ATTRIBUTES = ("word", "lemma", "tag", "upos", "deprel")
# A fused token such as *zur* is a word too, beside the *zu* and *der* that it is counted as.
_SPELLINGS = {"word": (FORM, pl.col("surface").replace("", None)), "lemma": (LEMMA,)}
_KEYS = {"word": (FORM_KEY, SURFACE_KEY), "lemma": (LEMMA_KEY,)}
PLAIN_WORDS = re.compile(r"[\w'-]+(?:\|[\w'-]+)*")  # an expression that only lists words


class TokenCondition(Protocol):
    """A condition on a token."""

    def mask(self, batch: Batch) -> Mask:
        """The tokens that meet it."""

    def tests(self) -> list[TokenTest]:
        """Tests of their spelling that all such tokens pass. There may be none."""


@dataclass(frozen=True)
class AttributeMatch:
    """An attribute whose whole value fits a regular expression."""

    attribute: str
    expression: str
    ignores_case: bool
    language: Language

    def _fits(self, text: pl.Expr) -> pl.Expr:
        if not self.ignores_case and PLAIN_WORDS.fullmatch(self.expression):
            return text.is_in(self.expression.split("|"))
        return text.str.contains(f"(?{'i' * self.ignores_case}s)^(?:{self.expression})$")

    def _test(self) -> TokenTest:
        if self.attribute not in _SPELLINGS:
            value = GIVEN_UPOS if self.attribute == "upos" else pl.col(self.attribute)
            return TokenTest(self._fits(value.fill_null("")))
        fits = pl.any_horizontal(map(self._fits, _SPELLINGS[self.attribute]))
        if not PLAIN_WORDS.fullmatch(self.expression):
            return TokenTest(fits)
        words = pl.lit(pl.Series(self.expression.split("|")))
        keys = pl.select(lowered(words, self.language)).to_series().to_list()
        if self.ignores_case:  # by the language's own lower case
            return TokenTest(pl.any_horizontal(key.is_in(keys) for key in _KEYS[self.attribute]), keys)
        return TokenTest(fits, [*keys, *self.expression.lower().split("|")])

    def mask(self, batch: Batch) -> Mask:
        """The tokens that meet it."""
        if self.attribute != "deprel":
            return batch.where(self._test().condition)
        assert batch.parse is not None
        fitting = pl.select(self._fits(pl.lit(batch.parse.labels).fill_null(""))).to_series()
        return fitting.to_numpy().take(batch.parse.relations)

    def tests(self) -> list[TokenTest]:
        """Itself, if it is about the spelling."""
        return [self._test()] if self.attribute in _SPELLINGS else []


@dataclass(frozen=True)
class Not:
    """The opposite of a condition."""

    condition: TokenCondition

    def mask(self, batch: Batch) -> Mask:
        """The tokens that meet it."""
        return ~self.condition.mask(batch)

    def tests(self) -> list[TokenTest]:
        """None, since most words would pass."""
        return []


@dataclass(frozen=True)
class AllOf:
    """Conditions that must all be met. Any token meets none at all."""

    conditions: Sequence[TokenCondition]

    def mask(self, batch: Batch) -> Mask:
        """The tokens that meet it."""
        mask = np.ones(len(batch), dtype=bool)
        for condition in self.conditions:
            mask &= condition.mask(batch)
        return mask

    def tests(self) -> list[TokenTest]:
        """Those of all its conditions."""
        return [test for condition in self.conditions for test in condition.tests()]


@dataclass(frozen=True)
class AnyOf:
    """Conditions of which one must be met."""

    conditions: Sequence[TokenCondition]

    def mask(self, batch: Batch) -> Mask:
        """The tokens that meet it."""
        mask = np.zeros(len(batch), dtype=bool)
        for condition in self.conditions:
            mask |= condition.mask(batch)
        return mask

    def tests(self) -> list[TokenTest]:
        """One that joins a test of each condition, if each has one."""
        of_each = [condition.tests() for condition in self.conditions]
        if not all(of_each):
            return []
        tests = [own[0] for own in of_each]
        words = [word for test in tests for word in test.words or ()]
        has_words = all(test.words is not None for test in tests)
        return [TokenTest(pl.any_horizontal(test.condition for test in tests), words if has_words else None)]


def with_word_lists(alternatives: Sequence[TokenCondition]) -> list[TokenCondition]:
    """The same alternatives, with the plain words of each attribute in one comparison."""
    others: list[TokenCondition] = []
    words: dict[AttributeMatch, list[str]] = {}
    for each in alternatives:
        if isinstance(each, AttributeMatch) and PLAIN_WORDS.fullmatch(each.expression):
            words.setdefault(replace(each, expression=""), []).append(each.expression)
        else:
            others.append(each)
    return [*(replace(each, expression="|".join(own)) for each, own in words.items()), *others]
