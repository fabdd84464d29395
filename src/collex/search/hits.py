"""Finding the occurrences of given candidates again."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from collex.arrays import grouped_to_size, mask_at
from collex.corpus import Corpus
from collex.corpus.batch import FORM_KEY, LEMMA_KEY, Batch, concatenated
from collex.corpus.shards import ShardBlock, write_shard
from collex.counting import Focus
from collex.patterns.declaration import Query
from collex.patterns.occurrences import key_texts
from collex.running import Runner

_MOST_ANCHORS = 200  # more would leave too few sentences out to pay
_MOST_SPACES_IN_WORD = 4
_BYTES_PER_TOKEN = 32


def anchor_of(phrase: str) -> str:
    """The word by which its sentences are found."""
    return phrase.rpartition(" ")[2]


def _sentences_with(batch: Batch, words: Collection[str]) -> Batch:
    """At least the sentences in which a pattern could find one of these words, as a key or a spelling.

    Such a word may be part of a token (*T-cell*), or end in one (*annehmen* from *nimmt … an*).
    """
    endings = [word[start:] for word in words for start in range(len(word))]
    parts = pl.lit(list(words), pl.List(pl.String))
    texts = batch.types.select(FORM_KEY, LEMMA_KEY, pl.col("surface").str.to_lowercase())
    holds = pl.any_horizontal(pl.all().str.contains_any(parts), pl.all().is_in(endings))
    hits = np.flatnonzero(texts.select(holds.fill_null(False)).to_series().to_numpy().take(batch.tokens))
    wanted = mask_at(batch.sentences_at(hits), len(batch.sentence_starts))
    return batch.with_sentences(wanted).without_unused_types()


def excerpt(corpus: Corpus, words: Collection[str] | None, runner: Runner, with_parse: bool) -> Corpus:
    """The sentences with one of these words, as a corpus that lasts as long as the runner; for None, all."""
    if words is None:
        return corpus
    narrowed = corpus.scan(runner, "Searching", _sentences_with, words, with_parse=with_parse)
    blocks = []
    # A pattern takes milliseconds even on a few sentences, so those of many batches go together.
    for batches in grouped_to_size(
        (batch for batch, _ in narrowed), len, runner.block_size // _BYTES_PER_TOKEN
    ):
        path = runner.scratch.new_file()
        write_shard(concatenated(batches), path)
        blocks.append(ShardBlock((path,), share=0))
    return corpus.with_blocks(blocks)


@dataclass(frozen=True)
class Search:
    """Some candidates of a query, to be found again in the corpus."""

    query: Query
    candidates: pl.Series

    @cached_property
    def focus(self) -> Focus:
        """The words of the keys, and adjacent ones together, since a word may hold spaces."""
        words = self.candidates.str.split(" ")
        most = int(words.list.len().to_numpy().max(initial=0))
        sizes = range(1, min(most, _MOST_SPACES_IN_WORD + 1) + 1)
        stretches = [
            words.list.slice(start, size).list.join(" ") for size in sizes for start in range(most - size + 1)
        ]
        return Focus(pl.concat([self.candidates, *stretches]).unique(), in_every_slot=True)

    @property
    def with_parse(self) -> bool:
        """Whether the search needs the parse."""
        return self.query.with_parse

    @property
    def anchors(self) -> set[str] | None:
        """Words of which each hit has one."""
        if len(self.candidates) > _MOST_ANCHORS:
            return None
        if self.query.learned:
            return {word for key in self.candidates for word in self.query.learned.sources_of(key)}
        return set(map(anchor_of, self.candidates))

    def hits(self, batch: Batch) -> pl.DataFrame:
        """A row for each counted occurrence: its candidate, and its first and last token."""
        frames = []
        for found in self.query.find(batch):
            rows = np.flatnonzero(self.focus.on(batch, found))
            keys = key_texts([key.take(rows) for key in found.keys], batch.lexicon.words())
            frames.append(
                pl.DataFrame(
                    {"candidate": keys, "first": found.first.take(rows), "last": found.last.take(rows)}
                )
            )
        hits = pl.concat(frames).filter(pl.col("candidate").is_in(self.candidates.implode()))
        return hits.sort("first", "last", "candidate")
