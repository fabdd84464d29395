"""The header and the columns of a CSV file, TSV file or worksheet that holds texts."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import polars as pl

from collex.core.columns import known_names
from collex.core.errors import CollexError
from collex.files.sheets.delimited import (
    ONE_COLUMN,
    SEPARATORS,
    find_separator,
    head_of_text,
    read_delimited,
    with_unix_line_ends,
)
from collex.files.sheets.grid import Cells, Grid, Head, column_of, filled
from collex.files.sheets.header import CERTAIN, find_header, is_spaced
from collex.files.sheets.sniffing import names_column
from collex.languages import file_words

CellsByColumn = dict[str, dict[int, Any]]  # each column's cells by row number

PROSE_WORDS = 4  # on average, in the cells of a column of running text
_NUMBER = re.compile(r"[\d\W_]*\d[\d\W_]*")  # dates and prices too


class TextTable(NamedTuple):
    """A sheet's cells, and how it was taken to be laid out, in words."""

    cells: CellsByColumn
    layout: str


def table_of_text(text: str, source: str, wanted: str | None, *, is_csv: bool) -> TextTable:
    """The columns of a CSV or TSV file. `wanted` is the name or number of the column of texts, if given."""
    text, vocabulary = with_unix_line_ends(text), partial(_named_headings, wanted)
    separator = find_separator(text, vocabulary, is_csv=True)
    head = head_of_text(text, separator)
    at = find_header(head, vocabulary)
    if _is_punctuation(separator, head, source, wanted) if at is None else len([*head.values()][at]) == 1:
        separator = ONE_COLUMN
    grid = read_delimited(text, source, separator, is_csv=is_csv)
    if grid.broken_quote:
        raise CollexError(
            "{source}, line {line}: this is no valid CSV. Check the quotes in this row.",
            source=source,
            line=grid.broken_quote,
        )
    return table_of_grid(grid, wanted, separator)


def table_of_grid(grid: Grid, wanted: str | None, separator: str = "") -> TextTable:
    """The columns of a sheet, named by its header, or without one 1, 2 and so on."""
    if not (head := grid.head()):
        return TextTable({}, "")
    at = _find_text_header(grid, wanted)
    if at is None:
        width = Counter(map(len, head.values())).most_common(1)[0][0]
        names, body = [str(number + 1) for number in range(width)], grid
    else:
        names, body = [name.strip() for name in head[grid.places[at]]], grid.body(at)
    is_other_table = known_names(names)  # which is refused for a better reason
    if at is not None and len({*filled(names)}) < len(filled(names)) and not is_other_table:
        raise CollexError(
            "{where}: two columns have the same name. Rename one of them.", where=grid.where(at)
        )
    if (line := body.first_wider_than(len(names))) and not is_other_table:
        raise CollexError(
            "{source}, line {line}: this row has more cells than the header's {count}. Put quotes around a "
            "text that holds {separator!r}.",
            source=grid.source,
            line=line,
            count=len(names),
            separator=separator,
        )
    cells: CellsByColumn = {name: {} for name in names}
    places = body.places.to_list()
    for name in cells:  # several columns may lack a name
        column = body.frame.select(pl.coalesce(pl.nth([at for at, each in enumerate(names) if each == name])))
        cells[name] = dict(zip(places, column.to_series().fill_null(""), strict=True))
    layout = [f"{SEPARATORS[separator]} between cells"] if separator in SEPARATORS else []
    layout.append("no header" if at is None else f"the header in {grid.place(at)}")
    return TextTable(cells, ", ".join(layout))


def _usual_name() -> re.Pattern[str]:
    """What columns of such tables are often called, in any language."""
    return re.compile(rf"(?i)(?:\b|_)(?:{'|'.join(map(re.escape, file_words('text_headings')))})(?:\b|_)")


def _is_sentence(cell: str) -> bool:
    return len(cell.split()) > PROSE_WORDS or (" " in cell.strip() and cell.rstrip().endswith((".", "!")))


def _is_punctuation(separator: str, head: Head, source: str, wanted: str | None) -> bool:
    """Whether the file is a text a line, whose commas or semicolons only seem to separate cells."""
    rows = list(head.values())
    split = [cells for cells in rows if len(cells) > 1]
    if separator not in ",;" or 2 * sum(map(is_spaced, split)) <= len(split):
        return not split
    if len(set(map(len, rows))) > 1 and not all(_NUMBER.fullmatch(cells[0]) for cells in split[1:] or split):
        return True
    is_table = any(map(_usual_name().fullmatch, filled(split[0]))) or _NUMBER.fullmatch(rows[-1][0])
    if not (is_table or (wanted or "").isdigit()):
        raise CollexError(
            "{source}: the {separator} may separate columns, or belong to the text.",
            "Give the column's number with {--text-column}.",
            "If each line is one text, add a first line that says: text",
            source=source,
            separator=SEPARATORS[separator],
        )
    return False


def _named_headings(wanted: str | None, cells: Cells, below: Sequence[Cells]) -> int:
    """The vocabulary for a row that names the column of texts, or the columns of a table of candidates."""
    if not (names_column(cells, wanted or "text") or known_names(cells) > 1):
        return 0
    if any(_NUMBER.fullmatch(cell) or _is_sentence(cell) for cell in cells):
        return 0 if (wanted or "").isdigit() else 2
    return CERTAIN


def _unnamed_headings(source: str, head: Head, cells: Cells, below: Sequence[Cells]) -> int | None:
    """The vocabulary that takes the first full row if it is unlike the rest. Raises an error in doubt."""
    usual_width = Counter(len(filled(row)) for row in head.values()).most_common(1)[0][0]
    names = filled(cells)
    has_index = len(cells) > 1 and not cells[0] and all(cells[1:])  # pandas leaves the first name empty
    if len(names) + has_index < min(max(usual_width - 1, 2), usual_width):
        return 0
    if names == [str(number) for number in range(len(names))]:  # as pandas names columns
        return CERTAIN
    for at, name in enumerate(map(str.strip, cells)):
        values = column_of(below, at)
        if name and values and all(map(_NUMBER.fullmatch, values)):
            return None if _NUMBER.fullmatch(name) else CERTAIN
        if name in values and cells not in below:
            return None
    longest = max(names, key=lambda name: len(name.split()))
    if " " not in longest or any(map(_usual_name().fullmatch, names)):
        return CERTAIN
    if _is_sentence(longest) and not longest.endswith(("?", ":")):
        return None
    if not _is_sentence(longest) and any(map(_usual_name().search, names)):
        return CERTAIN
    raise CollexError(
        "{source}, line {line}: {cell!r} may be the name of a column, or the first text.",
        "Give {--text-column} the name of the column of texts or, with no header, its number: "
        "{--text-column:{number}}.",
        source=source,
        line=list(head)[-1 - len(below)],
        cell=longest,
        number=[cell.strip() for cell in cells].index(longest) + 1,
    )


def _find_text_header(grid: Grid, wanted: str | None) -> int | None:
    """The index of the header, or None. Raises an error where nothing shows whether a row is one."""
    head = grid.head()
    at = find_header(head, partial(_named_headings, wanted))
    if at is None:
        return (
            None
            if (wanted or "").isdigit()
            else find_header(head, partial(_unnamed_headings, grid.source, head))
        )
    *above, header = list(head.values())[: at + 1]
    if (
        sum(len(filled(cells)) >= len(filled(header)) and any(map(_is_sentence, cells)) for cells in above)
        > 2
    ):
        raise CollexError(
            "{where}: this row may be the header, or a text like those above it. Delete the rows above it, "
            "or add a header as the first line.",
            where=grid.where(at),
        )
    return at
