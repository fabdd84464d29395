"""A headword's profile as a page."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

import polars as pl

from collex.report.page import render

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
