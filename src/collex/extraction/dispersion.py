"""Gries's (2008) deviation of proportions: how unevenly a candidate is spread over the documents."""

from __future__ import annotations

import numpy as np
import polars as pl

from collex.core.arrays import Ints
from collex.corpus import Corpus
from collex.corpus.batch import Batch
from collex.patterns import Query
from collex.running import Runner
from collex.search.hits import Search


def _by_document(batch: Batch, search: Search) -> tuple[pl.DataFrame, Ints]:
    hits = search.hits(batch)
    documents = batch.documents_at(hits["first"].to_numpy())
    counts = hits.select("candidate", document=documents).group_by("candidate", "document").agg(n=pl.len())
    return counts, batch.document_sizes


def with_dispersion(rows: pl.DataFrame, corpus: Corpus, query: Query, runner: Runner) -> pl.DataFrame:
    """The rows with `dp` after `docs`. It takes another reading of the corpus, since it needs each row's f.

    DP is ½ Σ |share of the occurrences − share of the tokens| over the documents. That is 1 − Σ of the
    smaller of the two shares, to which only documents with an occurrence add.
    """
    totals = rows.group_by("candidate").agg(pl.sum("f")).with_row_index("row")
    overlap = np.zeros(len(totals))

    def add(counts: pl.DataFrame, sizes: Ints) -> None:
        own = counts.join(totals, on="candidate", maintain_order="left")
        shares = np.minimum(
            (own["n"] / own["f"]).to_numpy(), sizes.take(own["document"].to_numpy()) / corpus.totals.tokens
        )
        np.add.at(overlap, own["row"].to_numpy(), shares)

    # The last document of a batch may go on in the next, as its number 0.
    unfinished, its_size = (
        pl.DataFrame(schema={"candidate": pl.String, "document": pl.Int64, "n": pl.UInt32}),
        0,
    )
    search = Search(query, totals["candidate"])
    for (own, own_sizes), _ in corpus.scan(
        runner, "Dispersion", _by_document, search, with_parse=query.with_parse
    ):
        counts = pl.concat([unfinished, own]).group_by("candidate", "document").agg(pl.sum("n"))
        sizes = np.concatenate([own_sizes[:1] + its_size, own_sizes[1:]])
        is_last = pl.col("document") == len(sizes) - 1
        add(counts.filter(~is_last), sizes)
        unfinished, its_size = (
            counts.filter(is_last).with_columns(document=pl.lit(0, pl.Int64)),
            int(sizes[-1]),
        )
    add(unfinished, np.array([its_size]))
    found = totals.select("candidate", dp=np.round(1 - overlap, 9).clip(0))
    place = rows.get_column_index("docs") + 1
    joined = rows.join(found, on="candidate", how="left", maintain_order="left")
    return joined.select(*rows.columns[:place], "dp", *rows.columns[place:])
