"""Finding the pattern of a table that does not record it, as after a save as CSV."""

from __future__ import annotations

from dataclasses import replace

import polars as pl

from collex.candidates.choice import Choice
from collex.candidates.counting import Request, count
from collex.candidates.occurrences import Query
from collex.candidates.patterns import PATTERNS, triples
from collex.candidates.search import Search
from collex.corpus import Corpus
from collex.keys import normalised
from collex.limits import MAX_CANDIDATE_WORDS
from collex.running.runner import Runner

_ROWS_TRIED = 200


def _possible_queries(corpus: Corpus, lengths: set[int]) -> list[Query]:
    names = [
        name for name, each in PATTERNS.items() if name != "window" and (corpus.tagged or not each.needs_tags)
    ]
    choices = [Choice(name) for name in names]
    if corpus.tagged:
        choices += [Choice("pnv", pairing=each) for each in triples.PAIRINGS if each != "dependency"]
    queries = (choice.query(corpus) for choice in choices)
    # A key's word may hold a space, so shorter candidates are possible too.
    up_to = tuple(range(1, min(max(lengths), MAX_CANDIDATE_WORDS) + 1))
    return [replace(query, lengths=up_to) if query.pattern.any_length else query for query in queries]


def likeliest_query(table: pl.DataFrame, corpus: Corpus, runner: Runner) -> tuple[Query, bool]:
    """The built-in pattern that agrees best with some rows of a table, and whether it gives just their f."""
    rows = table.gather_every(max(1, len(table) // _ROWS_TRIED)).with_columns(normalised(pl.col("candidate")))
    keys = rows["candidate"]
    queries = _possible_queries(corpus, {len(key.split()) for key in keys} or {1})
    requests = [
        Request(query, focus=Search(query, keys).focus, with_spellings=False, with_sums=False)
        for query in queries
    ]
    wanted = dict(zip(keys, rows["f"] if "f" in rows.columns else [None] * len(rows), strict=True))
    agreement = []
    for counts in count(corpus, requests, runner):
        found = dict(counts.rows.select("candidate", "f").iter_rows())
        agreement.append(
            (sum(found.get(key, -1) == f for key, f in wanted.items()), len(wanted.keys() & found))
        )
    best = agreement.index(max(agreement))
    return queries[best], agreement[best][0] == len(wanted)
