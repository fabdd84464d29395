"""The occurrences of given candidates, as concordance lines."""

from __future__ import annotations

import numpy as np
import polars as pl

from collex.arrays import Ints, joined_by_owner, ranges, shifted
from collex.corpus import Corpus
from collex.corpus.batch import FORM, Batch
from collex.running import Runner
from collex.search.hits import Search, excerpt
from collex.search.phrases import Phrase

CONTEXT_TOKENS = 20
_LONGEST_MATCH = 60  # tokens; beyond that the middle is left out


def running_text(batch: Batch, starts: Ints, stops: Ints) -> pl.Series:
    """Stretches of tokens as text. Punctuation clings even where the file does not say so."""
    owners, positions = ranges(starts, stops - starts)
    words = batch.types[batch.tokens.take(positions)].select(pl.coalesce("surface", FORM)).to_series()
    glued = words.is_in(["(", "["]).to_numpy() | shifted(words.is_in(["", *",.;:!?)]"]).to_numpy(), 1)
    if batch.glued is not None:
        glued |= batch.glued.take(positions)
    spaced = words + pl.Series([" ", ""]).gather(glued.astype(np.intp))
    return joined_by_owner(spaced, owners, len(starts), "").str.strip_chars(" ")


def sentence_bounds(batch: Batch, positions: Ints) -> tuple[Ints, Ints]:
    """Where the sentence of each of these tokens starts, and where the next one does."""
    sentences = batch.sentences_at(positions)
    starts = batch.sentence_starts.take(sentences)
    return starts, starts + batch.sentence_sizes.take(sentences)


def first_of_each(limit: int | None) -> pl.Expr:
    """A filter that keeps each candidate's first rows, up to `limit`. None keeps all."""
    return pl.lit(True) if limit is None else pl.int_range(pl.len()).over("candidate") < limit


def _lines(batch: Batch, search: Search | Phrase, limit: int | None) -> tuple[pl.DataFrame, int]:
    every_hit = search.hits(batch)
    hits = every_hit.filter(first_of_each(limit))
    first, stop = hits["first"].to_numpy(), hits["last"].to_numpy() + 1
    start, end = sentence_bounds(batch, first)
    cut = np.where(stop - first > _LONGEST_MATCH, first + _LONGEST_MATCH // 2, stop)
    rest = running_text(batch, np.where(cut < stop, stop - _LONGEST_MATCH // 2, stop), stop)
    lines = hits.select(
        "candidate",
        document=batch.documents_at(first),
        left=running_text(batch, np.maximum(start, first - CONTEXT_TOKENS), first),
        match=(running_text(batch, first, cut) + " … " + rest).str.strip_suffix(" … "),
        right=running_text(batch, stop, np.minimum(end, stop + CONTEXT_TOKENS)),
    )
    return lines, len(every_hit)


def concordance(
    corpus: Corpus, search: Search | Phrase, runner: Runner, limit: int | None = None
) -> tuple[pl.DataFrame, int]:
    """Lines in the order of the corpus, and how many there are in all.

    A limit keeps each candidate's first.
    """
    frames, total = [], 0
    near = excerpt(corpus, search.anchors, runner, search.with_parse)
    for (lines, hits), place in near.scan(
        runner, "Searching", _lines, search, limit, with_parse=search.with_parse
    ):
        frames.append(lines.with_columns(document=pl.Series(place.document_names).gather(lines["document"])))
        total += hits
    return pl.concat(frames).filter(first_of_each(limit)), total
