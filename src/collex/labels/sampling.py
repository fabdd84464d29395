"""When to stop: a random sample of what is left, and how many true candidates it says remain."""

from __future__ import annotations

import hashlib
import math
import secrets
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from collex.errors import CollexError
from collex.evaluation import exact_interval
from collex.keys import tie_hash
from collex.labels.store import LABELS, Judgement, Sample, new_id, now
from collex.version import __version__

CONFIDENCE = 0.95


def fingerprint(keys: pl.Series) -> str:
    """The same for the same keys in any order."""
    return hashlib.sha256(np.sort(tie_hash(keys)).astype("<u8").tobytes()).hexdigest()[:16]


def draw(pool: pl.Series, size: int, annotator: str, **about: Any) -> Sample:
    """Each sample has a seed of its own, so that a second one is independent of the first."""
    if not 1 <= size <= len(pool):
        raise CollexError(f"{len(pool):,} candidates are left. Choose a size from 1 up to that.")
    seed = secrets.randbits(48)
    members = pool.gather(np.argsort(tie_hash(pool, seed))[:size]).to_list()
    design = {"collex": __version__, "size": size, "population": len(pool), "pool": fingerprint(pool)}
    return Sample(new_id(), annotator, now(), {**design, "seed": seed, **about}, members)


def sample_labels(sample: Sample, judgements: Mapping[str, Judgement]) -> dict[str, bool]:
    """The labels that this very sample drew. One given elsewhere, in sight of the scores, does not count."""
    given = (judgements[key] for key in sample.members if key in judgements)
    return {
        each.candidate: LABELS[each.decision]
        for each in given
        if each.sample == sample.id and each.decision in LABELS
    }


def outcome(sample: Sample, judgements: Mapping[str, Judgement]) -> dict[str, Any]:
    """Progress, and once all of the sample is judged, the interval for the true candidates outside it."""
    labels = sample_labels(sample, judgements)
    size, population = len(sample.members), sample.design["population"]
    result = {**sample.design, "id": sample.id, "time": sample.time, "judged": len(labels), "estimate": None}
    if len(labels) == size:
        hits = sum(labels.values())
        low, high = exact_interval(hits, size, CONFIDENCE)
        in_pool = math.ceil(low * population), math.floor(high * population)
        least, most = (min(max(count - hits, 0), population - size) for count in in_pool)
        result["estimate"] = {"hits": hits, "least": least, "most": most, "confidence": CONFIDENCE}
    return result
