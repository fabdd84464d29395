"""From labels that have found their rows to one vote of each annotator for each row."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

import polars as pl

from collex.core.keys import LIST_SEPARATOR
from collex.core.messages import counted, note, some, warn
from collex.labels.matching import Matcher, with_rows
from collex.labels.records import DECISIONS, IS_TYPED, SAYS_ANYTHING

_VOTE = ["annotator", "key"]
_LABEL, _FORM = pl.col("label"), pl.col("form")
_HAS_ROWS_KEY = pl.col("keys").list.contains(pl.col("key"))


def merged_fields(texts: Iterable[str]) -> str:
    """Several judgements' `fields` as one. Of two values under one name, the later stays. A null removes."""
    merged = {name: value for text in texts for name, value in json.loads(text).items()}
    kept = {name: value for name, value in merged.items() if value is not None}
    return json.dumps(kept, ensure_ascii=False)


def _set_contradictions_apart(rivals: pl.DataFrame) -> pl.DataFrame:
    """Where one annotator's labels for a row contradict each other, that under the row's own key counts.

    The others, and all if none has that key, stay apart under their own keys. But a term that was only
    typed into a sheet never had a row of its own, and is `overruled`.
    """
    exact = _LABEL.filter(_HAS_ROWS_KEY).drop_nulls().last().over(_VOTE)
    contradicts = (_LABEL.drop_nulls().n_unique().over(_VOTE) > 1) & _LABEL.ne_missing(exact)
    loses = contradicts & _LABEL.is_not_null() & ~_HAS_ROWS_KEY
    return rivals.with_columns(
        overruled=loses & IS_TYPED & exact.is_not_null(),
        key=pl.when(loses).then("own_key").otherwise("key"),
        in_table=pl.col("in_table") & ~loses,
    )


def _merge_rivals(labels: pl.DataFrame) -> pl.DataFrame:
    """The label that leads each row, with the latest form and all that the others note."""
    leading_last = labels.sort(_LABEL.is_not_null(), _HAS_ROWS_KEY, "time", maintain_order=True)
    texts = {
        "form": _FORM.sort_by("form_since").filter(_FORM.sort_by("form_since") != "").last().fill_null(""),
        "form_since": pl.col("form_since").filter(_FORM != "").max().fill_null(pl.col("form_since").last()),
        "note": pl.col("note")
        .filter(pl.col("note") != "")
        .unique(maintain_order=True)
        .str.join(LIST_SEPARATOR),
        "fields": pl.col("fields"),
        "candidates": pl.col("candidate"),
        "terms": pl.col("term"),
    }
    merged = leading_last.group_by(_VOTE, maintain_order=True).agg(pl.exclude(*texts).last(), **texts)
    fields = pl.Series("fields", map(merged_fields, merged["fields"].to_list()), pl.String)
    return merged.with_columns(fields).select(labels.columns)


def one_vote_each(labels: pl.DataFrame) -> pl.DataFrame:
    """Labels from `with_rows`, as one for each annotator and `key`.

    `terms` lists the ids of the terms that a vote stands for, and `candidates` their first keys.
    """
    labels = labels.with_columns(
        terms=pl.concat_list("term"), candidates=pl.concat_list("candidate"), overruled=False
    )
    shared = pl.len().over(_VOTE) > 1
    if (rivals := labels.filter(shared)).is_empty():
        return labels
    return pl.concat([labels.filter(~shared), _merge_rivals(_set_contradictions_apart(rivals))]).sort(
        "time", maintain_order=True
    )


def votes_of(labels: pl.DataFrame, matcher: Matcher | None) -> pl.DataFrame:
    """Each annotator's one vote for each row, and the labels that found none. See `one_vote_each`."""
    return one_vote_each(with_rows(labels.filter(SAYS_ANYTHING), matcher))


def standing(votes: pl.DataFrame) -> pl.DataFrame:
    """The votes that were not overruled."""
    return votes.filter(~pl.col("overruled"))


def count_decisions(votes: pl.DataFrame) -> list[dict[str, Any]]:
    """For each `annotator`, how many terms have each decision, and how many labels are `random`."""
    counts = (
        standing(votes)
        .group_by("annotator")
        .agg(
            *((pl.col("decision") == decision).sum().alias(decision) for decision in DECISIONS[1:]),
            random=((pl.col("drawn") == "random") & _LABEL.is_not_null()).sum(),
        )
    )
    return counts.sort("annotator").to_dicts()


def tell_matches(votes: pl.DataFrame, matcher: Matcher) -> None:
    """Say for each annotator how many labels found a row, and name those that did not."""
    for (annotator,), own in votes.drop_nulls("label").group_by("annotator", maintain_order=True):
        sizes = own["candidates"].list.len()
        rowless = standing(own).filter(~pl.col("in_table")).select(form_of_vote()).to_series().to_list()
        note(
            "{annotator}: {matched:,} of {labels} matched.",
            "Without a row: {rowless}." if rowless else "",
            annotator=annotator,
            matched=sizes.filter(own["in_table"]).sum(),
            labels=counted(int(sizes.sum()), "label"),
            rowless=some(rowless),
        )
        if overruled := own.filter("overruled")["candidate"].to_list():
            warn(
                "{annotator} gave the opposite label under the row's key, which counts: {overruled}.",
                annotator=annotator,
                overruled=some(overruled),
            )
    if not matcher.language and len(votes.filter(IS_TYPED, _LABEL.is_not_null(), ~pl.col("in_table"))):
        note("The table names no language, so a plural finds only a row that has that spelling.")


def form_of_vote() -> pl.Expr:
    """What the person typed, else what they were shown, else what their sheet said, else the term's form."""
    own = (pl.col(name).replace("", None) for name in ("form", "shown", "entry"))
    return pl.coalesce(*own, pl.col("spellings").list.first(), "candidate")


def label_columns(votes: pl.DataFrame) -> tuple[pl.Series, list[pl.Series]]:
    """The keys that have a label, and for each annotator a column with its label of each, or null."""
    labelled = standing(votes).drop_nulls("label")
    keys = labelled.select("key").unique(maintain_order=True)
    parts = labelled.sort("annotator", maintain_order=True).partition_by("annotator", maintain_order=True)
    columns = [keys.join(part, on="key", how="left", maintain_order="left")["label"] for part in parts]
    return keys.to_series(), columns


def row_labels(matcher: Matcher, own: pl.DataFrame) -> pl.Series:
    """From one annotator's votes, the label of each row of the table, or null."""
    labels = own.filter("in_table").select("key", "label")
    return matcher.keys.to_frame().join(labels, on="key", how="left", maintain_order="left")["label"]


def form_clashes(votes: pl.DataFrame) -> pl.DataFrame:
    """The accepted terms that annotators corrected differently: `key`, and `forms` with the latest last."""
    corrections = standing(votes).filter(_LABEL, _FORM != "")
    return (
        corrections.filter(_FORM.n_unique().over("key") > 1)
        .sort("key", "form_since", maintain_order=True)
        .group_by("key", maintain_order=True)
        .agg(forms=pl.struct("annotator", "form"))
    )
