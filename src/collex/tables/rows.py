"""The cells of a file as text, each row with its place, and where the header stands among them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import polars as pl
import regex

from collex.core.columns import known_names
from collex.core.errors import CollexError
from collex.core.messages import Message, note
from collex.tables.names import usual_names

HEAD_ROWS = 200  # a header is looked for this far down
_MOST_TITLE_ROWS = 6
_TITLE = regex.compile(r"^#|^\p{Lu}\p{Ll}|^\p{Lu}+ \p{Lu}|: |:$")

Cells = Sequence[str | None]


@dataclass(frozen=True)
class Rows:
    """Rows that know where they came from. Without a header, the columns are "0", "1" and so on."""

    source: str
    frame: pl.DataFrame
    places: pl.Series
    unit: str = "row"
    headed: bool = False
    overflow: int | None = None  # the place of the first row that has more cells than the header
    title: tuple[str, ...] = ()  # the cells above the header
    headings: tuple[str, ...] = ()  # a header whose names collex does not know
    other_sheets: tuple[Rows, ...] = ()  # a workbook's worksheets that were not chosen

    def place(self, index: int) -> str:
        """A row's place in its file: "line 7"."""
        return f"{self.unit} {self.places[index]}"

    def where(self, index: int) -> Message:
        """A row's file and place, for a message."""
        return Message("{source}, {place}", source=self.source, place=self.place(index))

    def both(self, first: int, second: int) -> Message:
        """The file and the places of two rows, for a message."""
        return Message("{where} and {place}", where=self.where(first), place=self.place(second))

    def filter(self, keep: pl.Series) -> Rows:
        """Only the rows that the mask marks."""
        if keep.all():
            return self
        return replace(self, frame=self.frame.filter(keep), places=self.places.filter(keep))

    def after(self, index: int) -> Rows:
        """Only the rows below this one."""
        return replace(self, frame=self.frame[index + 1 :], places=self.places[index + 1 :])

    def with_columns(self, *columns: Any) -> Rows:
        """The rows with these columns added or replaced, as in Polars."""
        return replace(self, frame=self.frame.with_columns(*columns))


def numbered(source: str, frame: pl.DataFrame, *, headed: bool = False) -> Rows:
    """A frame's rows, with places that count from 1. Messages call it `source`."""
    return Rows(source, frame, pl.int_range(1, len(frame) + 1, eager=True), headed=headed)


def first_true(mask: pl.Series) -> int | None:
    """The index of the first true value, or None."""
    return mask.arg_true()[0] if mask.any() else None


def is_blank(cells: pl.Series) -> pl.Series:
    """Which cells are empty or hold only white space."""
    return (cells.str.strip_chars() == "").fill_null(True)


def without_blanks(rows: Rows) -> Rows:
    """Without the rows and columns that hold nothing."""
    filled = [column for column in rows.frame if column.null_count() < len(column)]
    blank = pl.int_range(len(rows.frame), eager=True)
    for column in filled:  # few rows are left to look at after the first
        blank = blank.filter(is_blank(column.gather(blank)))
    rows = rows.filter(pl.repeat(True, len(rows.frame), eager=True).scatter(blank, False))
    return replace(rows, frame=rows.frame.select(column.name for column in filled))


def _filled(cells: Cells) -> list[str]:
    return [cell.strip() for cell in cells if cell and cell.strip()]


def header_index(head: Sequence[Cells], places: Sequence[int]) -> int | None:
    """Which of the first rows, none of them empty, is the header.

    "term" can be an entry as well, and "length" the cell beside it. So a row with so few known names must
    have nothing but a title above it.
    """
    scores = [known_names(cells) for cells in head]
    if max(scores, default=0) > 1:
        index = next(index for index, score in enumerate(scores) if score > 1)
        return index if scores[index] > 2 or _has_only_titles_above(head, index) else None
    found = None
    for index, score in enumerate(scores[: _MOST_TITLE_ROWS + 1]):
        if not score or (found is not None and len(_filled(head[index])) <= len(_filled(head[found]))):
            continue
        gaps = [after - before > 1 for before, after in pairwise(places[: index + 2])]
        set_apart = 0 < index <= 2 and gaps[index - 1] and not any(gaps[index:])
        set_apart = set_apart and not any(
            _filled(cells)[0][0].islower() for cells in head[:index] if _filled(cells)
        )
        if set_apart or _has_only_titles_above(head, index):
            found = index
    return found


def _has_only_titles_above(head: Sequence[Cells], index: int) -> bool:
    width, above = len(_filled(head[index])), map(_filled, head[:index])
    return all(len(cells) < width or _is_title(cells, head[index + 1 :]) for cells in above)


def _is_title(cells: list[str], below: Sequence[Cells]) -> bool:
    """Whether a row reads like a title, unlike most entries."""
    entries = [_filled(row)[0] for row in below if _filled(row)]
    alike = sum(_TITLE.search(entry) is not None for entry in entries)
    return cells[0].startswith("#") or (_TITLE.search(cells[0]) is not None and alike * 2 <= len(entries))


def find_header(rows: Rows) -> int | None:
    """The index of the header among the first rows, or None if there is none."""
    return header_index(rows.frame.head(HEAD_ROWS).rows(), rows.places.head(HEAD_ROWS).to_list())


def under_header(rows: Rows, index: int | None) -> Rows:
    """The rows below this one, in columns that it names."""
    if index is None:
        return rows
    header, body = rows.frame.row(index), rows.after(index)
    title = tuple(cell for cells in rows.frame.head(index).rows() for cell in _filled(cells))
    if title and known_names(header) == 1:
        note(
            "{source}: the list starts below {place}. Its title is {title!r}.",
            source=rows.source,
            place=rows.place(index),
            title=title[0][:60],
        )
    if len(_filled(header)) > 1:  # files that were joined repeat their header
        again = (pl.nth(at).eq_missing(cell) for at, cell in enumerate(header))
        body = body.filter(~body.frame.select(pl.all_horizontal(again)).to_series())
    written = {
        column.name: " ".join((cell or "").split()) or f"column_{int(column.name) + 1}"
        for column, cell in zip(body.frame, header, strict=True)
        if _filled([cell]) or not is_blank(column).all()
    }
    names: dict[str, str] = {}
    for column, name in zip(written, usual_names(list(written.values())), strict=True):
        if name in names:
            raise CollexError(
                "{where}: two columns are named {name!r}. Rename one of them.",
                where=rows.where(index),
                name=name,
            )
        names[name] = column
    frame = pl.DataFrame({name: body.frame[column] for name, column in names.items()})
    return replace(body, frame=frame, headed=True, title=title)
