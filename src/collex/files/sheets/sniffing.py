"""Quick looks at a file's first lines, to tell a table from a corpus."""

from __future__ import annotations

import re
from collections.abc import Iterable

from collex.core.columns import heading_key
from collex.files.sheets.delimited import SEPARATORS

# What stands before the first row in the count files of the Ngram Statistics Package. It gives their N.
NSP_START = re.compile(r"(?:\s*+@count\..*+\n)*+\s*+(\d++)[ \t]*+\n\s*+(?=.*<>)")

_TITLE_LINES = 20
# Names such as "term", "form" and "length" are left out, since they are a corpus's words too.
_TELLING_NAMES = {"candidate", "w1", "l1", "word1", "f", "f1", "b.tp"}


def rough_cells(line: str, separator: str) -> list[str]:
    """A line's cells without quotes and spaces around them.

    Enough for a header, which seldom needs quotes.
    """
    return [cell.strip(' "') for cell in line.split(separator)]


def names_column(cells: Iterable[str], name: str) -> bool:
    """Whether one of a row's cells is this name, apart from letter case and spacing."""
    return heading_key(name) in map(heading_key, cells)


def is_candidate_table(lines: list[str]) -> bool:
    """Whether a file's first lines are those of a table of candidates or labels, and of no corpus."""
    rows = (
        set(rough_cells(line.strip().lower(), separator))
        for line in lines[:_TITLE_LINES]
        for separator in SEPARATORS
        if separator in line
    )
    has_header = any(len(row & _TELLING_NAMES) > 1 or {"candidate", "label"} <= row for row in rows)
    return has_header or bool(NSP_START.match("\n".join(lines[: 2 * _TITLE_LINES])))
