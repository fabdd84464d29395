"""Whole sentences as columns. Strings stand in `types`, rarely twice; a token is a row number there."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
import polars as pl
from numpy.typing import NDArray

from collex.arrays import Ints, Mask, factorize, marked, ranges
from collex.corpus.lexicon import ABSENT, Lexicon, WordIds

# `surface` is null but for the words of a fused token: "zur" on *zu*, "" on *der*.
TYPE_COLUMNS = ("form", "lemma", "upos", "tag", "role", "surface")

Value = TypeVar("Value")
_FEW_TYPES = 0.02

FORM = pl.col("form")
LEMMA = pl.col("lemma")
FORM_KEY = pl.col("form").str.to_lowercase()
LEMMA_KEY = pl.col("lemma").str.to_lowercase()


def has_class(*classes: str) -> pl.Expr:
    return pl.col("upos").is_in(classes)


def has_role(*roles: str) -> pl.Expr:
    return pl.col("role").is_in(roles)


@dataclass(frozen=True)
class Parse:
    heads: Ints  # the position of each token's head; a root is its own
    relations: Ints  # rows of `labels`
    labels: pl.Series

    def has(self, *labels: str, subtypes: bool = True) -> Mask:
        """The tokens that depend on their head by one of these relations: "obl" takes in "obl:arg"."""
        numbers, names = self._distinct_labels
        fits = [name in labels or (subtypes and name.partition(":")[0] in labels) for name in names]
        return np.isin(numbers, np.flatnonzero(fits).astype(numbers.dtype), kind="sort")

    @cached_property
    def _distinct_labels(self) -> tuple[Ints, list[str]]:
        rows, distinct = factorize(self.labels.fill_null("").to_frame())
        numbers = rows.astype(np.min_scalar_type(len(distinct))).take(self.relations)
        return numbers, distinct.to_series().str.to_lowercase().to_list()


@dataclass(frozen=True)
class Flaws:
    """What could not be read as it stands."""

    unknown_tags: Mapping[str, int] = field(default_factory=dict)
    skipped_lines: int = 0
    skipped_tokens: int = 0
    unparsed_tokens: int = 0  # in a file whose first sentences are parsed

    def __add__(self, other: Flaws) -> Flaws:
        return Flaws(
            dict(Counter(self.unknown_tags) + Counter(other.unknown_tags)),
            self.skipped_lines + other.skipped_lines,
            self.skipped_tokens + other.skipped_tokens,
            self.unparsed_tokens + other.unparsed_tokens,
        )


@dataclass(frozen=True)
class Batch:
    types: pl.DataFrame
    tokens: Ints
    sentence_starts: Ints
    # Where each document that opens in this batch does so. Tokens before the first continue an earlier one.
    document_starts: Ints
    document_names: list[str]
    glued: Mask | None = None  # no space after this token
    parse: Parse | None = None
    flaws: Flaws = field(default_factory=Flaws)

    def __len__(self) -> int:
        return len(self.tokens)

    def of_types(self, value: pl.Expr) -> NDArray[Any]:
        return self.types.with_columns(value=value)["value"].to_numpy()

    @cached_property
    def _kept(self) -> dict[Hashable, Any]:
        return {}

    def kept(self, name: Hashable, compute: Callable[[], Value]) -> Value:
        """A value that is computed once, however many patterns need it."""
        if name not in self._kept:
            self._kept[name] = compute()
        return cast(Value, self._kept[name])

    def where(self, condition: pl.Expr) -> Mask:
        """The tokens whose type meets a condition."""

        def mask() -> Mask:
            meets = self.of_types(condition.fill_null(False))
            return np.full(len(self), meets.any()) if meets.any() == meets.all() else meets.take(self.tokens)

        return self.kept(("where", condition.meta.serialize(format="json")), mask).copy()

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon()

    def type_words(self, word: pl.Expr) -> WordIds:
        """For each type, the id in `lexicon` of a string made from it."""
        return self.words_of(np.arange(len(self.types)), word)

    def words_of(self, types: Ints, word: pl.Expr) -> WordIds:
        """As `type_words`, for these types. Most patterns need few, so only those are looked up."""
        name = word.meta.serialize(format="json")
        ids = self.kept(("words", name), lambda: np.full(len(self.types), ABSENT))
        found = ids.take(types)
        if found.max(initial=0) != ABSENT:
            return found
        new = marked(types, len(ids)) & (ids == ABSENT)
        # After a second large request more are likely, and each has a fixed cost.
        if ids.min() != ABSENT and new.mean() > _FEW_TYPES:
            new = ids == ABSENT
        needed = self.types[list({"form", *word.meta.root_names()})].filter(new)
        ids[new] = self.lexicon.ids(needed.with_columns(word=word)["word"])
        return ids.take(types)

    def words_at(self, positions: Ints, word: pl.Expr) -> WordIds:
        return self.words_of(self.tokens.take(positions), word)

    @cached_property
    def opens_sentence(self) -> Mask:
        return marked(self.sentence_starts, len(self))

    @cached_property
    def sentence_sizes(self) -> Ints:
        return np.diff(self.sentence_starts, append=len(self))

    @cached_property
    def sentences(self) -> Ints:
        """The number of each token's sentence."""
        return np.repeat(np.arange(len(self.sentence_starts), dtype=np.int32), self.sentence_sizes)

    def sentences_at(self, positions: Ints) -> Ints:
        """As `sentences`, for a few tokens."""
        return np.searchsorted(self.sentence_starts, positions, side="right") - 1

    @cached_property
    def document_sizes(self) -> Ints:
        """Tokens by document: first the one that is continued, then those that open here."""
        return np.diff(self.document_starts, prepend=0, append=len(self))

    @cached_property
    def documents(self) -> Ints:
        """Each token's document, as an index into `document_sizes`."""
        return np.repeat(np.arange(len(self.document_sizes), dtype=np.uint32), self.document_sizes)

    def with_sentences(self, keep: Mask) -> Batch:
        """Only the sentences that the mask marks."""
        starts = self.sentence_starts[keep]
        _, kept = ranges(starts, self.sentence_sizes[keep])
        parse = self.parse and Parse(
            self.parse.heads[kept] - kept + np.arange(len(kept)),
            self.parse.relations[kept],
            self.parse.labels,
        )
        return replace(
            self,
            tokens=self.tokens[kept],
            sentence_starts=np.searchsorted(kept, starts),
            document_starts=np.searchsorted(kept, self.document_starts),
            glued=None if self.glued is None else self.glued[kept],
            parse=parse,
        )


def parse_from(batch: Batch, heads: Ints, relations: Ints, labels: pl.Series) -> Parse:
    """The parse from heads that count from 1 in each sentence. A head outside it attaches nothing."""
    sizes = batch.sentence_sizes
    inside = (heads > 0) & (heads <= np.repeat(sizes, sizes))
    positions = np.repeat(batch.sentence_starts - 1, sizes) + heads
    return Parse(np.where(inside, positions, np.arange(len(batch))), relations, labels)


def concatenated(batches: Sequence[Batch]) -> Batch:
    """One batch from several, so that many small files cost no more to search than one large one."""
    if len(batches) == 1:
        return batches[0]

    def stacked(arrays: Sequence[Ints], sizes: Sequence[int]) -> Ints:
        offsets = np.cumsum([0, *sizes[:-1]])
        return np.concatenate([array + offset for array, offset in zip(arrays, offsets, strict=True)])

    sizes = [len(batch) for batch in batches]
    parses = [batch.parse for batch in batches if batch.parse]
    parse = None
    if len(parses) == len(batches):
        parse = Parse(
            stacked([each.heads for each in parses], sizes),
            stacked([each.relations for each in parses], [len(each.labels) for each in parses]),
            pl.concat([each.labels for each in parses]),
        )
    return Batch(
        pl.concat([batch.types for batch in batches], rechunk=True),
        stacked([batch.tokens for batch in batches], [len(batch.types) for batch in batches]),
        stacked([batch.sentence_starts for batch in batches], sizes),
        stacked([batch.document_starts for batch in batches], sizes),
        [name for batch in batches for name in batch.document_names],
        np.concatenate([np.zeros(len(each), bool) if each.glued is None else each.glued for each in batches]),
        parse,
        sum((batch.flaws for batch in batches), Flaws()),
    )
