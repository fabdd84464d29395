"""What a label store records, and the frame in which labels from any source are matched and counted."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import polars as pl

from collex.labels.terms import JudgedTerm

DECISIONS = ("open", "accepted", "rejected", "skipped")
LABELS = {"accepted": True, "rejected": False}
BIASED_DRAWS = ("list", "learner")
TRANSLATION = "translation"  # in `fields`: the one that was accepted, chosen or typed. "" says there is none


class Judgement(NamedTuple):
    """All that one annotator says of one term, from one moment on."""

    id: str
    annotator: str
    term: str  # its id
    decision: str
    drawn: str
    form: str = ""  # what the person typed or chose
    note: str = ""
    sample: str | None = None  # the random sample that drew it
    source: str | None = None  # the file that it was imported from
    replaces: str | None = None
    time: str = ""
    shown: str = ""  # the form that the person was shown
    form_since: str = ""  # when `form` was typed, or without one, when the decision was made
    fields: str = "{}"  # JSON: any named texts, such as a definition
    entry: str = ""  # the term as a sheet wrote it
    blind: int = 0  # 1 if it was given in its sample's own view, out of sight of the scores
    target_lang: str | None = None  # that of its translation
    action: str = ""  # shared by judgements that are saved and undone together

    @property
    def translation(self) -> str | None:
        """The translation that it keeps, or None if the table's still counts."""
        text: str | None = json.loads(self.fields).get(TRANSLATION)
        return text


class Sample(NamedTuple):
    """A random sample that was drawn on the review page. Its id is also that of the action."""

    id: str
    annotator: str
    time: str
    design: dict[str, Any]
    members: list[str]  # the ids of its terms


class Example(NamedTuple):
    """A term in use."""

    text: str
    whole: bool = True  # a sentence, and not a concordance line that may be cut off
    document: str | None = None  # None if it came from a table, a sheet or an earlier release


_TEXTS = pl.List(pl.String)
_OF_TERM = dict.fromkeys(JudgedTerm._fields[1:], pl.String()) | {
    "keys": _TEXTS,
    "spellings": _TEXTS,
    "has_old_key": pl.Boolean(),
}
_COLUMNS = dict.fromkeys(Judgement._fields, pl.String()) | {"blind": pl.Int8()} | _OF_TERM
_DERIVED = {
    "candidate": pl.col("keys").list.first(),
    "label": pl.col("decision").replace_strict(LABELS, default=None, return_dtype=pl.Boolean),
}
# Whether a judgement is more than the trace of one that was taken back.
SAYS_ANYTHING = (
    (pl.col("decision") != "open") | (pl.col("form") + pl.col("note") != "") | (pl.col("fields") != "{}")
)
# Whether a label is for a term that was typed into a sheet, and has never been a table's row.
IS_TYPED = pl.col("source").is_not_null() & pl.col("shown").eq("") & pl.col("seen_in").is_null()


def _frame(rows: list[tuple[Any, ...]], schema: Mapping[str, pl.DataType]) -> pl.DataFrame:
    """Polars takes many times longer for lists that come from Python than for JSON."""
    lists = [name for name, kind in schema.items() if kind == _TEXTS]
    columns = zip(schema, zip(*rows, strict=True) if rows else [()] * len(schema), strict=True)
    cells = {name: list(map(json.dumps, each) if name in lists else each) for name, each in columns}
    frame = pl.DataFrame(cells, {**schema, **dict.fromkeys(lists, pl.String())})
    return frame.with_columns(pl.col(lists).str.json_decode(_TEXTS))


def label_frame(judgements: Iterable[Judgement], terms: Mapping[str, JudgedTerm]) -> pl.DataFrame:
    """A row for each judgement, oldest first, with its fields and those of its term.

    `candidate` is the term's first key, and `label` is true, false or null.
    """
    rows = [(*each, *terms[each.term][1:]) for each in judgements]
    return _frame(rows, _COLUMNS).sort("time", "id").with_columns(**_DERIVED)


def term_frame(terms: Iterable[JudgedTerm]) -> pl.DataFrame:
    """The columns that a `label_frame` has for these terms."""
    return _frame(list(terms), {"term": pl.String(), **_OF_TERM})


def as_label_frame(frame: pl.DataFrame) -> pl.DataFrame:
    """A `label_frame` from one that has `label`, `term`, `keys`, `spellings` and any of the others."""
    decision = pl.col("label").replace_strict({True: "accepted", False: "rejected"}, default="open")
    defaults = (
        {"id": "", "annotator": "", "drawn": "import"}
        | Judgement._field_defaults
        | JudgedTerm._field_defaults
    )
    values = {name: pl.lit(value) for name, value in defaults.items()} | {"decision": decision}
    values |= {name: pl.col(name) for name in frame.columns}
    full = frame.select(values[name].cast(kind).alias(name) for name, kind in _COLUMNS.items())
    return full.with_columns(**_DERIVED)


def judgements_in(labels: pl.DataFrame) -> list[Judgement]:
    """The judgement in each row of a `label_frame`."""
    return list(map(Judgement._make, labels.select(Judgement._fields).iter_rows()))


def terms_in(labels: pl.DataFrame) -> list[JudgedTerm]:
    """The term in each row of a `label_frame`."""
    rows = labels.select("term", *_OF_TERM).iter_rows()
    return [JudgedTerm(id, tuple(keys), tuple(spellings), *rest) for id, keys, spellings, *rest in rows]
