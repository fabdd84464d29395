"""A headword's profile as a page."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from collex.files import PathLike
from collex.outputs import Destination, destination_for
from collex.report.page import in_frame, render, write_page
from collex.table import Table, origin_of
from collex.tables import table_destination, write_table

_HIGHEST_LOG_DICE = 14
_SHORTEST_STEM = 4


def _marked(example: str, form: str) -> list[tuple[str, bool]]:
    """The example in pieces, true for the words that look like those of the form."""
    words = re.findall(r"\w+", form.lower())
    stems = tuple(word[: max(len(word) - 2, _SHORTEST_STEM)] for word in words if len(word) >= _SHORTEST_STEM)
    return [
        (piece, piece.lower().removeprefix("ge").startswith(stems) or piece.lower().startswith(stems))
        for piece in re.split(r"(\w+)", example)
    ]


def profile_page(word: str, groups: Mapping[str, pl.DataFrame], settings: Mapping[str, Any]) -> str:
    """The page of a word's collocates. `groups` has the rows of each relation by its title."""
    sections = {
        title: [
            row
            | {
                "bar": max(row["log_dice"], 0) / _HIGHEST_LOG_DICE,
                "pieces": _marked(row["example"] or "", row["form"]),
            }
            for row in rows.iter_rows(named=True)
        ]
        for title, rows in groups.items()
    }
    return render("profile.html", word=word, sections=sections, settings=settings)


def _is_page(path: PathLike) -> bool:
    return Path(path).suffix.lower() in (".html", ".htm")


def profile_destination(path: PathLike, overwrite: bool = False, inputs: Sequence[Path] = ()) -> Destination:
    """Fail now, before the long work, if a profile may not be written to `path`."""
    return (Destination if _is_page(path) else table_destination)(path, overwrite, inputs)


@dataclass(frozen=True)
class Profile:
    """What goes with `word`. `table` has a row for each collocate. It shows its page in a notebook."""

    word: str
    table: Table

    def groups(self) -> dict[str, pl.DataFrame]:
        """The rows of each group, by its title."""
        return {str(title): rows for (title,), rows in self.table.group_by("group", maintain_order=True)}

    def html(self) -> str:
        """The profile as one page that opens offline."""
        return profile_page(self.word, self.groups(), self.table.settings)

    def save(self, path: PathLike | Destination, *, overwrite: bool = False) -> None:
        """Write a page (.html), or a table in any format.

        With `overwrite`, it also replaces a file that collex did not write, or that was edited since.
        """
        destination = destination_for(path, overwrite, origin_of(self.table).inputs)
        if _is_page(destination.path):
            write_page(self.html(), destination)
        else:
            write_table(self.table, destination)

    def _repr_html_(self) -> str:
        return in_frame(self.html())
