"""The places of a collocation's best examples, as counting keeps them, and their marked text."""

from __future__ import annotations

from functools import partial

import numpy as np
import polars as pl

from collex.core.arrays import Ints
from collex.corpus.batch import Batch
from collex.corpus.running_text import running_text
from collex.counting.places import ExampleRule
from collex.counting.streams import Places
from collex.languages import Language
from collex.patterns.occurrences import Occurrences
from collex.search.examples import HASH_BITS, UNFIT, WIDEST_OCCURRENCE, example_ranks

MOST_EXAMPLES = 5


def _rate_places(language: Language, batch: Batch, found: Occurrences, rows: Ints) -> Places:
    """The places of these rows of the occurrences, but for those that can be no example."""
    tokens = [each.take(rows) for each in found.tokens or (found.first, found.last)]
    tokens = [np.where(each >= 0, each, found.first.take(rows)) for each in tokens]
    first: Ints = np.minimum.reduce(tokens)
    last: Ints = np.maximum.reduce(tokens)
    one, sentences = np.uint64(1), batch.sentences.take(first)
    if found.tokens:
        marks = np.bitwise_or.reduce([one << (each - first).astype(np.uint64) for each in tokens])
    else:
        marks = (np.uint64(2) << (last - first).astype(np.uint64)) - one
    ranks = example_ranks(batch, language, first, last)
    places = Places(
        [key.take(rows) for key in found.keys],
        penalty=(ranks >> HASH_BITS).astype(np.uint32),
        text_hash=ranks.astype(np.uint32),
        sentence=sentences,
        start=first - batch.sentence_starts.take(sentences),
        marks=marks.astype(np.uint32),
        later_marks=(marks >> np.uint64(32)).astype(np.uint32),
    )
    return places.at(np.flatnonzero(ranks != UNFIT))


def example_rule(language: Language) -> ExampleRule:
    """The rule by which counting keeps the places of examples."""
    return ExampleRule(partial(_rate_places, language), MOST_EXAMPLES)


def marked_texts(batch: Batch, sentences: Ints, places: pl.DataFrame) -> pl.DataFrame:
    """For places in these sentences of a batch: `text`, and as `marks` each counted token's characters."""
    starts = batch.sentence_starts.take(sentences)
    bits = places["marks"].to_numpy()[:, None] >> np.arange(WIDEST_OCCURRENCE, dtype=np.uint64) & np.uint64(1)
    owners, offsets = np.nonzero(bits)
    tokens = (starts + places["start"].to_numpy()).take(owners) + offsets
    stop, size = (
        running_text(batch, begin, tokens + 1).str.len_chars().cast(pl.Int64)
        for begin in (starts.take(owners), tokens)
    )
    spans = pl.DataFrame({"owner": owners, "start": stop - size, "stop": stop})
    # The second word of a fused token has no characters of its own.
    marks = pl.struct("start", "stop").filter(pl.col("start") < pl.col("stop"))
    return (
        spans.group_by("owner", maintain_order=True)
        .agg(marks=marks)
        .select(
            text=running_text(batch, starts, starts + batch.sentence_sizes.take(sentences)), marks="marks"
        )
    )
