"""What a label file says beside its labels: forms, notes, examples and the user's own columns."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

import polars as pl

from collex.core.columns import word_columns
from collex.core.keys import LIST_SEPARATOR, listed_texts
from collex.core.messages import note, some
from collex.tables.matching import as_keys
from collex.tables.own_columns import own_columns, own_texts
from collex.tables.rows import Rows
from collex.tables.sources import as_text, tidy


def _cells(rows: Rows, name: str) -> pl.Series:
    if name in rows.frame.columns and not rows.frame[name].dtype.is_nested():
        return as_text(rows, name)
    return pl.repeat(None, len(rows.frame), dtype=pl.String, eager=True)


def _as_json(columns: list[pl.Series], height: int) -> pl.Series:
    fields = pl.repeat("{}", height, eager=True)
    if not columns:
        return fields
    frame = pl.DataFrame(columns)
    filled = frame.select(pl.any_horizontal(pl.all().is_not_null())).to_series().arg_true()
    texts = [
        json.dumps({name: text for name, text in row.items() if text is not None}, ensure_ascii=False)
        for row in frame[filled].iter_rows(named=True)
    ]
    return fields.scatter(filled, pl.Series(texts, dtype=pl.String))


def _retyped_candidates(rows: Rows, entries: pl.Series) -> pl.Series:
    """The entries that differ from their words, and so were corrected by hand. The others are null."""
    words = word_columns(rows.frame.columns)
    if not words or "form" not in rows.frame.columns:
        return entries.clear(len(entries))
    cells = pl.DataFrame([_cells(rows, name) for name in words])
    key = cells.select(pl.concat_str(pl.all(), separator=" ", ignore_nulls=True)).to_series()
    return entries.set((as_keys(entries) == as_keys(key)).fill_null(True), None)


def _translations(rows: Rows, typed: pl.Series, judged: pl.Series) -> pl.Series:
    """What each row says of its translation: "" for none beside a label, and without one only an edit."""
    offered = listed_texts(pl.lit(_cells(rows, "translations"))).list.first()
    edited = pl.when(pl.lit(typed).ne_missing(offered)).then(typed)
    return pl.select(translation=pl.when(judged).then(typed.fill_null("")).otherwise(edited)).to_series()


def remarks(rows: Rows, entries: pl.Series, judged: pl.Series, settings: Mapping[str, Any]) -> pl.DataFrame:
    """For each row `shown`, `form`, `variants`, `example`, `note` and `fields`.

    collex writes the first variant as the form, so a form cell that differs from it is a correction.
    A headword counts as it stands.
    """
    # In a glossary the form is called `term`.
    form_column = "term" if "term" in rows.frame.columns and "form" not in rows.frame.columns else "form"
    own = own_columns(rows.frame, settings, [form_column])
    if own:
        note("{source}: kept with the labels: {own}.", source=rows.source, own=some(list(own), 12))
    texts = {column.name: column for column in own_texts(rows.frame, own)}
    if "translation" in texts or {"translation", "translations"} <= {*rows.frame.columns}:
        texts["translation"] = _translations(rows, texts.get("translation", _cells(rows, "")), judged)
    notes = texts.pop("note", _cells(rows, ""))
    cells = pl.DataFrame(
        {
            "cell": tidy(_cells(rows, form_column)),
            "headword": tidy(_cells(rows, "headword")),
            "variants": _cells(rows, "variants"),
            "examples": _cells(rows, "examples"),
        }
    )
    cell, written = pl.col("cell"), pl.col("written")
    retyped = _retyped_candidates(rows, entries)
    first = cells["variants"].str.extract(r"^(.+?) \(\d+\)\s*(?:\||$)")
    return cells.with_columns(written=tidy(first)).select(
        shown=pl.coalesce("headword", written, cell, pl.lit("")),
        form=pl.when(cell != written).then(cell).otherwise(retyped.fill_null("")),
        variants=pl.when(written.is_not_null()).then(pl.col("variants").str.strip_chars()),
        example=pl.col("examples").str.split(LIST_SEPARATOR).list.first().str.strip_chars().replace("", None),
        note=notes.fill_null(""),
        fields=_as_json(list(texts.values()), len(cells)),
    )
