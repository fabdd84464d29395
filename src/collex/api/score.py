"""Scores for a table of candidates."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from collex.errors import CollexError
from collex.files import is_path
from collex.measures import add_measures, default_measures, default_ranking, ranked
from collex.messages import counted, log
from collex.privacy import last_name
from collex.table import Settings, Table, origin_of, settings_of, with_origin
from collex.tables import load_table
from collex.version import __version__


def _learned(table: Table, labels: Any, seed: int, encoding: str | None) -> tuple[pl.Series, Settings]:
    from collex.api.labels import label_sets
    from collex.evaluation import combined_labels
    from collex.labels.learner import cross_validated
    from collex.labels.sets import labels_by_row

    sets = label_sets(labels, encoding=encoding)
    known = combined_labels(labels_by_row(table, sets)) if sets else pl.Series([], dtype=pl.Boolean)
    true, false = int(known.sum()), int((~known).sum())
    if not (true and false):
        raise CollexError(
            f"The labels make {counted(true, 'candidate')} of the table true and {false:,} false. "
            "Learning needs some of each: check that they belong to this table, or label more."
        )
    log.info(f"Learning from {true:,} true and {false:,} false candidates.")
    learned = cross_validated(table.drop("learned", strict=False), known, seed)
    return learned.alias("learned"), {"labels": true + false, "biased": any(each.biased for each in sets)}


def score(
    table: Any,
    *,
    measures: str | Sequence[str] | None = None,
    labels: Any = None,
    seed: int = 0,
    encoding: str | None = None,
) -> Table:
    """Add measures to a table, and rank it by the first one named.

    `table` is a path, or a Polars or pandas frame. Without `measures`, all that its counts allow are
    added. Columns that it has stay as they are. With `labels` (a label file, sheet, store, frame or
    dict) it gains `learned`: the cross-validated probability that a candidate is true.
    """
    loaded = load_table(table, encoding=encoding)
    named = [measures] if isinstance(measures, str) else list(measures or [])
    settings = settings_of(loaded)
    earlier = {key: settings[key] for key in ("collex", "measures", "ranked_by", "seed") if key in settings}
    if "ranked_by" in earlier:  # which decided the rows that a --top kept
        settings.setdefault("first_ranking", earlier)
    if is_path(table):
        settings["table"] = last_name(table)
    frame: pl.DataFrame = loaded
    if labels is not None:
        learned, settings["learned"] = _learned(loaded, labels, seed, encoding)
        frame = frame.with_columns(learned)
    ranking = named[0] if named else "learned" if labels is not None else default_ranking(frame)
    added = named or list(dict.fromkeys([*default_measures(frame), ranking]))
    frame = ranked(add_measures(frame, added), ranking, seed)
    settings |= {"collex": __version__, "measures": added, "ranked_by": ranking, "seed": seed}
    return with_origin(frame, replace(origin_of(loaded), settings=settings))
