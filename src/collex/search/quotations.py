"""What a glossary quotes from a corpus: an example and a definition for each term, with their documents."""

from __future__ import annotations

import numpy as np
import polars as pl

from collex.corpus import Corpus
from collex.corpus.batch import Batch
from collex.corpus.running_text import running_text, sentence_bounds
from collex.languages import Language
from collex.running import Runner
from collex.search.definitions import definition_rank
from collex.search.examples import best_examples, ranked_hits, with_document_names, with_sentences
from collex.search.hits import Search, excerpt

_MOST_TOKENS_BESIDE = 8  # a term that is defined stands so near the start or the end of its sentence
_EXAMPLES_KEPT = 2  # the best may be the definition


def _first_of_each_candidate(hits: pl.DataFrame) -> pl.DataFrame:
    return hits.unique("candidate", keep="first", maintain_order=True)


def _defining_hits(hits: pl.DataFrame, batch: Batch, language: Language) -> pl.DataFrame:
    """The hits whose sentence defines them, with their `rank` as a definition."""
    first, stop = hits["first"].to_numpy(), hits["last"].to_numpy() + 1
    start, end = sentence_bounds(batch, first)
    at_edge = np.flatnonzero(np.minimum(first - start, end - stop) <= _MOST_TOKENS_BESIDE)
    bounds = {"left": (start, first), "match": (first, stop), "right": (stop, end)}
    parts = {name: running_text(batch, a.take(at_edge), b.take(at_edge)) for name, (a, b) in bounds.items()}
    ranks = pl.DataFrame(parts).with_columns(rank=definition_rank(language))["rank"]
    return hits[at_edge].with_columns(ranks).drop_nulls("rank")


def _best_definitions(hits: pl.DataFrame) -> pl.DataFrame:
    """Each candidate's best. Of equal ones, the first in the corpus counts."""
    return _first_of_each_candidate(hits.sort("rank", maintain_order=True))


def _quotations_in_batch(batch: Batch, search: Search, given: pl.DataFrame) -> list[pl.DataFrame]:
    """The hits that have a given example, the best examples, and the best definitions."""
    hits = ranked_hits(batch, search)
    with_given = with_sentences(hits.join(given, on="candidate", how="semi", maintain_order="left"), batch)
    return [
        with_given.join(given, on=["candidate", "text"], how="semi", maintain_order="left"),
        with_sentences(best_examples(hits, _EXAMPLES_KEPT), batch),
        with_sentences(_best_definitions(_defining_hits(hits, batch, search.query.language)), batch),
    ]


def quotations(corpus: Corpus, search: Search, runner: Runner, given: pl.DataFrame) -> pl.DataFrame:
    """For each `candidate` that occurs: `example`, `example_source`, `definition` and `definition_source`.

    `given` has a `candidate` and an `example` that was chosen before, which stays if the corpus has it.
    Otherwise the example is the best, or the second best if the best is quoted as the definition.
    """
    given = given.select("candidate", text="example").cast(pl.String).drop_nulls()
    near = excerpt(corpus, search.sieve, runner, search.with_parse)
    scan = near.scan(runner, "Quoting", _quotations_in_batch, search, given, with_parse=search.with_parse)
    kept: list[pl.DataFrame] = []
    for found, place in scan:
        found = [with_document_names(hits, place.document_names) for hits in found]
        chosen, best, defining = map(pl.concat, zip(kept, found, strict=True)) if kept else found
        kept = [
            _first_of_each_candidate(chosen),
            best_examples(best, _EXAMPLES_KEPT),
            _best_definitions(defining),
        ]
    chosen, best, defining = kept
    others = best.join(defining, on=["candidate", "text"], how="anti", maintain_order="left")
    examples = _first_of_each_candidate(pl.concat([chosen, others, best]))
    return examples.select("candidate", example="text", example_source="document").join(
        defining.select("candidate", definition="text", definition_source="document"),
        on="candidate",
        how="left",
    )
