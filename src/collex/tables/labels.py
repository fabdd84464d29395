"""A label file judges some candidates. The rest are unknown, never false."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from collex.errors import CollexError, unknown_name
from collex.files import is_path
from collex.messages import log
from collex.tables.lists import entries_of, list_rows
from collex.tables.matching import as_entries, as_keys, matches
from collex.tables.names import DESIGN, LABELS
from collex.tables.rows import Rows, first_true, numbered
from collex.tables.sheets import read_stamps
from collex.tables.sources import as_text, is_frame, tidy
from collex.tables.truth import is_truth, label_column, truth_values


@dataclass(frozen=True)
class LabelSet:
    """One annotator's judgements."""

    annotator: str
    labels: pl.DataFrame  # `candidate` and `label`, one row for each candidate judged
    biased: bool = False  # gathered from the top of a list or by the learner
    design: dict[str, Any] | None = None  # how a sample was drawn
    open_rows: list[str] = field(default_factory=list)  # the candidates whose label is empty


def _label_rows(source: Any, encoding: str | None) -> Rows:
    if isinstance(source, Mapping):
        columns = {"candidate": list(source), "label": list(source.values())}
        texts = {
            name: [None if each is None else str(each) for each in cells] for name, cells in columns.items()
        }
        return numbered(
            "the labels", pl.DataFrame(texts, schema=dict.fromkeys(texts, pl.String)), headed=True
        )
    if not (is_path(source) or is_frame(source)):
        raise CollexError(f"Labels are a path, a frame or a dict of candidates, not {type(source).__name__}.")
    return list_rows(source, encoding)


def _below_unknown_header(rows: Rows, name: str) -> Rows:
    """A header in other words, such as "Begriff" and "Urteil", is the first thing in the label column."""
    known = is_truth(rows, name)
    first = first_true(known.is_not_null())
    if rows.headed or first is None or known[first] or any(map(str.isdigit, rows.frame[name][first])):
        return rows
    log.warning(
        f"{rows.where(first)}: {rows.frame[name][first]!r} is not a label, so this row is the header."
    )
    return rows.after(first)


def _label_set(rows: Rows, annotator: str, design: dict[str, Any] | None) -> LabelSet:
    """From rows of `candidate` and `label`."""
    frame = rows.frame.with_row_index("row")
    frame = frame.with_columns(
        key=frame["candidate"] if design is not None else as_entries(frame["candidate"])
    )
    judged = frame.drop_nulls("label")
    first = judged.unique("key", keep="first", maintain_order=True)
    pairs = judged.join(first, on="key", suffix="_first", maintain_order="left")
    clashes = pairs.filter(pl.col("label") != pl.col("label_first"))
    if len(clashes):
        clash = clashes.row(0, named=True)
        raise CollexError(
            f"{rows.both(clash['row_first'], clash['row'])}: {clash['candidate']!r} is labelled both true "
            "and false. Keep one of the two."
        )
    unjudged = frame.join(first, on="key", how="anti", maintain_order="left")["key"].unique(
        maintain_order=True
    )
    return LabelSet(
        annotator, first.select(candidate="key", label="label"), False, design, unjudged.to_list()
    )


def read_labels(source: Any, *, encoding: str | None = None) -> list[LabelSet]:
    """Read a label file, sample sheet, frame or dict. A column `annotator` makes several sets of it."""
    rows = _label_rows(source, encoding)
    if rows.frame.is_empty():
        raise CollexError(f"{rows.source} has no rows. List candidates and their labels, one a line.")
    column = label_column(rows)
    rows = _below_unknown_header(rows, column)
    design, candidates = None, entries_of(rows)
    if DESIGN in rows.frame.columns:
        design, candidates = read_stamps(rows, candidates)
    labels = truth_values(rows, column)
    if (row := first_true(candidates.is_null() & labels.is_not_null())) is not None:
        raise CollexError(f"{rows.where(row)}: this label has no candidate. Fill it in or delete the row.")
    name = Path(source).stem if is_path(source) else "labels"
    annotators = pl.repeat(name, len(labels), eager=True)
    if "annotator" in rows.frame.columns and design is None:
        annotators = tidy(as_text(rows, "annotator")).fill_null(name)
    frame = pl.DataFrame({"candidate": candidates, "label": labels, "annotator": annotators})
    frame = frame.with_columns(place=rows.places).drop_nulls("candidate")
    parts = frame.partition_by("annotator", maintain_order=True) or [frame]
    return [
        _label_set(
            Rows(rows.source, part, part["place"], rows.unit), str(part["annotator"].first() or name), design
        )
        for part in parts
    ]


def align_labels(table: pl.DataFrame, label_set: LabelSet) -> pl.Series:
    """The label of each row of the table, or null. Labels go by key."""
    labels = label_set.labels.select("candidate", "label")

    def by(keys: pl.Series, judged: pl.Series) -> pl.Series:
        known = pl.DataFrame({"key": judged, "label": labels["label"]}).unique("key", keep="first")
        return keys.to_frame("key").join(known, on="key", how="left", maintain_order="left")["label"]

    aligned = by(table["candidate"], labels["candidate"])
    if label_set.design is not None:  # a sample holds the very rows that were drawn
        return aligned
    keys, judged = as_keys(table["candidate"]), as_keys(labels["candidate"])
    aligned = aligned.fill_null(by(keys, judged))
    strays = ~judged.is_in(keys.implode())
    if strays.any():
        # Someone who types terms may type the plural. A triple's form, though, may be another triple's key.
        spellings = table.select("candidate") if "supplements" in table.columns else table
        pairs = matches(spellings, labels["candidate"].filter(strays))
        pairs = pairs.with_columns(label=labels["label"].filter(strays).gather(pairs["entry"]))
        agreed = pairs.unique(["row", "label"]).unique("row", keep="none").sort("row")
        aligned = aligned.fill_null(aligned.clear(len(table)).scatter(agreed["row"], agreed["label"]))
    return aligned


def column_labels(table: pl.DataFrame, name: str | None = None) -> pl.Series:
    """A table's own labels: the column named, else `label` or `b.TP`."""
    by_case = {column.lower(): column for column in table.columns}
    if name is None:
        name = next((each for each in LABELS if each in table.columns), None)
        if name is None:
            raise CollexError(
                "The table has no column `label` or `b.TP`. Say which candidates are true with --gold, "
                "--labels or --label-column."
            )
    if name not in table.columns and name.lower() not in by_case:
        raise unknown_name("column", name, table.columns)
    name = name if name in table.columns else by_case[name.lower()]
    places = pl.select(pl.format("'{}'", table["candidate"])).to_series()
    return truth_values(Rows(f"The column {name}", table, places, "candidate", headed=True), name)
