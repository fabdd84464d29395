"""Surface co-occurrence with a node word (Evert 2008)."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from collex.core.arrays import Ints, next_mark, previous_mark
from collex.core.errors import CollexError
from collex.core.keys import as_key
from collex.core.messages import Message
from collex.corpus.batch import FORM, LEMMA_KEY, Batch, has_class
from collex.corpus.lexicon import EMPTY
from collex.options import option
from collex.patterns import rankings
from collex.patterns.context import InContext
from collex.patterns.declaration import Group, Pattern, PatternOptions, Query, register_pattern
from collex.patterns.occurrences import Occurrences, Spellings

_DEFAULT_SPAN = (3, 3)


@dataclass(frozen=True)
class WindowOptions(PatternOptions):
    """The options of `window`."""

    word_option = "node"
    node: str | None = option(
        None, "For window: the word whose neighbours are counted.", metavar="WORD", label="Node word"
    )
    span: str | int | Iterable[int] | None = option(
        None, "For window: tokens on each side. Default: 3,3.", metavar="LEFT,RIGHT", label="Span"
    )

    def completed(self, corpus_name: Message, parsed: bool) -> Self:
        """With the node as a key, and the span as two numbers."""
        if not self.node or not self.node.strip():
            raise CollexError("{--pattern:window} needs a word.", "Name it with {--node}.")
        return replace(self, node=as_key(self.node), span=_span(self.span))

    def why_nothing_fits(self) -> Message:
        """The node is missing, or stands alone."""
        return Message(
            "No word stands near {node!r}. Check that it occurs, and give it as its lemma.", node=self.node
        )


def _span(given: str | int | Iterable[int] | None) -> tuple[int, int]:
    if given is None:
        return _DEFAULT_SPAN
    text = str(given) if isinstance(given, str | int) else ",".join(map(str, given))
    match = re.fullmatch(r"\s*(\d{1,9})\s*(?:[,;]\s*(\d{1,9})\s*)?", text)
    if not match or not int(match[1]) + int(match[2] or 0):
        raise CollexError(
            "{--span:{text!r}} is no span. Give the tokens to the left and right, such as 3,3 or 0,2.",
            text=text,
        )
    return int(match[1]), int(match[2] or match[1])


def _window(batch: Batch, query: Query) -> Iterator[Occurrences]:
    """Each token but the nodes occurs once: with the node if it is in a window, else with no word.

    The usual sums then give f2 as its frequency in the corpus, and N as the corpus less the nodes.
    """
    node, (left, right) = query.options.node, query.options.span
    is_node = batch.where(LEMMA_KEY.eq(pl.lit(node)))
    nodes, tokens = np.flatnonzero(is_node), np.flatnonzero(~is_node)
    before, after = previous_mark(nodes, tokens), next_mark(nodes, tokens, -1)
    sentence = batch.sentences.take(tokens)
    right_of = (before >= 0) & (tokens - before <= right) & (batch.sentences.take(before) == sentence)
    left_of = (after >= 0) & (after - tokens <= left) & (batch.sentences.take(after) == sentence)
    nearer_left = right_of & (~left_of | (tokens - before <= after - tokens))
    partner = np.where(nearer_left, before, np.where(left_of, after, tokens))
    inside = left_of | right_of
    node_key = batch.lexicon.ids(pl.Series([node]))[0]

    def spell(rows: Ints) -> Spellings:
        return Spellings.spaced(
            batch.words_at(partner.take(rows), FORM), batch.words_at(tokens.take(rows), FORM)
        )

    yield Occurrences(
        [np.where(inside, node_key, np.uint32(EMPTY)), batch.words_at(tokens, LEMMA_KEY)],
        np.minimum(partner, tokens),
        np.maximum(partner, tokens),
        spell,
        tokens=[partner, tokens],
        listed=inside & batch.where(~has_class("PUNCT")).take(tokens),
    )


register_pattern(
    Pattern(
        "window",
        "any word near a node word",
        InContext(_window),
        (2,),
        rankings.ANY_WORDS,
        rankings.FOR_ANY_WORDS,
        options=WindowOptions,
        needs_tags=False,
        stop_slots=(1,),
        profile_groups=(Group("Words nearby", None), None),
        place=210,
    )
)
