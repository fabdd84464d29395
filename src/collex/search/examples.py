"""Short, whole sentences that show a candidate in use."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import polars as pl

from collex.core.arrays import Ints
from collex.core.keys import LIST_SEPARATOR, tie_hash
from collex.corpus import Corpus
from collex.corpus.batch import FORM, Batch, has_class
from collex.documents.characters import OMITTED
from collex.running import Runner
from collex.search.concordance import first_of_each, running_text, sentence_bounds
from collex.search.hits import Search, excerpt

_SHORTEST_GOOD, _LONGEST_GOOD = 8, 25  # tokens
LONGEST_EXAMPLE = 200  # no example beyond this, since it would fill a page
_FRAGMENT_PENALTY, _NO_VERB_PENALTY, _ODD_TOKEN_PENALTY = 15, 15, 2


def penalties(batch: Batch, starts: Ints, stops: Ints) -> Ints:
    """Lower for a sentence of middling length that starts and ends as one, has a verb and few figures."""

    def tokens_with(condition: pl.Expr) -> Ints:
        before = np.append(0, np.cumsum(batch.where(condition)))
        return np.asarray(before.take(stops) - before.take(starts))

    def is_a(pattern: str, positions: Ints) -> Ints:
        return batch.of_types(FORM.str.contains(pattern)).take(batch.tokens.take(positions)).astype(np.intp)

    sizes = stops - starts
    return np.asarray(
        np.maximum(_SHORTEST_GOOD - sizes, 0) * 3
        + np.maximum(sizes - _LONGEST_GOOD, 0)
        + _FRAGMENT_PENALTY * (2 - is_a(r"^\p{Lu}", starts) - is_a(r"^[.!?]$", stops - 1))
        + _NO_VERB_PENALTY * (tokens_with(has_class("VERB", "AUX")) == 0)
        + _FRAGMENT_PENALTY * tokens_with(FORM.eq(OMITTED[0]))
        + _ODD_TOKEN_PENALTY * tokens_with(FORM.str.contains(r"[^\p{L}\p{M},.'’-]"))
    )


def _best(sentences: pl.DataFrame, most: int) -> pl.DataFrame:
    return sentences.unique().sort("penalty", "order").filter(first_of_each(most))


def _examples(batch: Batch, searches: Sequence[Search], most: int) -> list[pl.DataFrame]:
    found = []
    for search in searches:
        hits = search.hits(batch)
        starts, stops = sentence_bounds(batch, hits["first"].to_numpy())
        short = stops - starts <= LONGEST_EXAMPLE
        starts, first, place = np.unique(starts[short], return_index=True, return_inverse=True)
        stops = stops[short].take(first)
        texts = running_text(batch, starts, stops)
        sentences = pl.DataFrame(
            {"text": texts, "penalty": penalties(batch, starts, stops), "order": tie_hash(texts)}
        )
        found.append(_best(sentences[place].with_columns(hits["candidate"].filter(short)), most))
    return found


def examples(corpus: Corpus, searches: Sequence[Search], runner: Runner, most: int) -> list[pl.DataFrame]:
    """For each search, the columns `candidate` and `examples`."""
    kept: list[list[pl.DataFrame]] = [[] for _ in searches]
    with_parse = any(search.query.with_parse for search in searches)
    near = excerpt(corpus, searches[0].sieve if len(searches) == 1 else None, runner, with_parse)
    for found, _ in near.scan(runner, "Choosing examples", _examples, searches, most, with_parse=with_parse):
        for frames, new, search in zip(kept, found, searches, strict=True):
            frames.append(new)
            if sum(map(len, frames)) > 2 * most * len(search.candidates):
                frames[:] = [_best(pl.concat(frames), most)]
    by_candidate = (_best(pl.concat(frames), most).group_by("candidate") for frames in kept)
    return [each.agg(examples=pl.col("text").str.join(LIST_SEPARATOR)) for each in by_candidate]
