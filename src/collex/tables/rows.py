"""The rows of a table or list, under its header."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from collex.core.columns import ENTRY_NAMES, heading_key, known_names, usual_name
from collex.core.errors import CollexError
from collex.core.messages import note
from collex.files.sheets.delimited import find_separator, read_delimited
from collex.files.sheets.grid import HEAD_ROWS, Cells, Grid, counting_from, filled, is_blank
from collex.files.sheets.header import find_header
from collex.measures import MEASURES


@dataclass(frozen=True)
class Rows(Grid):
    """A grid whose header, if it is `headed`, has become the names of its columns."""

    headed: bool = False
    overflow: int | None = None  # the place of the first row that has more cells than the header
    title: tuple[str, ...] = ()  # the cells above the header
    other_sheets: tuple[Grid, ...] = ()  # a workbook's worksheets that were not chosen


def rows_of_frame(source: str, frame: pl.DataFrame, *, headed: bool = False) -> Rows:
    """A frame's rows, with places that count from 1. Messages call it `source`."""
    return Rows(source, frame, counting_from(1, frame), headed=headed)


def _table_headings(cells: Cells, below: Sequence[Cells]) -> int:
    return known_names(cells)


def find_table_header(grid: Grid) -> int | None:
    """The index of the row that has the names of collex's columns, or None."""
    return find_header(grid.head(), _table_headings, HEAD_ROWS)


def grid_of_text(text: str, source: str, *, is_csv: bool) -> Grid:
    """The cells of a table or list in a text file."""
    separator = find_separator(text, _table_headings, is_csv=is_csv, depth=HEAD_ROWS)
    return read_delimited(text, source, separator, is_csv=is_csv)


def usual_names(written: Sequence[str]) -> list[str]:
    """A header with the known columns under their usual names. An exact spelling has first claim."""
    lower = [heading_key(name) for name in written]
    usual = [usual_name(name) for name in written]
    is_ucs = "w1" not in usual and {"l1", "l2"} <= set(lower)
    # Someone's own "MI" need not be our mi. It is taken so only where the whole header has capitals.
    is_capitalised = not any(name.islower() for name in written)
    names, taken = [], set(written)
    for name, low, new in zip(written, lower, usual, strict=True):
        if re.fullmatch(r"\*|\^.*\$", name):  # which Polars would read as a pattern for other columns
            new = f"{name}_"
        elif is_capitalised and low in MEASURES:
            new = low
        elif is_ucs and low in ("l1", "l2"):
            new = f"w{low[1]}"
        elif (name == "n" and "f1" not in usual) or ("candidate" in lower and low in ENTRY_NAMES[1:]):
            new = None  # without marginals, n is more likely a length or a frequency
        names.append(new if new and new not in taken else name)
        taken.add(names[-1])
    return names


def under_header(grid: Grid) -> Rows:
    """The rows below the header, or all if there is none, without empty columns that have no name."""
    index = find_table_header(grid)
    if index is None:
        frame = grid.frame.select(column.name for column in grid.frame if column.count())
        return Rows(grid.source, frame, grid.places, grid.unit)
    *above, header = list(grid.head().values())[: index + 1]
    title, body = tuple(cell for cells in above for cell in filled(cells)), grid.body(index)
    if title and known_names(header) == 1:
        note(
            "{source}: the list starts below {place}. Its title is {title!r}.",
            source=grid.source,
            place=grid.place(index),
            title=title[0][:60],
        )
    written = {
        column.name: " ".join((cell or "").split()) or f"column_{int(column.name) + 1}"
        for column, cell in zip(body.frame, grid.frame.row(index), strict=True)
        if (cell or "").strip() or not is_blank(column).all()
    }
    columns: dict[str, pl.Series] = {}
    for column, name in zip(written, usual_names(list(written.values())), strict=True):
        if name in columns:
            raise CollexError(
                "{where}: two columns are named {name!r}. Rename one of them.",
                where=grid.where(index),
                name=name,
            )
        columns[name] = body.frame[column]
    overflow = body.first_wider_than(len(header))
    return Rows(
        grid.source,
        pl.DataFrame(columns),
        body.places,
        grid.unit,
        headed=True,
        overflow=overflow,
        title=title,
    )
