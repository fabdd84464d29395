"""The ways in which people write true and false."""

from __future__ import annotations

from difflib import get_close_matches

import polars as pl

from collex.core.columns import COUNTS, KNOWN, LABELS, is_text
from collex.core.errors import CollexError
from collex.core.messages import note, some
from collex.files.sheets.grid import first_true
from collex.languages import file_words
from collex.tables.own_columns import score_columns
from collex.tables.rows import Rows
from collex.tables.sources import as_text

_UNKNOWN = ["", "?", "na", "n/a", "#n/a", "nan", "null"]


def label_meanings() -> dict[str, bool]:
    """The words for true and false, in lower case."""
    true, false = ("1", "tp", *file_words("true")), ("0", "fp", *file_words("false"))
    return dict.fromkeys(true, True) | dict.fromkeys(false, False)


def _label_texts(rows: Rows, name: str) -> pl.Series:
    """A column in lower case, with 1.0 as 1, and null for a cell that says nothing."""
    cells = as_text(rows, name).str.normalize("NFKC").str.strip_chars().str.to_lowercase()
    cells = cells.str.replace(r"^([01])(?:[.,]0+)?(?:e\+?0+)?$", "$1").str.strip_suffix(".")
    return cells.set(cells.is_in(_UNKNOWN), None)


def marks_labels(rows: Rows, name: str) -> pl.Series:
    """For each cell whether it is a label. Null where it is empty."""
    return _label_texts(rows, name).is_in(list(label_meanings()))


def resembles_a_label(text: str) -> bool:
    """Whether a cell that is no label may be meant as one: a number, one sign, or a slip like *yse*."""
    text = text.strip().lower()
    same_letters = any(sorted(text) == sorted(word) for word in label_meanings())
    near = get_close_matches(text, label_meanings(), cutoff=0.8)
    return len(text) == 1 or any(map(str.isdigit, text)) or same_letters or bool(near)


def is_odd_one_out(rows: Rows, name: str, row: int) -> bool:
    """Whether this label is a word, and the others are several and all 1 or 0."""
    cells = _label_texts(rows, name)
    others = cells[row + 1 :].drop_nulls()
    return cells[row].isalpha() and len(others) > 2 and bool(others.is_in(["0", "1"]).all())


def truth_values(rows: Rows, name: str) -> pl.Series:
    """A column's labels as true, false and null. Any other cell is an error."""
    if rows.frame[name].dtype == pl.Boolean:
        return rows.frame[name].alias("label")
    cells = _label_texts(rows, name)
    if (row := first_true(~cells.is_in(list(label_meanings())))) is not None:
        raise CollexError(
            "{where}: {cell!r} is not a label. Write 1 or 0, true or false, yes or no, or leave the cell "
            "empty.",
            where=rows.where(row),
            cell=rows.frame[name][row],
        )
    return cells.replace_strict(label_meanings(), default=None, return_dtype=pl.Boolean).alias("label")


def _holds_labels(rows: Rows, name: str, wanted: bool) -> bool:
    if rows.frame[name].dtype.is_nested():
        return False
    cells = _label_texts(rows, name).drop_nulls()
    known = cells.is_in(list(label_meanings()))
    if name in LABELS or (wanted and len(cells)):
        return known.sum() * 2 >= len(cells)
    # Not counts that are mostly 1, nor N for noun or f for feminine.
    numbers = cells.filter(~known).cast(pl.Float64, strict=False).is_not_null().any()
    return known.sum() * 2 >= len(cells) and not numbers and not cells.is_in(["n", "f"]).all()


def truth_columns(rows: Rows, *, wanted: bool = False) -> list[str]:
    """The columns beside the entries that hold true and false. Where one is `wanted`, most cells will do."""
    names = rows.frame.columns if rows.headed else rows.frame.columns[1:]
    of_collex = {*COUNTS, *score_columns(), "is_name", "certainty", KNOWN}  # scores may be 0 or 1 too
    return [
        name
        for name in names
        if not is_text(name) and name not in of_collex and _holds_labels(rows, name, wanted)
    ]


def _column_names(rows: Rows, names: list[str]) -> str:
    return some([str(int(name) + 1) if name.isdigit() and not rows.headed else name for name in names])


def named_label_column(rows: Rows) -> str | None:
    """`label`, else `b.TP`. Says so where another column could have been meant, and stops where one was."""
    name = next((name for name in LABELS if name in rows.frame.columns), None)
    if name is None:
        return None
    others = [each for each in truth_columns(rows) if each != name and _label_texts(rows, each).count()]
    if others and not _label_texts(rows, name).count():
        raise CollexError(
            "{source}: the column {name} is empty, but there are labels in {others}. Move them, or delete "
            "the empty column and head the right one `label`.",
            source=rows.source,
            name=name,
            others=some(others),
        )
    if others:
        note(
            "{source}: the labels are those in the column {name}, not in {others}.",
            source=rows.source,
            name=name,
            others=some(others),
        )
    return name


def label_column(rows: Rows) -> str:
    """`label` or `b.TP`, else the only column of true and false."""
    if name := named_label_column(rows):
        return name
    found = truth_columns(rows) or truth_columns(rows, wanted=True)
    names = [name for name in found if _label_texts(rows, name).count()]
    if not names:
        raise CollexError(
            "{source} has no column of labels. Add a column `label`, with yes or no in each row that you "
            "judged.",
            "To evaluate against a list of true candidates, use {collex evaluate:--gold}.",
            source=rows.source,
        )
    if len(names) > 1:
        raise CollexError(
            "{source} has several true/false columns ({column_names}). Head one of them `label`, or give "
            "each annotator a file.",
            source=rows.source,
            column_names=_column_names(rows, names),
        )
    note(
        "{source}: the labels are taken from the column {column_names}.",
        source=rows.source,
        column_names=_column_names(rows, names),
    )
    return names[0]
