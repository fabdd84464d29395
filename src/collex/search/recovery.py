"""Finding the pattern of a table that does not record it, as after a save as CSV."""

from __future__ import annotations

from dataclasses import replace

import polars as pl

from collex.core.keys import normalised
from collex.core.limits import MAX_CANDIDATE_WORDS
from collex.corpus import Corpus
from collex.counting import Request, count
from collex.patterns import PATTERNS, PatternChoice
from collex.patterns.choice import possible_queries
from collex.patterns.declaration import Query
from collex.running import Runner
from collex.search.hits import Search

_ROWS_TRIED = 200


def _possible_queries(corpus: Corpus, lengths: set[int]) -> list[Query]:
    choices = [PatternChoice(name) for name in PATTERNS]
    choices += [
        PatternChoice(name, own_options={each.name: value})
        for name, pattern in PATTERNS.items()
        for each in pattern.options.declared()
        for value in each.choices
        if not pattern.learn
    ]
    queries = possible_queries(corpus, choices)
    # A key's word may hold a space, so shorter candidates are possible too.
    up_to = tuple(range(1, min(max(lengths), MAX_CANDIDATE_WORDS) + 1))
    return [replace(query, lengths=up_to) if query.pattern.any_length else query for query in queries]


def likeliest_query(table: pl.DataFrame, corpus: Corpus, runner: Runner) -> tuple[Query, bool]:
    """The built-in pattern that agrees best with some rows of a table, and whether it gives just their f."""
    rows = table.gather_every(max(1, len(table) // _ROWS_TRIED))
    rows = rows.with_columns(
        pl.when(pl.lit("headword" not in table.columns))
        .then(normalised(pl.col("candidate")))
        .otherwise("candidate")
    )
    keys = rows["candidate"]
    possible = _possible_queries(corpus, {len(key.split()) for key in keys} or {1})
    queries = [query.fitted(corpus, runner) for query in possible]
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
