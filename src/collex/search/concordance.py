"""The hits of a search as concordance lines."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import polars as pl

from collex.core.arrays import joined_by_owner, ranges
from collex.core.keys import without_accents
from collex.corpus import Corpus
from collex.corpus.batch import FORM
from collex.corpus.running_text import running_text, sentence_bounds
from collex.options import Options, option
from collex.running import Runner
from collex.search.passages import Found, Passages, Wanted, found_in

CONTEXT_TOKENS = 20
_LONGEST_MATCH = 60  # tokens; beyond that the middle is left out
_TOKENS_TO_SORT_BY = 5
_LINE_COLUMNS = ("candidate", "document", "left", "match", "right")


@dataclass(frozen=True)
class LineOptions(Options):
    """Which lines a concordance shows, and how. It samples first, then sorts, and then takes a page."""

    title = "Lines"
    sample: int | None = option(
        None, "Take so many lines at random.", typed_as=int, at_least=1, label="Random sample"
    )
    seed: int = option(0, "Another number gives another sample.", at_least=0, label="Sample number")
    sort: str | None = option(
        None,
        "Sort by the words on this side of the match, the nearest first. Default: the order of the corpus.",
        metavar="left|right",
        choices=("left", "right"),
        label="Sort",
    )
    offset: int = option(0, "Skip so many lines.", at_least=0, label="First line")
    limit: int | None = option(None, "Show only so many lines.", typed_as=int, at_least=1, label="Lines")
    context: int | None = option(
        None,
        "Tokens on either side, also from other sentences of the document. "
        f"Default: {CONTEXT_TOKENS}, within the sentence.",
        typed_as=int,
        at_least=0,
        label="Tokens of context",
    )
    sentences: bool = option(False, "Add each line's whole sentence.", label="Whole sentences")


def _lines(hits: pl.DataFrame, passages: Passages, options: LineOptions) -> pl.DataFrame:
    context = options.context
    batch, first = passages.batch, passages.within_batch(hits["first"].to_numpy())
    stop = first + (hits["last"] - hits["first"]).to_numpy() + 1
    start, end = sentence_bounds(batch, first) if context is None else passages.document_bounds(first)
    width = CONTEXT_TOKENS if context is None else context
    cut = np.where(stop - first > _LONGEST_MATCH, first + _LONGEST_MATCH // 2, stop)
    rest = running_text(batch, np.where(cut < stop, stop - _LONGEST_MATCH // 2, stop), stop)
    match = running_text(batch, first, cut)
    if options.sentences:
        hits = hits.with_columns(sentence=running_text(batch, *sentence_bounds(batch, first)))
    return hits.with_columns(
        document=passages.sentences["id"].gather(batch.sentences_at(first)),
        left=running_text(batch, np.maximum(start, first - width), first),
        match=pl.when(pl.Series(cut < stop)).then(match + " … " + rest).otherwise(match),
        right=running_text(batch, stop, np.minimum(end, stop + width)),
    )


def _with_sort_key(hits: pl.DataFrame, passages: Passages, side: str) -> pl.DataFrame:
    """The `key` has the nearest words of the sentence, without capitals and accents."""
    batch = passages.batch
    edge = passages.within_batch(hits["first" if side == "left" else "last"].to_numpy())
    start, end = sentence_bounds(batch, edge)
    room = edge - start if side == "left" else end - edge - 1
    owners, steps = ranges(np.ones_like(edge), np.minimum(room, _TOKENS_TO_SORT_BY))
    positions = edge.take(owners) + (-steps if side == "left" else steps)
    word = without_accents(pl.coalesce("surface", FORM).str.to_lowercase())
    words = batch.types.select(word).to_series().gather(batch.tokens.take(positions))
    return hits.with_columns(key=joined_by_owner(words, owners, len(hits), " "))


def _page(found: Found, options: LineOptions) -> pl.DataFrame:
    hits = found.hits.select("candidate", "first", "last")
    if options.sample and options.sample < len(hits):
        hits = hits[
            np.sort(np.random.default_rng(options.seed).choice(len(hits), options.sample, replace=False))
        ]
    if options.sort and len(hits):
        keyed = pl.concat(_with_sort_key(*each, options.sort) for each in found.passages(hits))
        hits = keyed.sort("key", "first", "last").drop("key")
    return hits.filter(first_of_each(options.limit and options.offset + options.limit)).slice(options.offset)


def first_of_each(limit: int | None) -> pl.Expr:
    """A filter that keeps each candidate's first rows, up to `limit`. None keeps all."""
    return pl.lit(True) if limit is None else pl.int_range(pl.len()).over("candidate") < limit


def concordance(
    corpus: Corpus, wanted: Wanted, runner: Runner, options: LineOptions
) -> tuple[pl.DataFrame, int]:
    """The lines that the options choose, and how many there are in all. A limit holds for each candidate."""
    needs_all = options.sample or options.sort or not options.limit
    most = None if needs_all else options.offset + (options.limit or 0)
    found = found_in(corpus, wanted, runner, options.context or 0, most)
    page = _page(found, options).with_row_index("line").sort("first", "last")
    columns = [*_LINE_COLUMNS, *["sentence"] * options.sentences]
    if page.is_empty():
        return pl.DataFrame(schema=dict.fromkeys(columns, pl.String)), found.total
    lines = pl.concat(_lines(*each, options) for each in found.passages(page))
    return lines.sort("line").select(columns), found.total
