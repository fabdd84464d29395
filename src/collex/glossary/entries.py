"""The accepted terms, with what the table and the annotators know of each."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import polars as pl

from collex.evaluation import combined_labels
from collex.keys import LIST_SEPARATOR, listed_texts, normalised
from collex.labels.summary import label_columns
from collex.table import settings_of, with_settings
from collex.tables.matching import matches

_FROM_TABLE = {"form": pl.String, "variants": pl.String, "examples": pl.String, "f": pl.Int64}
_IF_PRESENT = ("abbreviation", "stands_for", "supplements")


def _with_table_keys(votes: pl.DataFrame, table: pl.DataFrame) -> pl.DataFrame:
    """As in an evaluation, a label for another spelling of a term belongs to that term."""
    strays = votes.join(table, left_on="candidate", right_on="key", how="anti")["candidate"].unique()
    if strays.is_empty() or "supplements" in table.columns:
        return votes
    pairs = matches(table, strays).select("entry", "row").unique().unique("entry", keep="none")
    key = pl.col("candidate").replace(strays.gather(pairs["entry"]), table["key"].gather(pairs["row"]))
    return votes.sort(key == pl.col("candidate"), maintain_order=True).with_columns(key)


def glossary(table: pl.DataFrame, votes: pl.DataFrame, rule: str) -> pl.DataFrame:
    """`votes` has annotator, candidate, label, form and note, oldest first.

    The terms come in the table's order, and then those that it lacks.
    """
    table = with_settings(table.with_columns(key=normalised(pl.col("candidate"))), settings_of(table))
    votes = _with_table_keys(votes.with_columns(normalised(pl.col("candidate"))), table)
    votes = votes.unique(["annotator", "candidate"], keep="last", maintain_order=True)
    keys, labels = label_columns(votes)
    annotator, form, note = map(pl.col, ("annotator", "form", "note"))
    signed = pl.format("{}: {}", annotator, note) if votes["annotator"].n_unique() > 1 else note
    said = (
        votes.filter(pl.col("candidate").is_in(keys.filter(combined_labels(labels, rule)).implode()))
        .group_by(key="candidate")
        .agg(
            corrected=form.filter((form != "") & pl.col("label")).last(),
            note=signed.filter(note != "").str.join(LIST_SEPARATOR),
            accepted_by=annotator.filter("label").sort().str.join(", "),
        )
    )
    known = table.select(
        "key",
        "candidate",
        *(
            (pl.col(name) if name in table.columns else pl.lit(None)).cast(kind).alias(name)
            for name, kind in _FROM_TABLE.items()
        ),
        *(name for name in (*_IF_PRESENT, "docs") if name in table.columns),
    )
    rows = said.join(known.with_row_index("row").unique("key", keep="first"), on="key", how="left")
    spellings = listed_texts(pl.col("variants")).list.join(LIST_SEPARATOR).replace("", None)
    return rows.sort("row", "key", nulls_last=True).select(
        pl.coalesce("corrected", "form", "candidate", "key").alias("term"),
        pl.coalesce(spellings, "variants", "form").alias("forms"),
        *(name for name in (*_IF_PRESENT, "f", "docs") if name in rows.columns),
        example=pl.col("examples").str.split(LIST_SEPARATOR).list.first(),
        note=note.replace("", None),
        accepted_by="accepted_by",
        candidate=pl.coalesce("candidate", "key"),
    )


def with_examples(terms: pl.DataFrame, find: Callable[[list[str]], pl.DataFrame]) -> pl.DataFrame:
    """`find` gives `candidate` and `examples`, here for the terms that have no example yet."""
    lacking = terms.filter(pl.col("example").is_null())["candidate"].to_list()
    if not lacking:
        return terms
    return filled_in(
        terms, dict(find(lacking).select(normalised(pl.col("candidate")), "examples").iter_rows())
    )


def filled_in(terms: pl.DataFrame, examples: Mapping[str, str]) -> pl.DataFrame:
    """Terms without an example get the one that `examples` has for their key."""
    found = (examples.get(key) for key in terms.select(normalised(pl.col("candidate"))).to_series())
    return terms.with_columns(pl.col("example").fill_null(pl.Series(found, dtype=pl.String)))
