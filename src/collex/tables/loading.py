"""Anyone's candidate table, as a frame that the rest of collex can rely on."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import polars as pl

from collex.core.columns import COUNTS, is_text, word_columns
from collex.core.errors import CollexError
from collex.core.messages import counted, some, warn
from collex.core.paths import is_path
from collex.core.table import Origin, Table, origin_of, with_origin
from collex.core.version import __version__
from collex.files.sheets.grid import first_true
from collex.measures import MEASURES, check_counts
from collex.tables import records
from collex.tables.numbers import whole_counts, with_numbers, without_total
from collex.tables.rows import Rows
from collex.tables.sources import TableContent, as_text, candidates_of, read_source, tidy


def _no_candidates(rows: Rows) -> CollexError:
    if (rows.frame.is_empty() and not rows.headed) or rows.frame.width == 0:
        return CollexError(
            "{source} is empty. Give a table with a header and a row for each candidate.", source=rows.source
        )
    start = rows.source if rows.headed else rows.where(0)
    cells = rows.frame.columns if rows.headed else [cell[:30] for cell in rows.frame.row(0) if cell]
    return CollexError(
        "{start}: no column names the candidates (found: {cells}). A table needs a header with `candidate`, "
        "or with `w1` and `w2`.",
        "To make a table from a corpus, run {collex extract}.",
        start=start,
        cells=some(cells),
    )


def _with_words(source: TableContent) -> Rows:
    """The rows with tidy words and a column `candidate` that has no gaps."""
    rows = source.rows
    if rows.overflow is not None:  # its cells may be in the wrong columns
        raise CollexError(
            "{source}, line {overflow}: this row has more cells than the header. Name every column (in R: "
            "row.names = FALSE), and quote a cell that holds the separator.",
            source=rows.source,
            overflow=rows.overflow,
        )
    if not (source.untouched or source.typed):
        names = rows.frame.columns
        rows = without_total(
            rows, list(filter(is_text, names)), [name for name in ("f", "f1", "f2") if name in names]
        )
    rows = rows.with_columns(as_text(rows, name) for name in rows.frame.columns if is_text(name))
    if not source.untouched:
        rows = rows.with_columns(tidy(column) for column in rows.frame if is_text(column.name))
    if "candidate" not in rows.frame.columns:
        candidates = candidates_of(rows)
        if candidates is None:
            raise _no_candidates(rows)
        for before, word in pairwise(rows.frame[name] for name in word_columns(rows.frame.columns)):
            candidates = candidates.set(before.is_null() & word.is_not_null(), None)
        rows = replace(rows, frame=pl.DataFrame([candidates, *rows.frame]))
    if (row := first_true(rows.frame["candidate"].is_null())) is not None:
        raise CollexError(
            "{where}: the candidate, or a word of it, is missing. Fill it in or delete the row.",
            where=rows.where(row),
        )
    return rows


def _with_types(rows: Rows, source: TableContent) -> Rows:
    """The rows with numbers and truth values for text, as the cells or the record show them."""
    texts = [name for name, dtype in rows.frame.schema.items() if dtype == pl.String]
    if source.typed:
        return with_numbers(rows, [name for name in texts if name in COUNTS])
    for name in (name for name in texts if name in source.record.get("boolean_columns", [])):
        cells = rows.frame[name].str.to_lowercase()
        if cells.is_in(["true", "false"]).all():
            rows = rows.with_columns(cells == "true")
            texts = [other for other in texts if other != name]
    words = source.record.get("text_columns", [])
    rows = with_numbers(rows, [name for name in texts if name not in words or name in COUNTS])
    floats = (column for column in rows.frame if column.name in source.record.get("float_columns", []))
    return rows.with_columns(
        column.cast(pl.Float64) for column in floats if column.dtype.is_integer() or not column.count()
    )


def _check_complete(rows: Rows) -> None:
    """Check that each row has f, and either all of f1, f2 and N or, like a single word, neither f1 nor f2."""
    frame = rows.frame
    present = [name for name in ("f", "f1", "f2", "N") if name in frame.columns]
    marginals = [frame[name].is_not_null() for name in present if name in ("f1", "f2")]
    for name in (name for name in present if frame[name].has_nulls()):
        needed = pl.select(pl.any_horizontal(name == "f", *marginals)).to_series()
        if (row := first_true(frame[name].is_null() & needed)) is not None:
            raise CollexError(
                "{where}: the count {name} is missing. Fill it in or delete the row.",
                where=rows.where(row),
                name=name,
            )


def _without_repeats(rows: Rows) -> Rows:
    """The rows without exact repeats. Two different rows for one candidate are an error."""
    if rows.frame["candidate"].n_unique() == len(rows.frame):
        return rows
    plain = [column for column in rows.frame if not (column.dtype.is_nested() or column.dtype == pl.Object)]
    distinct = rows.filter(pl.DataFrame(plain).to_struct().is_first_distinct())
    # "a b" + "c" and "a" + "b c" read alike, but are two candidates.
    keys = distinct.frame.select("candidate", *word_columns(rows.frame.columns)).to_struct()
    if (second := first_true(~keys.is_first_distinct())) is not None:
        candidates = distinct.frame["candidate"]
        first = first_true(candidates == candidates[second]) or 0
        raise CollexError(
            "{where}: {candidate!r} has two rows that differ. Keep one, or make their candidates differ.",
            where=distinct.both(first, second),
            candidate=candidates[second],
        )
    if repeats := len(rows.frame) - len(distinct.frame):
        warn(
            "{source}: left out {rows} that only repeated another.",
            source=rows.source,
            rows=counted(repeats, "row"),
        )
    return distinct


def load_table(source: Any, *, encoding: str | None = None, needs_counts: bool = True) -> Table:
    """Read a candidate table from a file, or check one that is a Polars or pandas frame.

    It has a text column `candidate`, its counts are possible, and its recorded settings are restored.

    Args:
        source: A path, or a Polars or pandas frame.
        encoding: That of a text file, where it is not recognised.
        needs_counts: Whether a row that lacks its counts, such as a term added by hand, is an error.
    """
    found = read_source(source, encoding)
    cells = _with_words(found)
    rows = whole_counts(_with_types(cells, found))
    if found.sidecar_for and not records.describes(found.record, rows.frame, found.sidecar_for):
        found = TableContent(found.name, found.rows)
        rows = whole_counts(_with_types(cells, found))
    floats = (column for column in rows.frame if column.dtype.is_float() and column.is_nan().any())
    rows = rows.with_columns(column.fill_nan(None) for column in floats)
    if needs_counts:
        _check_complete(rows)
    check_counts(rows.frame, rows.where)
    origin = origin_of(source) if isinstance(source, pl.DataFrame) else Origin()
    origin = replace(origin, settings={"collex": __version__, **found.record.get("settings", {})})
    if is_path(source):
        origin = replace(origin, read_from=Path(source).resolve())
    frame = _without_repeats(rows).frame
    numbers = (name for name, dtype in frame.schema.items() if dtype.is_numeric())
    own = [name for name in numbers if name not in COUNTS and name not in MEASURES]
    if own and not found.typed:
        origin = replace(origin, written=cells.frame.select("candidate", *map(cells.frame.get_column, own)))
    return with_origin(frame, origin)
