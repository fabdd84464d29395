"""Bringing other stores and label sheets into a store. Doing it twice changes nothing."""

from __future__ import annotations

import polars as pl

from collex.keys import normalised
from collex.labels.store import BIASED_DRAWS, Judgement, Store, new_id
from collex.messages import counted, log, some
from collex.tables import LabelSet


def label_sets_of(store: Store) -> list[LabelSet]:
    labelled = store.current().drop_nulls("label").sort("annotator", maintain_order=True)
    return [
        LabelSet(
            own["annotator"][0], own.select("candidate", "label"), own["drawn"].is_in(BIASED_DRAWS).any()
        )
        for own in labelled.partition_by("annotator", maintain_order=True)
    ]


def _warn(keys: list[str], what: str) -> None:
    if keys:
        log.warning(f"{what}: {counted(len(keys), 'candidate')} ({some(sorted(keys))}).")


def merge_store(store: Store, other: Store) -> int:
    if other.path.samefile(store.path):
        return 0
    before = store.forks()
    added = store.merge(other)
    _warn(
        [f"{candidate} by {annotator}" for annotator, candidate in store.forks() - before],
        f"{other.path} has the opposite label under the same name. The later one counts, and both stay in "
        "the history",
    )
    return added


def import_labels(store: Store, labels: LabelSet, annotator: str, source: str) -> int:
    """An import replaces earlier imports, but never a decision that was made on the page."""
    # A sample of the best-ranked rows came from the top of a list too.
    drawn = "list" if labels.biased or (labels.design or {}).get("top") else "import"
    by_key = labels.labels.group_by(normalised(pl.col("candidate")), maintain_order=True)
    changed: list[str] = []
    kept: list[str] = []
    added = 0
    with store.transaction():
        own = store.current().filter(annotator=annotator)
        present = {row["candidate"]: row for row in own.iter_rows(named=True)}
        for key, label in by_key.agg(pl.col("label").any()).iter_rows():
            old = present.get(key, {"id": None, "label": None, "form": "", "note": ""})
            if old["label"] == label:
                continue
            if old["label"] is not None:
                (changed if old["source"] else kept).append(key)
                if not old["source"]:
                    continue
            decision = "accepted" if label else "rejected"
            texts = old["form"], old["note"]
            store.record(
                Judgement(new_id(), annotator, key, decision, drawn, *texts, None, source, old["id"])
            )
            added += 1
    _warn(changed, f"{source} changes labels that were imported for {annotator} before")
    _warn(kept, f"{source} contradicts what {annotator} decided on the review page, which stays")
    return added
