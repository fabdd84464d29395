"""The occurrences of given candidates, as concordance lines."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from collex.arrays import Ints, joined, ranges, shifted
from collex.candidates.counting import Focus
from collex.candidates.occurrences import Query, key_texts
from collex.corpus import Corpus
from collex.corpus.batch import FORM, Batch
from collex.running.runner import Runner

CONTEXT_TOKENS = 20
_LONGEST_MATCH = 60  # tokens; beyond that the middle is left out


@dataclass(frozen=True)
class Search:
    query: Query
    candidates: pl.Series

    @cached_property
    def focus(self) -> Focus:
        """A key's words, and any adjacent ones together, since a word may hold a space."""
        words = self.candidates.str.split(" ")
        stretches = [
            words.list.slice(start, size).list.join(" ")
            for size in (1, 2, 3)
            for start in range(words.list.len().max() or 0)
        ]  # type: ignore[arg-type]
        return Focus(pl.concat([self.candidates, *stretches]).unique(), in_every_slot=True)

    def hits(self, batch: Batch) -> pl.DataFrame:
        """A row for each counted occurrence: its candidate, and its first and last token."""
        frames = []
        for found in self.query.find(batch):
            rows = np.flatnonzero(
                self.focus.on(batch, found) & (True if found.listed is None else found.listed)
            )
            keys = key_texts([key.take(rows) for key in found.keys], batch.lexicon.words())
            frames.append(
                pl.DataFrame(
                    {"candidate": keys, "first": found.first.take(rows), "last": found.last.take(rows)}
                )
            )
        return (
            pl.concat(frames)
            .filter(pl.col("candidate").is_in(self.candidates.implode()))
            .sort("first", "last", "candidate")
        )


def running_text(batch: Batch, starts: Ints, stops: Ints) -> pl.Series:
    """Stretches of tokens as a reader would see them. Punctuation clings even where the file does not say so."""
    owners, positions = ranges(starts, stops - starts)
    words = batch.types[batch.tokens.take(positions)].select(pl.coalesce("surface", FORM)).to_series()
    glued = words.is_in(["(", "["]).to_numpy() | shifted(words.is_in(["", *",.;:!?)]"]).to_numpy(), 1)
    if batch.glued is not None:
        glued |= batch.glued.take(positions)
    spaced = words + pl.Series([" ", ""]).gather(glued.astype(np.intp))
    return joined(spaced, owners, len(starts), "").str.strip_chars(" ")


def sentence_bounds(batch: Batch, positions: Ints) -> tuple[Ints, Ints]:
    sentences = np.searchsorted(batch.sentence_starts, positions, side="right") - 1
    starts = batch.sentence_starts.take(sentences)
    return starts, starts + batch.sentence_sizes.take(sentences)


def first_of_each(limit: int | None) -> pl.Expr:
    return pl.lit(True) if limit is None else pl.int_range(pl.len()).over("candidate") < limit


def _lines(batch: Batch, search: Search, limit: int | None) -> pl.DataFrame:
    hits = search.hits(batch).filter(first_of_each(limit))
    first, stop = hits["first"].to_numpy(), hits["last"].to_numpy() + 1
    start, end = sentence_bounds(batch, first)
    cut = np.where(stop - first > _LONGEST_MATCH, first + _LONGEST_MATCH // 2, stop)
    rest = running_text(batch, np.where(cut < stop, stop - _LONGEST_MATCH // 2, stop), stop)
    return hits.select(
        "candidate",
        document=np.searchsorted(batch.document_starts, first, side="right"),
        left=running_text(batch, np.maximum(start, first - CONTEXT_TOKENS), first),
        match=(running_text(batch, first, cut) + " … " + rest).str.strip_suffix(" … "),
        right=running_text(batch, stop, np.minimum(end, stop + CONTEXT_TOKENS)),
    )


def concordance(corpus: Corpus, search: Search, runner: Runner, limit: int | None = None) -> pl.DataFrame:
    """Lines in the order of the corpus; with a limit, the first so many of each candidate."""
    frames = []
    for lines, place in corpus.scan(
        runner, "Searching", _lines, search, limit, with_parse=search.query.with_parse
    ):
        frames.append(lines.with_columns(document=pl.Series(place.document_names).gather(lines["document"])))
    return pl.concat(frames).filter(first_of_each(limit))
