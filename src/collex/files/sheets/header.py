"""Finding the header of a sheet: a row of known headings, with nothing but a title above it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise

import regex

from collex.files.sheets.grid import Cells, Head, filled

# Given a row and those below it: how many headings it has, or None if it is data and ends the search.
Vocabulary = Callable[[Cells, Sequence[Cells]], int | None]

CERTAIN = 3  # with so many headings, a row is the header whatever stands above it
TITLE_ROWS = 10
_TITLE = regex.compile(r"^#|^\p{Lu}\p{Ll}|^\p{Lu}+ \p{Lu}|: |:$")


def find_header(head: Head, vocabulary: Vocabulary, depth: int = TITLE_ROWS) -> int | None:
    """The index of the header among the first `depth` rows, or None.

    A single heading such as "term" may be an entry or a title too, so a wider row below it is preferred.
    """
    rows, found = list(head.values()), None
    for index, cells in enumerate(rows[:depth]):
        headings = vocabulary(cells, rows[index + 1 :])
        if headings is None:
            break
        if headings >= CERTAIN or (headings > 1 and _has_only_titles_above(rows, index)):
            return index
        is_wider = found is None or len(filled(cells)) > len(filled(rows[found]))
        is_rival = headings == 1 and index < TITLE_ROWS and is_wider
        if is_rival and (_has_only_titles_above(rows, index) or _is_set_apart(head, index)):
            found = index
    return found


def count_title_rows(head: Head) -> int:
    """How many rows of a single phrase stand above rows that all have several cells, where no header is."""
    rows = list(head.values())
    count = next((index for index, cells in enumerate(rows) if len(filled(cells)) > 1), 0)
    is_title = all(_TITLE.search(filled(cells)[0]) for cells in rows[:count])
    return count if is_title and all(len(filled(cells)) > 1 for cells in rows[count:]) else 0


def is_spaced(cells: Cells) -> bool:
    """Whether a space follows each separator of a row, as it follows a comma in a sentence."""
    return all(cell.startswith(" ") for cell in cells[1:])


def _has_only_titles_above(rows: Sequence[Cells], index: int) -> bool:
    """A title has fewer cells than the header, or is one phrase that reads unlike the entries."""
    header = rows[index]
    entries = [filled(cells)[0] for cells in rows[index + 1 :]]
    are_like_titles = 2 * sum(_TITLE.search(entry) is not None for entry in entries) > len(entries)

    def is_title(cells: Cells) -> bool:
        first, *rest = filled(cells)
        if first.startswith("#") or 1 + len(rest) < len(filled(header)):
            return True
        is_phrase = not rest or ":" in first or (is_spaced(cells) and not is_spaced(header))
        return is_phrase and _TITLE.search(first) is not None and not are_like_titles

    return all(map(is_title, rows[:index]))


def _is_set_apart(head: Head, index: int) -> bool:
    """Whether an empty row, and none after it, parts this row from a title of one or two lines."""
    if not 0 < index <= 2:
        return False
    places = list(head)[: index + 2]
    gaps = [after - before > 1 for before, after in pairwise(places)]
    has_entry_above = any(filled(head[place])[0][0].islower() for place in places[:index])
    return gaps[index - 1] and not any(gaps[index:]) and not has_entry_above
