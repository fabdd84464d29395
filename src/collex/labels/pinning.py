"""Giving labels that keep no form the one that their table shows, so that it cannot change afterwards."""

from __future__ import annotations

import polars as pl

from collex.labels.matching import Matcher
from collex.labels.store import Store
from collex.labels.votes import votes_of


def missing_pins(current: pl.DataFrame, matcher: Matcher) -> pl.DataFrame:
    """`shown`, `table_row` and `id` for the judgements that keep no row, and count for one of this table.

    Those come from a store of format 1, or from a sheet without the column `variants`.
    """
    unpinned = current.filter(pl.col("table_row").is_null())
    if unpinned.is_empty():
        return unpinned.select("shown", "table_row", "id")
    votes = votes_of(current, matcher).filter("in_table")
    keys = votes.select("annotator", "key", candidate="candidates").explode("candidate")
    found = unpinned.select("annotator", "candidate", "id", own_form="shown").join(
        keys, on=["annotator", "candidate"]
    )
    return found.join(matcher.describe(found["key"]), on="key").select(
        pl.coalesce(pl.col("own_form").replace("", None), "shown").alias("shown"), "table_row", "id"
    )


def pin_forms(store: Store, matcher: Matcher) -> int:
    """Pin the store's labels to their rows in this table. Returns how many were not pinned before."""
    pins = missing_pins(store.current(), matcher)
    if len(pins):
        store.pin(pins.iter_rows())
    return len(pins)
