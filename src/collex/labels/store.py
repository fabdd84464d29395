"""Labels and their history. Nothing in a store is ever changed or deleted: a later judgement replaces it."""

from __future__ import annotations

import json
import secrets
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple, Self

import polars as pl

from collex.errors import CollexError
from collex.files import PathLike
from collex.labels.database import connect

DECISIONS = ("open", "accepted", "rejected", "skipped")
LABELS = {"accepted": True, "rejected": False}
BIASED_DRAWS = ("list", "learner")


class Judgement(NamedTuple):
    id: str  # chosen by the sender, so that sending it twice saves it once
    annotator: str
    candidate: str
    decision: str
    drawn: str
    form: str = ""
    note: str = ""
    sample: str | None = None  # the random sample that drew it
    source: str | None = None  # the file that it was imported from
    replaces: str | None = None
    time: str = ""


class Sample(NamedTuple):
    id: str
    annotator: str
    time: str
    design: dict[str, Any]
    members: list[str]


class Conflict(Exception):
    """The judgement would replace one that its sender has not seen."""

    def __init__(self, current: Judgement | None) -> None:
        self.current = current


_FIELDS = ", ".join(Judgement._fields)
_ONCE = "ON CONFLICT (id) DO NOTHING"
_INSERT = f"INSERT INTO judgements ({_FIELDS}) VALUES ({', '.join('?' * len(Judgement._fields))}) {_ONCE}"
_INSERT_SAMPLE = f"INSERT INTO samples VALUES (?, ?, ?, ?, ?) {_ONCE}"


def new_id() -> str:
    return secrets.token_hex(12)


def now(after: str = "") -> str:
    """The time in UTC, and later than `after` even where a clock was wrong. The latest judgement counts."""
    moment = datetime.now(UTC)
    if after:
        moment = max(moment, datetime.fromisoformat(after) + timedelta(microseconds=1))
    return moment.isoformat(timespec="microseconds")


def _successor(judgement: Judgement, current: Judgement | None) -> Judgement:
    if current and current.decision in LABELS and judgement.drawn != "random":
        # Correcting a label does not change how its candidate was drawn.
        judgement = judgement._replace(drawn=current.drawn, sample=current.sample)
    return judgement._replace(time=now(current.time if current else ""))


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
                f"The label store {self.path} cannot be used: {error}. "
                "Check that the file is whole, that the disk has room, and that no other program holds it."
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

    def record(self, judgement: Judgement) -> Judgement:
        """Save it, provided that it `replaces` this annotator's present judgement of the candidate."""
        with self.transaction():
            if saved := self._judgements("id = ?", judgement.id):
                return saved[0]
            own = self._judgements(
                "candidate = ? AND annotator = ?", judgement.candidate, judgement.annotator
            )
            current = own[-1] if own else None
            if judgement.replaces != (current.id if current else None):
                raise Conflict(current)
            judgement = _successor(judgement, current)
            self._connection.execute(_INSERT, judgement)
            return judgement

    def history(self, candidate: str) -> list[Judgement]:
        return self._judgements("candidate = ?", candidate)

    def since(self, position: int = 0) -> tuple[list[Judgement], int]:
        """The judgements that reached this file after a position, and the position that they lead to."""
        ((end,),) = self._rows("SELECT coalesce(max(seq), 0) FROM judgements")
        return self._judgements("seq > ? AND seq <= ?", position, end), end

    def current(self) -> pl.DataFrame:
        """Each annotator's latest judgement of each candidate, oldest first, with its Boolean `label`."""
        return current_frame(self.since()[0])

    def add_sample(self, sample: Sample) -> None:
        with self.transaction():
            texts = (json.dumps(value, ensure_ascii=False) for value in (sample.design, sample.members))
            self._connection.execute(_INSERT_SAMPLE, (*sample[:3], *texts))

    def samples(self) -> list[Sample]:
        rows = self._rows("SELECT id, annotator, time, design, members FROM samples ORDER BY time, id")
        return [Sample._make((*row[:3], *map(json.loads, row[3:]))) for row in rows]

    def add_example(self, candidate: str, example: str) -> None:
        """Kept for the glossary, which then needs no corpus. A candidate's first example stays."""
        with self.transaction():
            self._connection.execute("INSERT OR IGNORE INTO examples VALUES (?, ?)", (candidate, example))

    def examples(self) -> dict[str, str]:
        return dict(self._rows("SELECT candidate, example FROM examples"))

    def merge(self, other: Store) -> int:
        """Take in all of another store's history. Returns how many judgements were new."""
        judgements, samples, examples = other.since()[0], other.samples(), other.examples()
        with self.transaction():
            for sample in samples:
                self.add_sample(sample)
            for candidate, example in examples.items():
                self.add_example(candidate, example)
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
    schema = dict.fromkeys(Judgement._fields, pl.String)
    return (
        pl.DataFrame([tuple(judgement) for judgement in judgements], schema=schema, orient="row")
        .sort("time", "id")
        .unique(["annotator", "candidate"], keep="last", maintain_order=True)
        .with_columns(label=pl.col("decision").replace_strict(LABELS, default=None, return_dtype=pl.Boolean))
    )
