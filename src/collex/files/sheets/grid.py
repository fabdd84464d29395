"""The cells of a sheet, with the place of each row in its file."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import polars as pl

from collex.core.messages import Message

HEAD_ROWS = 200  # so many rows are enough to tell how a sheet is laid out

Cells = Sequence[str]  # an empty cell is ""
Head = Mapping[int, Cells]  # the first rows that hold anything, by their places


@dataclass(frozen=True)
class Grid:
    """Rows that know where they came from. As it is read, the columns are "0", "1" and so on, and text."""

    source: str  # what messages call it
    frame: pl.DataFrame
    places: pl.Series  # each row's number, or the line that it starts on
    unit: str = "row"
    widths: Mapping[int, int] = field(default_factory=dict)  # of a text file's first rows, by their places
    broken_quote: int | None = None  # the first line of a CSV file with a quote that is not closed properly

    def place(self, index: int) -> str:
        """A row's place in its file: "line 7"."""
        return f"{self.unit} {self.places[index]}"

    def where(self, index: int) -> Message:
        """A row's file and place, for a message."""
        return Message("{source}, {place}", source=self.source, place=self.place(index))

    def both(self, first: int, second: int) -> Message:
        """The file and the places of two rows, for a message."""
        return Message("{where} and {place}", where=self.where(first), place=self.place(second))

    def filter(self, keep: pl.Series) -> Self:
        """Only the rows that the mask marks."""
        if keep.all():
            return self
        return replace(self, frame=self.frame.filter(keep), places=self.places.filter(keep))

    def after(self, index: int) -> Self:
        """Only the rows below this one."""
        return replace(self, frame=self.frame[index + 1 :], places=self.places[index + 1 :])

    def with_columns(self, *columns: Any) -> Self:
        """The rows with these columns added or replaced, as in Polars."""
        return replace(self, frame=self.frame.with_columns(*columns))

    def rows(self) -> Iterator[tuple[int, Cells]]:
        """Each row's place and cells."""
        return zip(self.places, self.frame.fill_null("").iter_rows(), strict=True)

    def head(self) -> Head:
        """The first rows. Those of a text file have as many cells as their lines."""
        first = replace(self, frame=self.frame[:HEAD_ROWS], places=self.places[:HEAD_ROWS])
        return {place: cells[: self.widths.get(place)] for place, cells in first.rows()}

    def body(self, header: int) -> Self:
        """The rows below the one with this index, without its repeats, as joined files have them."""
        names, body = self.frame.row(header), self.after(header)
        if len(filled(self.head()[self.places[header]])) < 2:  # a single word may be an entry too
            return body
        is_repeat = pl.all_horizontal(pl.nth(at).eq_missing(name) for at, name in enumerate(names))
        return body.filter(~body.frame.select(is_repeat).to_series())

    def first_wider_than(self, width: int) -> int | None:
        """The place of the first row that holds anything past so many cells."""
        found = (first_true(~is_blank(column)) for column in self.frame.get_columns()[width:])
        return min((self.places[index] for index in found if index is not None), default=None)

    def without_blank_rows(self) -> Self:
        """Only the rows that hold anything."""
        blank = pl.int_range(len(self.frame), eager=True)
        for column in self.frame:  # few rows are left to look at after the first
            blank = blank.filter(is_blank(column.gather(blank)))
        return self.filter(pl.repeat(True, len(self.frame), eager=True).scatter(blank, False))


def counting_from(first: int, frame: pl.DataFrame) -> pl.Series:
    """The places of rows that follow each other."""
    return pl.int_range(first, first + len(frame), eager=True)


def filled(cells: Cells) -> list[str]:
    """The cells that hold anything, without spaces around them."""
    return [text for cell in cells if (text := cell.strip())]


def column_of(rows: Sequence[Cells], index: int) -> list[str]:
    """What these rows hold in one column."""
    return filled([cells[index] for cells in rows if index < len(cells)])


def first_true(mask: pl.Series) -> int | None:
    """The index of the first true value, or None."""
    return mask.arg_true()[0] if mask.any() else None


def is_blank(cells: pl.Series) -> pl.Series:
    """Which cells are empty or hold only white space."""
    return (cells.str.strip_chars() == "").fill_null(True)
