"""When to stop: a random sample of what is left, and how many true candidates it says remain."""

from __future__ import annotations

import math
import secrets
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import polars as pl

from collex.core.errors import CollexError
from collex.core.keys import fingerprint, shuffled
from collex.core.version import __version__
from collex.evaluation import exact_interval
from collex.labels.ledger import Ledger
from collex.labels.matching import Matcher
from collex.labels.records import LABELS, Judgement, Sample
from collex.labels.store import now
from collex.tables import write_sheet, write_table

CONFIDENCE = 0.95


def draw(
    pool: pl.Series,
    size: int,
    annotator: str,
    id: str,
    save_terms: Callable[[list[str]], dict[str, str]],
    **about: Any,
) -> Sample:
    """A sample of a pool of keys. It has a seed of its own, so that a second one is independent of the first.

    `save_terms` gives the ids of the terms for the keys that were drawn.
    """
    if not 1 <= size <= len(pool):
        raise CollexError("{count:,} candidates are left. Choose a size from 1 up to that.", count=len(pool))
    seed = secrets.randbits(48)
    keys = pool.gather(shuffled(pool, seed)[:size]).to_list()
    members = list(map(save_terms(keys).__getitem__, keys))
    design = {"collex": __version__, "size": size, "population": len(pool), "pool": fingerprint(pool)}
    return Sample(id, annotator, now(), {**design, "seed": seed, **about}, members)


def sample_labels(sample: Sample, history: Iterable[Judgement]) -> dict[str, bool]:
    """By term, the labels given in this sample's own view, from the judgements that stand, oldest first.

    One given or changed elsewhere, in sight of the scores, does not count.
    """
    members = set(sample.members)
    own = (each for each in history if each.blind and each.sample == sample.id and each.term in members)
    given = {each.term: each.decision for each in own}
    return {term: LABELS[decision] for term, decision in given.items() if decision in LABELS}


def outcome(sample: Sample, history: Iterable[Judgement]) -> dict[str, Any]:
    """Progress, and once all of the sample is judged, the interval for the true candidates outside it."""
    labels = sample_labels(sample, history)
    size, population = len(sample.members), sample.design["population"]
    result = {**sample.design, "id": sample.id, "time": sample.time, "judged": len(labels), "estimate": None}
    if len(labels) == size:
        hits = sum(labels.values())
        low, high = exact_interval(hits, size, CONFIDENCE)
        in_pool = math.ceil(low * population), math.floor(high * population)
        least, most = (min(max(count - hits, 0), population - size) for count in in_pool)
        result["estimate"] = {"hits": hits, "least": least, "most": most, "confidence": CONFIDENCE}
    return result


def write_as_sheet(sample: Sample, ledger: Ledger, matcher: Matcher, path: Path) -> None:
    """Write a finished sample for `evaluate`. One from all of this very table gives estimates for it too."""
    by_term = sample_labels(sample, ledger.blind)
    if len(by_term) < len(sample.members):
        raise CollexError("The sample is random only once all of it is judged. Go on with it.")
    labels = {ledger.key_of(term): label for term, label in by_term.items()}
    rows = matcher.rows_with(pl.Series(list(labels)))
    column = rows["candidate"].replace_strict(labels, return_dtype=pl.Boolean).alias("label")
    sheet = rows.select(candidate="written_key", form="shown")
    if sample.design["table"] == matcher.fingerprint and sample.design["population"] == len(matcher.table):
        design = {name: sample.design[name] for name in ("size", "population", "seed")}
        write_sheet(sheet, design | {"pool": fingerprint(matcher.table["candidate"])}, path, column)
    else:
        write_table(sheet.with_columns(column), path)
