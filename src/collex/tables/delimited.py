"""Writing CSV and TSV so that a spreadsheet takes no text for a formula, and undoing that."""

from __future__ import annotations

import io
from collections.abc import Sequence
from typing import IO

import polars as pl

_FORMULA_START = r"[=+\-@']"
_ROWS_AT_ONCE = 200_000


def _replaced(frame: pl.DataFrame, texts: Sequence[str], pattern: str, new: str) -> pl.DataFrame:
    """The frame with a pattern replaced in these columns. Most lack it, and are not copied."""
    found = (frame[name] for name in texts if frame[name].str.contains(pattern).any())
    return frame.with_columns(column.str.replace_all(pattern, new) for column in found)


def _escaped(frame: pl.DataFrame, texts: Sequence[str], csv: bool, for_people: bool) -> pl.DataFrame:
    if not csv:
        frame = _replaced(frame, texts, r"[\t\r\n]", " ")
    if csv or for_people:
        frame = _replaced(frame, texts, f"^({_FORMULA_START})", "'${1}")
    if for_people and not csv:  # only a quote at a cell's start would swallow the next cells
        cell = pl.col(texts)
        quoted = ('"' + cell.str.replace_all('"', '""', literal=True) + '"').name.keep()
        frame = frame.with_columns(pl.when(cell.str.contains('^ *"')).then(quoted).otherwise(cell))
    return frame


def write_delimited(
    frame: pl.DataFrame,
    stream: IO[bytes],
    *,
    csv: bool,
    for_people: bool = False,
    numbers: Sequence[pl.Series] = (),
) -> None:
    """Write CSV or TSV, with a header.

    Args:
        frame: It has only numbers, truth values and text.
        stream: A failure to write to it is an ordinary `OSError`.
        csv: Whether to write CSV, in which a text that starts like a formula gets an apostrophe.
        for_people: Whether TSV gets those too, and quotes around a text that starts with one.
        numbers: Columns of numbers that are already spelled out.
    """
    texts = [column.name for column in frame if column.dtype == pl.String]
    names = _escaped(pl.DataFrame({"name": frame.columns}, {"name": pl.String}), ["name"], csv, for_people)
    header = pl.DataFrame({str(at): [name] for at, name in enumerate(names["name"])})
    frame = _escaped(frame, texts, csv, for_people).with_columns(numbers)
    for part in (header, *frame.iter_slices(_ROWS_AT_ONCE)):
        buffer = io.BytesIO()
        part.write_csv(
            buffer,
            include_bom=csv and part is header,  # Excel needs it to read UTF-8
            include_header=False,
            separator="," if csv else "\t",
            quote_style="necessary" if csv else "never",
        )
        stream.write(buffer.getbuffer())


def may_be_escaped(words: pl.Series) -> bool:
    """Whether no word starts in a way that `write_delimited` would have put an apostrophe before."""
    return not words.str.contains(r"^(?:[=+\-@]|'[^=+\-@']|'$)").any()


def unescaped(frame: pl.DataFrame, *, quotes: bool = False) -> pl.DataFrame:
    """A frame of text without the apostrophes, and perhaps the `quotes`, that `write_delimited` put on."""

    def restored(cells: pl.Series) -> pl.Series:
        if quotes and (is_quoted := cells.str.starts_with('"')).any():
            inner = cells.str.head(-1).str.slice(1).str.replace_all('""', '"', literal=True)
            cells = inner.zip_with(is_quoted, cells)
        return cells.str.replace(f"^'({_FORMULA_START})", "$1") if cells.str.starts_with("'").any() else cells

    names = restored(pl.Series(frame.columns, dtype=pl.String))
    names = names if names.is_unique().all() else pl.Series(frame.columns)
    return pl.DataFrame([restored(column).alias(name) for column, name in zip(frame, names, strict=True)])
