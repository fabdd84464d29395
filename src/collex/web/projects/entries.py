"""Dictionary entries: the collocations and examples that the user has ticked for each word."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from collex.core.errors import CollexError
from collex.files.outputs import Destination
from collex.profiles.options import CLASS_NAMES
from collex.report.page import render, write_page
from collex.tables import write_table
from collex.web.projects.project import Json, Project, read_versioned, write_versioned

FORMAT_VERSION = 1
KINDS = ("xlsx", "csv", "html")


class Item(NamedTuple):
    """A collocation of a word, or with `example` one of its examples.

    The word's own have no `collocation`. `subcorpus` is where `f` was counted, if not in the whole corpus.
    """

    word: str
    pos: str = ""
    group: str = ""
    collocation: str = ""
    subcorpus: str = ""
    f: int = 0
    example: str = ""
    source: str = ""

    @property
    def place(self) -> tuple[str, ...]:
        """The same for a collocation and its examples."""
        return self.word, self.pos, self.group, self.collocation, self.subcorpus


def _item_of(values: Any) -> Item:
    item = Item(**values)
    if not all(isinstance(value, type(usual)) for value, usual in zip(item, Item(""), strict=True)):
        raise TypeError("that is no part of an entry")
    return item


def items_of(project: Project) -> list[Item]:
    """In the order in which they were ticked."""
    path = project.folder / project.entries
    try:
        return list(map(_item_of, read_versioned(path, FORMAT_VERSION)["items"])) if path.exists() else []
    except (KeyError, TypeError):
        raise CollexError("{path} is damaged. Restore it from a copy.", path=path) from None


def tick(project: Project, values: Json, is_ticked: bool) -> list[Item]:
    """Add or remove one item, and give all. An example brings its collocation, and goes with it."""
    item = _item_of(values)
    with project.lock:
        items = items_of(project)
        if is_ticked:
            wanted = [item._replace(example="", source="")] * bool(item.collocation) + [item]
            if item.pos:  # lines that were ticked before the word's class was known
                items = [
                    each._replace(pos=item.pos) if each[:2] == (item.word, "") else each for each in items
                ]
            known = {(each.place, each.example) for each in items}
            items += [each for each in dict.fromkeys(wanted) if (each.place, each.example) not in known]
        else:
            items = [
                each for each in items if each.place != item.place or item.example not in ("", each.example)
            ]
        write_versioned(
            project.folder / project.entries, FORMAT_VERSION, {"items": [each._asdict() for each in items]}
        )
    return items


def _rows(items: list[Item]) -> pl.DataFrame:
    """A row for each example, and for each collocation without one.

    Words come in the order of the alphabet.
    """
    rows = pl.DataFrame(items, Item._fields, orient="row").with_row_index("ticked")
    place, example = list(Item._fields[:5]), pl.col("example")
    first_ticked = [pl.col("ticked").min().over(place[:size]) for size in (3, 5)]
    rows = rows.sort(pl.col("word").str.to_lowercase(), "word", "pos", *first_ticked, "ticked")
    return rows.filter((example != "") | (example == "").all().over(place)).select(
        pl.col("word").alias("headword"),
        pl.col("pos").replace(CLASS_NAMES).alias("word_class"),
        pl.col("group").alias("relation"),
        "collocation",
        pl.when(pl.col("collocation") != "").then("f"),
        "example",
        "source",
        "subcorpus",
    )


def write_entries(items: list[Item], path: Path, lang: str | None) -> None:
    """As a table, or as a page that a word processor opens too."""
    if not items:
        raise CollexError("There is no entry yet. Tick collocations and examples in a profile.")
    if path.suffix == ".html":
        write_page(render("entries.html", rows=_rows(items), lang=lang or ""), Destination(path))
    else:
        write_table(_rows(items), path)
