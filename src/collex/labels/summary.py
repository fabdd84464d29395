"""What a store holds: each annotator's labels, their agreement, and the candidates in dispute."""

from __future__ import annotations

from typing import Any

import polars as pl

from collex.evaluation import agreement
from collex.labels.sampling import outcome
from collex.labels.store import DECISIONS, Store, current_frame


def label_columns(labels: pl.DataFrame) -> tuple[pl.Series, list[pl.Series]]:
    """From rows of annotator, candidate and label: the candidates, and for each annotator a label or null."""
    keys = labels.select("candidate").unique(maintain_order=True)
    parts = labels.partition_by("annotator", maintain_order=True)
    columns = [keys.join(part, on="candidate", how="left", maintain_order="left")["label"] for part in parts]
    return keys.to_series(), columns


def summarise(store: Store) -> dict[str, Any]:
    """JSON values under `annotators`, `agreement` (None for one annotator), `disagreements` and `samples`."""
    history = store.since()[0]
    current = current_frame(history)
    labelled = current.drop_nulls("label")
    counts = current.group_by("annotator").agg(
        *((pl.col("decision") == decision).sum().alias(decision) for decision in DECISIONS[1:]),
        random=((pl.col("drawn") == "random") & pl.col("label").is_not_null()).sum(),
    )
    disputed = (
        labelled.filter(pl.col("label").n_unique().over("candidate") > 1)
        .sort("candidate", "annotator")
        .group_by("candidate", maintain_order=True)
        .agg(votes=pl.struct("annotator", "decision", "note"))
    )
    _, columns = label_columns(labelled)
    return {
        "annotators": counts.sort("annotator").to_dicts(),
        "agreement": agreement(columns) if len(columns) > 1 else None,
        "disagreements": disputed.to_dicts(),
        "samples": [
            outcome(sample, {each.candidate: each for each in history if each.annotator == sample.annotator})
            | {"annotator": sample.annotator}
            for sample in store.samples()
        ],
    }
