"""The counts of the same candidates in a second corpus, for keyness."""

from __future__ import annotations

from dataclasses import replace

import polars as pl

from collex.core.errors import CollexError
from collex.core.messages import warn
from collex.corpus import Corpus, CorpusLike
from collex.counting import Request, count
from collex.patterns import PatternChoice
from collex.patterns.declaration import Query
from collex.running import Runner
from collex.search.hits import Search

SIZES = ("corpus_size", "reference_size")
REFERENCE_COLUMNS = ("f_reference", *SIZES)


def reference_corpus(reference: CorpusLike, source: Corpus, choice: PatternChoice) -> tuple[Corpus, Query]:
    """The whole second corpus, read as the first is so that the keys agree, and a query that suits both."""
    reading = replace(source.reading, where=None, target_lang=None)
    other = Corpus(reference, reading, depth=source.depth)
    if not other.language and source.language:
        other = Corpus(reference, replace(reading, lang=source.language.code), depth=source.depth)
    if other.language and source.language and other.language != source.language:
        raise CollexError(
            "The reference corpus is in {language}, not {source_language}. Name another.",
            language=other.language,
            source_language=source.language,
        )
    query = choice.query(source)
    if query.pattern.needs_tags:
        other.require_tags(f"the pattern {query.name}")
    if query.with_parse and not other.parsed:
        choice.query(other)  # which fails if an option asks for the parse
        warn(
            "The reference corpus {other} has no parse, so both corpora go by their tags alone.",
            other=other.name,
        )
        query = choice.query(source, with_parse=False)
    return other, query


def with_reference(
    rows: pl.DataFrame, source: Corpus, other: Corpus, query: Query, runner: Runner
) -> pl.DataFrame:
    """The rows from `source`, with each one's frequency in the `other` corpus under the same query."""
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
