"""Lists of words and phrases: gold lists, stop lists and known terms."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import polars as pl

from collex.core.errors import CollexError
from collex.core.paths import is_path
from collex.files.sheets.grid import is_blank
from collex.languages import UNKNOWN, Language
from collex.languages.same_term import may_hide_letters
from collex.tables.matching import as_keys
from collex.tables.rows import Rows, rows_of_frame
from collex.tables.sources import TableContent, as_text, candidates_of, is_frame, read_source, tidy


def read_once(source: Any, encoding: str | None, language: Language) -> Any:
    """A path or frame as a `TableContent`, for several readers to look at. Anything else stays as it is."""
    return read_source(source, encoding, language) if is_path(source) or is_frame(source) else source


def list_rows(source: Any, encoding: str | None = None, language: Language = UNKNOWN) -> Rows:
    """The rows of a list that is given as a path, a frame, a `TableContent` or its entries."""
    if isinstance(source := read_once(source, encoding, language), TableContent):
        return source.rows if candidates_of(source.rows) is not None else _join_indented(source.rows)
    if not isinstance(source, Iterable):
        raise CollexError("Expected a path or a list of words, not {kind}.", kind=type(source).__name__)
    entries = [_as_entry(entry) for entry in source]
    return rows_of_frame("the list", pl.DataFrame({"0": entries}, schema={"0": pl.String}))


def _as_entry(entry: Any) -> str | None:
    if isinstance(entry, tuple | list):
        return " ".join(map(str, entry))
    return None if entry is None or entry != entry else str(entry)  # NaN is pandas' empty cell


def _join_indented(rows: Rows) -> Rows:
    """The rows without a header. Where each has only one cell, those are brought into one column."""
    frame = rows.frame
    if rows.headed or frame.width < 2:
        return replace(rows, headed=False)
    filled = pl.DataFrame([~is_blank(column) for column in frame])
    if (filled.sum_horizontal() == 1).all():  # one column, with some entries indented
        cells = (
            column.zip_with(keep, column.clear(len(column)))
            for column, keep in zip(frame, filled, strict=True)
        )
        return replace(rows, frame=pl.select(pl.coalesce(*cells)))
    return rows


def entries_of(rows: Rows) -> pl.Series:
    """Each row's entry as written: from the column headed `term` or `candidate`, else the first."""
    entries = candidates_of(rows) if rows.headed else None
    if entries is not None:
        return entries
    if rows.frame.width == 0:
        return pl.Series("candidate", [], pl.String)
    return tidy(as_text(rows, rows.frame.columns[0])).alias("candidate")


def as_distinct_keys(entries: pl.Series, language: Language) -> pl.Series:
    """The distinct entries as keys. One in capitals also stands for the letters that those may hide."""
    keys = as_keys(entries)
    if hidden := {capital.lower(): letter for letter, capital in language.casing.capitals.items()}:
        keys = pl.concat([keys, keys.filter(may_hide_letters(entries, language)).str.replace_many(hidden)])
    return keys.unique(maintain_order=True)
