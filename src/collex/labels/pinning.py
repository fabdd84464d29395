"""Giving labels that keep no form the one that their table shows, so that it cannot change afterwards."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

import polars as pl

from collex.core.errors import CollexError
from collex.core.messages import counted, note
from collex.labels.database import FORMAT_VERSION, format_of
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
    found = unpinned.join(keys, on=["annotator", "candidate"])
    own_form = pl.coalesce(pl.col("shown").replace("", None), matcher.typed_forms(found))
    found = found.select("key", "id", own_form=own_form).join(matcher.describe(found["key"]), on="key")
    return found.select(pl.coalesce("own_form", "shown").alias("shown"), "table_row", "id")


def pin_forms(store: Store, matcher: Matcher) -> int:
    """Pin the store's labels to their rows in this table. Returns how many were not pinned before."""
    pins = missing_pins(store.current(), matcher)
    if len(pins):
        store.pin(pins.iter_rows())
    return len(pins)


def tell_pins(count: int) -> None:
    """Say how many labels were pinned just now."""
    if count:
        note(
            "The store now keeps this table's form and spellings for {labels} without any.",
            labels=counted(count, "label"),
        )


def pin_exported_forms(path: Path, matcher: Matcher) -> None:
    """A term that has gone out in one form must not go out in another. An older store is only read."""
    with Store(path) as store:
        pins = missing_pins(store.current(), matcher)
    if pins.is_empty():
        return
    if format_of(path) == FORMAT_VERSION:
        with suppress(CollexError), Store(path, write=True) as store:  # it may be read-only
            store.pin(pins.iter_rows())
            return tell_pins(len(pins))
    note(
        "{path} keeps no form for {labels}, so this table's are used.",
        "To keep the forms that you saw, run {collex labels:STORE --table TABLE} with the table that was "
        "judged.",
        path=path,
        labels=counted(len(pins), "label"),
    )
