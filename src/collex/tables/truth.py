"""The ways in which people write true and false."""

from __future__ import annotations

import polars as pl

from collex.errors import CollexError
from collex.messages import some
from collex.tables.names import COUNTS, LABELS, is_text
from collex.tables.rows import Rows, first_true
from collex.tables.sources import as_text

_TRUE = "1 true t yes y tp wahr ja j waar vrai oui verdadero sí"
_FALSE = "0 false f no n fp falsch nein onwaar nee faux non falso"
_MEANING = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)
_UNKNOWN = ["", "?", "na", "n/a", "#n/a", "nan", "null"]


def _spelled(rows: Rows, name: str) -> pl.Series:
    cells = as_text(rows, name).str.normalize("NFKC").str.strip_chars().str.to_lowercase()
    cells = cells.str.replace(r"^([01])(?:[.,]0+)?(?:e\+?0+)?$", "$1").str.strip_suffix(".")
    return cells.set(cells.is_in(_UNKNOWN), None)


def is_truth(rows: Rows, name: str) -> pl.Series:
    """For each cell whether it is a label. Null where it is empty."""
    return _spelled(rows, name).is_in(list(_MEANING))


def truth_values(rows: Rows, name: str) -> pl.Series:
    if rows.frame[name].dtype == pl.Boolean:
        return rows.frame[name].alias("label")
    cells = _spelled(rows, name)
    if (row := first_true(~cells.is_in(list(_MEANING)))) is not None:
        raise CollexError(
            f"{rows.where(row)}: {rows.frame[name][row]!r} is not a label. "
            "Write 1 or 0, true or false, yes or no, or leave the cell empty."
        )
    return cells.replace_strict(_MEANING, default=None, return_dtype=pl.Boolean).alias("label")


def _holds_labels(rows: Rows, name: str, wanted: bool) -> bool:
    if rows.frame[name].dtype.is_nested():
        return False
    cells = _spelled(rows, name).drop_nulls()
    known = cells.is_in(list(_MEANING))
    if name in LABELS or (wanted and len(cells)):
        return known.sum() * 2 >= len(cells)
    # Not counts that are mostly 1, nor N for noun or f for feminine.
    numbers = cells.filter(~known).cast(pl.Float64, strict=False).is_not_null().any()
    return known.sum() * 2 >= len(cells) and not numbers and not cells.is_in(["n", "f"]).all()


def truth_columns(rows: Rows, *, wanted: bool = False) -> list[str]:
    """The columns beside the entries that hold true and false. Where one is `wanted`, most cells will do."""
    names = rows.frame.columns if rows.headed else rows.frame.columns[1:]
    return [
        name
        for name in names
        if not is_text(name) and name not in COUNTS and _holds_labels(rows, name, wanted)
    ]


def label_column(rows: Rows) -> str:
    """`label` or `b.TP`, else the only column of true and false."""
    names = [name for name in LABELS if name in rows.frame.columns][:1]
    names = names or truth_columns(rows) or truth_columns(rows, wanted=True)
    if not names:
        raise CollexError(
            f"{rows.source} has no column of labels. It needs the columns `candidate` and `label`. "
            "A list of true candidates only is given as --gold."
        )
    if len(names) > 1:
        shown = names if rows.headed else [str(int(name) + 1) for name in names]
        raise CollexError(
            f"{rows.source} has several true/false columns ({some(shown)}). Head one of them `label`, "
            "or give each annotator a file."
        )
    return names[0]
