"""The counts of the same candidates in a second corpus, for keyness."""

from __future__ import annotations

from dataclasses import replace

import polars as pl

from collex.candidates.counting import Request, count
from collex.candidates.occurrences import Query
from collex.candidates.search import Search
from collex.corpus import Corpus, CorpusLike
from collex.errors import CollexError
from collex.messages import log
from collex.running.runner import Runner

SIZES = ("corpus_size", "reference_size")
REFERENCE_COLUMNS = ("f_reference", *SIZES)


def reference_corpus(reference: CorpusLike, source: Corpus, query: Query) -> Corpus:
    """Read as the main corpus is, and in its language, so that the keys agree."""
    other = Corpus(reference, source.reading)
    if other.raw_files and not other.lang:
        other = Corpus(reference, replace(source.reading, lang=source.lang))
    if other.lang and source.lang and other.lang != source.lang:
        raise CollexError(f"The reference corpus is in {other.lang}, not {source.lang}. Name another.")
    if query.pattern.needs_tags:
        other.require_tags(f"the pattern {query.name}")
    return other


def comparable(query: Query, other: Corpus, pairing_given: bool) -> Query:
    """The query without a parse if the reference has none: both must be counted alike."""
    if other.parsed or not query.with_parse:
        return query
    if pairing_given:
        raise CollexError(f"The reference corpus {other.name} has no parse. Use --pairing clause.")
    log.warning(f"The reference corpus {other.name} has no parse, so both corpora go by their tags alone.")
    return replace(query, with_parse=False, pairing=query.pairing and "clause")


def with_reference(
    rows: pl.DataFrame, source: Corpus, other: Corpus, query: Query, runner: Runner
) -> pl.DataFrame:
    request = Request(
        query, focus=Search(query, rows["candidate"]).focus, with_spellings=False, with_sums=False
    )
    there = count(other, [request], runner)[0].rows.select(r"^w\d+$", f_reference="f")
    rows = rows.join(there, on=there.columns[:-1], how="left", nulls_equal=True, maintain_order="left")
    return rows.with_columns(
        pl.col("f_reference").fill_null(0),
        corpus_size=pl.lit(source.totals.tokens, pl.Int64),
        reference_size=pl.lit(other.totals.tokens, pl.Int64),
    )
