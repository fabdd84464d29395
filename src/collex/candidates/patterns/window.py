"""Surface co-occurrence with a node word (Evert 2008)."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import polars as pl

from collex.arrays import Ints, following, preceding
from collex.candidates.occurrences import Occurrences, Query, Spellings
from collex.corpus.batch import FORM, LEMMA_KEY, Batch, has_class
from collex.corpus.lexicon import EMPTY


def window(batch: Batch, query: Query) -> Iterator[Occurrences]:
    """Each token but the nodes occurs once: with the node if it is in a window, else with no word.

    The usual sums then give f2 as its frequency in the corpus, and N as the corpus less the nodes.
    """
    assert query.node is not None and query.span is not None
    left, right = query.span
    is_node = batch.where(LEMMA_KEY.eq(pl.lit(query.node)))
    nodes, tokens = np.flatnonzero(is_node), np.flatnonzero(~is_node)
    before, after = preceding(nodes, tokens), following(nodes, tokens, -1)
    sentence = batch.sentences.take(tokens)
    right_of = (before >= 0) & (tokens - before <= right) & (batch.sentences.take(before) == sentence)
    left_of = (after >= 0) & (after - tokens <= left) & (batch.sentences.take(after) == sentence)
    nearer_left = right_of & (~left_of | (tokens - before <= after - tokens))
    partner = np.where(nearer_left, before, np.where(left_of, after, tokens))
    inside = left_of | right_of
    node_key = batch.lexicon.ids(pl.Series([query.node]))[0]

    def spell(rows: Ints) -> Spellings:
        return Spellings.spaced(
            batch.words_at(partner.take(rows), FORM), batch.words_at(tokens.take(rows), FORM)
        )

    yield Occurrences(
        [np.where(inside, node_key, np.uint32(EMPTY)), batch.words_at(tokens, LEMMA_KEY)],
        np.minimum(partner, tokens),
        np.maximum(partner, tokens),
        spell,
        listed=inside & batch.where(~has_class("PUNCT")).take(tokens),
    )
