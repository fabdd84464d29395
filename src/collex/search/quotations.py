"""What a glossary quotes from a corpus: an example and a definition for each term, with their documents."""

from __future__ import annotations

import polars as pl

from collex.corpus import Corpus
from collex.corpus.batch import Batch
from collex.languages import Language
from collex.patterns.definitions import descriptions_in
from collex.running import Runner
from collex.search.examples import best_examples, ranked_hits, with_document_names, with_sentences
from collex.search.hits import Search, excerpt

_EXAMPLES_KEPT = 2  # the best may be the definition


def _first_of_each_candidate(hits: pl.DataFrame) -> pl.DataFrame:
    return hits.unique("candidate", keep="first", maintain_order=True)


def _defining_hits(hits: pl.DataFrame, batch: Batch, language: Language) -> pl.DataFrame:
    """The hits whose sentence defines them, with their `rank` as a definition."""
    described = descriptions_in(batch, language)
    return hits.drop("rank").join(described, on=["first", "last"], maintain_order="left")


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
    defining = defining.select("candidate", "text", "document")
    if learned := search.query.learned:  # it has read whole lists, where an excerpt has only sentences
        stated = learned.definitions().select("candidate", text="definition", document="document")
        defining = _first_of_each_candidate(pl.concat([stated, defining]))
    others = best.join(defining, on=["candidate", "text"], how="anti", maintain_order="left")
    examples = _first_of_each_candidate(pl.concat([chosen, others, best]))
    return examples.select("candidate", example="text", example_source="document").join(
        defining.select("candidate", definition="text", definition_source="document"),
        on="candidate",
        how="left",
    )
