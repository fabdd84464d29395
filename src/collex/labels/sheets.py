"""A seeded random sample as a sheet to label, and what the labelled sheet counts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import polars as pl

from collex.core.errors import CollexError
from collex.core.keys import fingerprint, shuffled
from collex.core.messages import Message, counted, note, some, warn
from collex.core.paths import is_path
from collex.core.table import Table, has_lost_settings, settings_of, with_settings
from collex.core.version import __version__
from collex.evaluation.run import usual_measures
from collex.evaluation.sampling import Pool
from collex.evaluation.scope import compares_across
from collex.labels.judgements import common_design
from collex.labels.matching import shown_form
from collex.labels.sources import is_store, label_sets
from collex.measures import add_measures
from collex.options import Options, option

_CANDIDATE_SETTINGS = ("pattern", "lang", "lengths", "pairing", "min_freq", "top", "filtered")


@dataclass(frozen=True)
class Drawing(Options):
    """How many candidates are drawn, and from which pool."""

    title = "The sample"
    size: int | None = option(None, "Draw so many candidates.", typed_as=int, at_least=1)
    rate: float | None = option(None, "Draw this share of them, such as 0.1.", typed_as=float, metavar="R")
    min_freq: int | None = option(None, "Only candidates at least so frequent.", typed_as=int, at_least=1)
    max_freq: int | None = option(None, "Only candidates at most so frequent.", typed_as=int, at_least=1)
    top: int | None = option(
        None, "Only so many of each measure's best, within the frequency range.", typed_as=int, at_least=1
    )
    measures: str | Sequence[str] | None = option(
        None,
        Message("Whose lists {--top} takes. Default: all measures that apply."),
        typed_as=list[str],
        metavar="M",
        flag="--measure",
    )
    seed: int = option(0, "Another seed draws another sample.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.size is None) == (self.rate is None):
            raise CollexError(
                "Give either {--size} (a number of candidates) or {--rate} (a share, such as 0.1)."
            )
        if self.rate is not None and not 0 < self.rate <= 1:
            raise CollexError(
                "{--rate} must be above 0 and at most 1, not {rate:g}. For 10%, write 0.1.", rate=self.rate
            )
        if self.min_freq and self.max_freq and self.min_freq > self.max_freq:
            raise CollexError(
                "{--min-freq:{min_freq}} is above {--max-freq:{max_freq}}. Swap them.",
                min_freq=self.min_freq,
                max_freq=self.max_freq,
            )
        if self.measures and self.top is None:
            raise CollexError(
                "{--measure} chooses whose n-best lists are sampled.", "Give their length with {--top}."
            )


def drawn_sample(table: Table, drawing: Drawing, source: str) -> Table:
    """Rows of a table, shuffled and without scores.

    Their settings say how they were drawn, and from `source`.
    """
    named = [drawing.measures] if isinstance(drawing.measures, str) else list(drawing.measures or [])
    measures = _list_measures(table, named) if drawing.top else []
    pool = Pool(drawing.min_freq, drawing.max_freq, drawing.top, measures, drawing.seed)
    _check_range(table, pool)
    rows = pool.in_range(add_measures(table, pool.measures))
    rows = rows.filter(pool.members(rows))
    if rows.is_empty():
        raise CollexError(
            "There is nothing to draw from: the pool of {pool} is empty. Widen the range.", pool=pool
        )
    wanted = drawing.size or max(round((drawing.rate or 0) * len(rows)), 1)
    if wanted > len(rows):
        warn(
            "The pool holds only {candidates}, so the sample is all of them.",
            candidates=counted(len(rows), "candidate"),
        )
    if "headword" in rows.columns:
        rows = rows.with_columns(form=shown_form(rows))
    shown = [name for name in ("candidate", "form", "examples") if name in rows.columns]
    drawn = rows.select(shown)[shuffled(rows["candidate"], drawing.seed)[:wanted]]
    design = {"collex": __version__, "source": source, **asdict(pool), "rate": drawing.rate}
    design |= {"population": len(rows), "size": len(drawn), "pool": fingerprint(rows["candidate"])}
    recorded = settings_of(table)
    design["table"] = {name: recorded[name] for name in _CANDIDATE_SETTINGS if recorded.get(name)}
    if recorded.get("filtered"):
        warn("Filters removed rows from this table, and the sample says nothing about those.")
    note("Drew {count:,} of {total:,}, from {pool}.", count=len(drawn), total=len(rows), pool=pool)
    return with_settings(drawn, design)


def _list_measures(table: pl.DataFrame, named: list[str]) -> list[str]:
    for name in named:
        if not compares_across(table, name):
            raise CollexError(
                "{name} compares only within one length.", "Sample from a table of one {--length}.", name=name
            )
    return named or [name for name in usual_measures(table) if compares_across(table, name)]


def _check_range(table: Table, pool: Pool) -> None:
    """A range that reaches below what the table holds would silently miss the rarest."""
    if pool.range is None:
        return
    if "f" not in table.columns or table.is_empty():
        raise CollexError("{--min-freq} and {--max-freq} need a table with frequencies in a column f.")
    if has_lost_settings(table):
        raise CollexError(
            "The table's settings are missing, as after a save as CSV, so it may have been cut to its best "
            "rows and lack candidates with {range}. Sample from the corpus, or from the file that collex "
            "wrote.",
            range=pool.range,
        )
    recorded = settings_of(table)
    cut_off = recorded.get("min_freq") or int(table["f"].to_numpy().min())
    if pool.range.min_freq < cut_off:
        raise CollexError(
            "The table's own cut-off is f ≥ {cut_off}, so it lacks the rarest candidates with {range}.",
            "Sample from the corpus itself, or give {--min-freq:{cut_off}} or more.",
            cut_off=cut_off,
            range=pool.range,
        )
    if recorded.get("top") and len(table) >= recorded["top"]:
        raise CollexError(
            "The table was cut to its {--top:{top}}, so it lacks candidates with {range}.",
            "Sample from the corpus itself, or from a table extracted without {--top}.",
            top=recorded["top"],
            range=pool.range,
        )


def sheet_counts(sheet: Any, encoding: str | None) -> tuple[int, int, dict[str, Any]]:
    """The true rows of a sheet that is labelled in full, all its rows, and how they were drawn."""
    if is_store(sheet):
        raise CollexError(
            "{sheet} is a label store.", "{collex labels} shows the estimates from its samples.", sheet=sheet
        )
    name, sets = sheet if is_path(sheet) else "The sheet", label_sets(sheet, encoding=encoding)
    design = common_design(sets) if len(sets) == 1 else None
    if design is None:
        raise CollexError(
            "{name} is not one sheet from {collex sample}, so it does not say how its rows were drawn.",
            "If they are a random sample, give {--hits}, {--sample} and {--population} instead.",
            name=name,
        )
    if left := sets[0].open_rows:
        raise CollexError(
            "{name} has {rows} left open without a label: {left}. The bound holds only for a sample judged "
            "in full, so fill in 1 or 0 for each.",
            name=name,
            rows=counted(len(left), "row"),
            left=some(left),
        )
    labels = sets[0].labels["label"]
    return int(labels.sum()), len(labels), design
