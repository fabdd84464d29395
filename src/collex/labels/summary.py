"""What a store holds: each annotator's labels, their agreement, and the candidates in dispute."""

from __future__ import annotations

from typing import Any

import polars as pl

from collex.evaluation import agreement
from collex.labels.matching import Matcher
from collex.labels.sampling import outcome
from collex.labels.store import Store
from collex.labels.votes import count_decisions, form_clashes, form_of_vote, label_columns, standing, votes_of


def summarise(store: Store, matcher: Matcher | None = None) -> dict[str, Any]:
    """JSON values, as `collex.label_summary` describes them. Without a table, the stored spellings serve."""
    votes = votes_of(store.current(), matcher)
    labelled = standing(votes).drop_nulls("label")
    disputed = (
        labelled.filter(pl.col("label").n_unique().over("key") > 1)
        .sort("key", "annotator")
        .group_by(candidate="key", maintain_order=True)
        .agg(votes=pl.struct("annotator", "decision", "note"))
    )
    _, columns = label_columns(votes)
    in_samples = [each for each in store.history() if each.blind]
    summary = {
        "annotators": count_decisions(votes),
        "agreement": agreement(columns) if len(columns) > 1 else None,
        "disagreements": disputed.to_dicts(),
        "form_clashes": form_clashes(votes).rename({"key": "candidate"}).to_dicts(),
        "without_spellings": labelled["seen_in"].null_count(),
        "samples": [outcome(each, in_samples) | {"annotator": each.annotator} for each in store.samples()],
    }
    if matcher:
        rowless = labelled.filter(~pl.col("in_table")).sort("key", "annotator")
        summary["without_row"] = rowless.select(
            "candidate", "annotator", "decision", form=form_of_vote()
        ).to_dicts()
    return summary
