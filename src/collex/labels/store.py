"""Labels and their history. No judgement in a store is changed or deleted: a later one replaces it."""

from __future__ import annotations

import json
import secrets
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple, Self

import polars as pl

from collex.core.errors import CollexError
from collex.core.paths import PathLike
from collex.labels.database import connect

DECISIONS = ("open", "accepted", "rejected", "skipped")
LABELS = {"accepted": True, "rejected": False}
BIASED_DRAWS = ("list", "learner")
TRANSLATION = "translation"  # in `fields`: the one that was accepted, chosen or typed. "" says there is none


class Judgement(NamedTuple):
    """All that one annotator says of one candidate, from one moment on."""

    id: str  # chosen by the sender, so that sending it twice saves it once
    annotator: str
    candidate: str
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
    entry: str = ""  # the candidate as a sheet wrote it
    table_row: str | None = None  # JSON: the row that was judged, as `matching.TABLE_ROW` describes it
    blind: int = 0  # 1 if it was given in its sample's own view, out of sight of the scores
    undoes: str | None = None  # the judgement that it takes back

    @property
    def translation(self) -> str | None:
        """The translation that it keeps, or None if the table's still counts."""
        text: str | None = json.loads(self.fields).get(TRANSLATION)
        return text


class Sample(NamedTuple):
    """A random sample that was drawn on the review page."""

    id: str
    annotator: str
    time: str
    design: dict[str, Any]
    members: list[str]
    withdrawn: bool = False


class Example(NamedTuple):
    """A candidate in use."""

    text: str
    whole: bool = True  # a sentence, and not a concordance line that may be cut off


class Conflict(Exception):
    """The judgement would replace one that its sender has not seen."""

    def __init__(self, current: Judgement | None) -> None:
        self.current = current


_FIELDS = ", ".join(Judgement._fields)
_COLUMNS = dict.fromkeys(Judgement._fields, pl.String) | {"blind": pl.Int8}
_INSERT = f"""INSERT INTO judgements ({_FIELDS}) VALUES ({", ".join("?" * len(Judgement._fields))})
ON CONFLICT (id) DO NOTHING"""
_PIN = "UPDATE judgements SET shown = ?, table_row = ? WHERE id = ? AND table_row IS NULL"
_INSERT_SAMPLE = """INSERT INTO samples VALUES (?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET withdrawn = 1 WHERE excluded.withdrawn"""
_INSERT_EXAMPLE = """INSERT INTO examples VALUES (?, ?, ?)
ON CONFLICT (candidate) DO UPDATE SET example = excluded.example, whole = 1 WHERE excluded.whole > whole"""


def new_id() -> str:
    """An id that no other judgement or sample has."""
    return secrets.token_hex(12)


def now(after: str = "") -> str:
    """The time in UTC, and later than `after` even where a clock was wrong. The latest judgement counts."""
    moment = datetime.now(UTC)
    if after:
        moment = max(moment, datetime.fromisoformat(after) + timedelta(microseconds=1))
    return moment.isoformat(timespec="microseconds")


def _successor(judgement: Judgement, current: Judgement | None, restored: Judgement | None) -> Judgement:
    """With its time, and with what it keeps of the one before it, or of the one that an undo restores."""
    time, basis = now(current.time if current else ""), restored or current
    if basis and basis.decision in LABELS and not judgement.blind:
        # Correcting a label does not change how its candidate was drawn.
        judgement = judgement._replace(drawn=basis.drawn, sample=basis.sample)
    since = time
    if basis and basis.form == judgement.form and (basis.form or basis.decision == judgement.decision):
        since = basis.form_since
    return judgement._replace(time=time, form_since=judgement.form_since or since)


class Store:
    """One SQLite file, which threads and processes may share."""

    def __init__(self, path: PathLike, *, write: bool = False) -> None:
        self.path = Path(path)
        self._lock = threading.RLock()
        with self._guarded():
            self._connection = connect(self.path, write=write)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.Error as error:
            raise CollexError(
                "The label store {path} cannot be used: {error}. Check that the file is whole, that the "
                "disk has room, and that no other program holds it.",
                path=self.path,
                error=error,
            ) from None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All that is written inside is on the disk when the block ends, or none of it is."""
        with self._guarded():
            if self._connection.in_transaction:
                yield
                return
            with self._connection:
                self._connection.execute("BEGIN IMMEDIATE")
                yield

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._guarded():
            return self._connection.execute(query, values).fetchall()

    def _judgements(self, condition: str, *values: object) -> list[Judgement]:
        query = f"SELECT {_FIELDS} FROM judgements WHERE {condition} ORDER BY time, id"
        return [Judgement(*row) for row in self._rows(query, *values)]

    def _with_id(self, id: str | None) -> Judgement | None:
        return next(iter(self._judgements("id = ?", id)), None)

    def record(self, judgement: Judgement) -> Judgement:
        """Save it, provided that it `replaces` this annotator's present judgement of the candidate."""
        with self.transaction():
            if saved := self._with_id(judgement.id):
                return saved
            own = self._judgements(
                "candidate = ? AND annotator = ?", judgement.candidate, judgement.annotator
            )
            current = own[-1] if own else None
            if judgement.replaces != (current.id if current else None):
                raise Conflict(current)
            undone = self._with_id(judgement.undoes)
            judgement = _successor(judgement, current, self._with_id(undone.replaces) if undone else None)
            self._connection.execute(_INSERT, judgement)
            return judgement

    def has(self, id: str) -> bool:
        """Whether the judgement with this id is saved."""
        return self._with_id(id) is not None

    def pin(self, judgements: Iterable[tuple[str, str, str]]) -> None:
        """Give judgements their `shown` and `table_row`, from triples of those two and the id.

        One that has a row keeps it.
        """
        with self.transaction():
            self._connection.executemany(_PIN, judgements)

    def history(self, candidate: str) -> list[Judgement]:
        """Every annotator's judgements under this key, oldest first."""
        return self._judgements("candidate = ?", candidate)

    def since(self, position: int = 0) -> tuple[list[Judgement], int]:
        """The judgements that reached this file after a position, and the position that they lead to."""
        ((end,),) = self._rows("SELECT coalesce(max(seq), 0) FROM judgements")
        return self._judgements("seq > ? AND seq <= ?", position, end), end

    def current(self) -> pl.DataFrame:
        """Each annotator's latest judgement of each candidate, oldest first, with its Boolean `label`."""
        return current_frame(self.since()[0])

    def add_sample(self, sample: Sample) -> None:
        """Save it once. Adding it again can only withdraw it."""
        with self.transaction():
            texts = (json.dumps(value, ensure_ascii=False) for value in (sample.design, sample.members))
            self._connection.execute(_INSERT_SAMPLE, (*sample[:3], *texts, sample.withdrawn))

    def samples(self, *, withdrawn_too: bool = False) -> list[Sample]:
        """Every annotator's samples, oldest first."""
        rows = self._rows("SELECT * FROM samples WHERE ? OR NOT withdrawn ORDER BY time, id", withdrawn_too)
        return [Sample._make((*row[:3], *map(json.loads, row[3:5]), bool(row[5]))) for row in rows]

    def add_examples(self, examples: Mapping[str, Example]) -> None:
        """Kept for the glossary, which then needs no corpus. A candidate's first whole sentence stays."""
        with self.transaction():
            self._connection.executemany(_INSERT_EXAMPLE, ((key, *each) for key, each in examples.items()))

    def examples(self) -> dict[str, Example]:
        """The examples by candidate."""
        rows = self._rows("SELECT candidate, example, whole FROM examples")
        return {candidate: Example(text, bool(whole)) for candidate, text, whole in rows}

    def merge(self, other: Store) -> int:
        """Take in all of another store's history. Returns how many judgements were new."""
        judgements, samples, examples = other.since()[0], other.samples(withdrawn_too=True), other.examples()
        with self.transaction():
            for sample in samples:
                self.add_sample(sample)
            self.add_examples(examples)
            self.pin((each.shown, each.table_row, each.id) for each in judgements if each.table_row)
            return self._connection.executemany(_INSERT, judgements).rowcount

    def forks(self) -> set[tuple[str, str]]:
        """Each annotator and candidate with opposite labels of which neither replaces the other."""
        return set(
            self._rows(
                """SELECT annotator, candidate FROM judgements
                WHERE decision IN ('accepted', 'rejected')
                AND id NOT IN (SELECT replaces FROM judgements WHERE replaces IS NOT NULL)
                GROUP BY annotator, candidate HAVING count(DISTINCT decision) > 1"""
            )
        )


def current_frame(judgements: Iterable[Judgement]) -> pl.DataFrame:
    """Of these judgements each annotator's latest of each candidate, oldest first, with its `label`."""
    return (
        pl.DataFrame([tuple(judgement) for judgement in judgements], schema=_COLUMNS, orient="row")
        .sort("time", "id")
        .unique(["annotator", "candidate"], keep="last", maintain_order=True)
        .with_columns(label=pl.col("decision").replace_strict(LABELS, default=None, return_dtype=pl.Boolean))
    )


def judgements_in(frame: pl.DataFrame) -> list[Judgement]:
    """The rows of a frame like that of `current_frame`."""
    return list(map(Judgement._make, frame.select(Judgement._fields).iter_rows()))


def says_anything() -> pl.Expr:
    """Whether a judgement is more than the trace of one that was taken back."""
    texts = pl.col("form") + pl.col("note")
    return (pl.col("decision") != "open") | (texts != "") | (pl.col("fields") != "{}")


def completed(frame: pl.DataFrame) -> pl.DataFrame:
    """A frame of `candidate`, `label` and any fields of a judgement, with all columns of `current_frame`."""
    decision = pl.col("label").replace_strict({True: "accepted", False: "rejected"}, default="open")
    defaults = {"id": "", "annotator": "", "drawn": "import", **Judgement._field_defaults}
    values = {name: pl.lit(value) for name, value in defaults.items()} | {"decision": decision}
    values |= {name: pl.col(name) for name in frame.columns}
    return frame.select(*(values[name].cast(kind).alias(name) for name, kind in _COLUMNS.items()), "label")
