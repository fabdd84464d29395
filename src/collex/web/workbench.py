"""One annotator's work on one table: what the page asks for, as JSON values."""

from __future__ import annotations

import hashlib
import math
import threading
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import numpy as np
import polars as pl

from collex.keys import normalised
from collex.labels import sampling
from collex.labels.learner import Learner
from collex.labels.store import DECISIONS, LABELS, Judgement, Store
from collex.labels.summary import summarise
from collex.table import settings_of
from collex.web.background import Concordances, FindLines, Trainer
from collex.web.listing import Listing

Json = dict[str, Any]

CARDS_AT_ONCE = 50
ROWS_PER_PAGE = 100
_DISAGREEMENTS_SHOWN = 1_000
_TEXT_COLUMNS = ("form", "variants", "supplements", "abbreviation", "stands_for", "examples")
_OPEN, _ACCEPTED, _REJECTED, _SKIPPED = range(len(DECISIONS))


def _keyed(table: pl.DataFrame) -> pl.DataFrame:
    """Candidates as the store holds them. What the table wrote stays as the form, unless it has one."""
    form = pl.coalesce(
        pl.col(name).cast(pl.String) for name in ("form", "candidate") if name in table.columns
    )
    key = normalised(pl.col("candidate"))
    return table.with_columns(candidate=key, form=form, searched_form=normalised(form)).unique(
        "candidate", keep="first", maintain_order=True
    )


class Workbench:
    """Threads reach it through `call`."""

    def __init__(
        self,
        table: pl.DataFrame,
        store: Store,
        annotator: str,
        *,
        title: str,
        find_lines: FindLines | None = None,
        measure: str | None = None,
        lang: str | None = None,
        seed: int = 0,
    ) -> None:
        learner = Learner(_keyed(table), seed, measure=measure)
        self.store, self._annotator, self._table = store, annotator, learner.table
        self._keys: list[str] = self._table["candidate"].to_list()
        self._rows = {key: row for row, key in enumerate(self._keys)}
        self._decisions = np.zeros(len(self._keys), dtype=np.int8)
        self._own: dict[str, Judgement] = {}
        self._position = 0
        self._lock = threading.Lock()
        self._listing = Listing(self._table, learner.measure)
        self._fingerprint = sampling.fingerprint(self._table["candidate"])
        self._trainer = Trainer(learner)
        self._concordances = Concordances(find_lines) if find_lines else None
        self.about = {
            "workspace": hashlib.sha256(ascii((store.path.resolve(), annotator)).encode()).hexdigest()[:16],
            "title": title,
            "store": store.path.name,
            "annotator": annotator,
            "lang": lang or settings_of(table).get("lang"),
            "measure": learner.measure,
            "columns": self._listing.columns,
            "corpus": find_lines is not None,
        }
        self._catch_up()
        self.lines(list(islice(self._upcoming(), 1)))

    def close(self) -> None:
        for worker in filter(None, (self._trainer, self._concordances)):
            worker.close()

    def call(self, name: str, arguments: Json) -> Json:
        """Run one of the methods below, one at a time, on the store as it is now."""
        with self._lock:
            self._catch_up()
            return dict(getattr(self, name)(**arguments))

    def _catch_up(self) -> None:
        """Read what this or any other process has added to the store."""
        judgements, self._position = self.store.since(self._position)
        samples = [each for each in self.store.samples() if each.annotator == self._annotator]
        self._sample = samples[-1] if samples else None
        labels: dict[str, bool | None] = {}
        for each in judgements:
            known = self._own.get(each.candidate)
            if each.annotator == self._annotator and (
                not known or (known.time, known.id) < (each.time, each.id)
            ):
                self._own[each.candidate] = each
                if each.candidate in self._rows:
                    self._decisions[self._rows[each.candidate]] = DECISIONS.index(each.decision)
                    labels[each.candidate] = LABELS.get(each.decision)
        if labels:
            self._trainer.tell(labels, int((self._decisions == _SKIPPED).sum()) + len(self._left_in_sample()))

    def _left_in_sample(self) -> list[str]:
        """In the order of the draw, and those put off last."""
        if self._sample is None:
            return []
        judged = sampling.sample_labels(self._sample, self._own)
        left = [key for key in self._sample.members if key not in judged]
        touched = (self._own[key] for key in left if key in self._own)
        put_off = {each.candidate: each.time for each in touched if each.decision == "skipped"}
        return sorted(left, key=lambda key: put_off.get(key, ""))

    def _upcoming(self) -> Iterator[str]:
        """The learner's choice, then the ranking. A sample's members are kept out of sight."""
        served = set(self._left_in_sample())
        by_rank = (self._keys[row] for row in np.flatnonzero(self._decisions == _OPEN))
        for key in chain(self._trainer.best, by_rank):
            if key not in served and self._decisions[self._rows[key]] == _OPEN:
                served.add(key)
                yield key

    def _card(self, key: str, *, blind: bool = False) -> Json:
        own, row = self._own.get(key), self._rows.get(key)
        card: Json = {"key": key, "form": key, "numbers": {}, "judgement": own._asdict() if own else None}
        if row is not None:
            cells = self._table.row(row, named=True)
            card |= {name: str(cells[name]) for name in _TEXT_COLUMNS if cells.get(name) is not None}
            if not blind:
                numbers = ((name, cells[name]) for name in self._listing.columns)
                card["numbers"] = {name: n for name, n in numbers if n is not None and math.isfinite(n)}
                card["rank"] = row + 1
        return card

    def status(self) -> Json:
        counts = np.bincount(self._decisions, minlength=len(DECISIONS)).tolist()
        sample = self._sample and sampling.outcome(self._sample, self._own)
        served = (each for each in self._own.values() if each.drawn in ("list", "learner"))
        recent = sorted((each.time, LABELS[each.decision]) for each in served if each.decision in LABELS)
        return {
            "counts": dict(zip(DECISIONS, counts, strict=True)),
            "recent": [label for _, label in recent[-50:]],
            "learned": self._trainer.labels_learned,
            "learner_error": self._trainer.error,
            "sample": sample and sample | {"same_table": sample["table"] == self._fingerprint},
        }

    def queue(self, random: bool = False) -> Json:
        """The next candidates to judge, each with how it was drawn."""
        if random:
            drawn = {"drawn": "random", "sample": self._sample and self._sample.id}
        else:
            drawn = {"drawn": "learner" if self._trainer.labels_learned else "list"}
        keys = islice(self._left_in_sample() if random else self._upcoming(), CARDS_AT_ONCE)
        return {"cards": [self._card(key, blind=random) | drawn for key in keys], "status": self.status()}

    def lines(self, keys: list[str]) -> Json:
        def upcoming(most: int) -> list[str]:
            return [*self._left_in_sample()[:most], *islice(self._upcoming(), most)]

        if self._concordances is None:
            return {"lines": {}, "error": None}
        return {"lines": self._concordances.lines(keys, upcoming), "error": self._concordances.error}

    def judge(self, **fields: Any) -> Json:
        judgement = Judgement(annotator=self._annotator, source=None, **fields)
        texts = (judgement.id, judgement.candidate, judgement.form, judgement.note)
        if judgement.decision not in DECISIONS or not all(isinstance(text, str) for text in texts):
            raise ValueError("that is no judgement")
        if judgement.drawn == "random":
            own_samples = (each for each in self.store.samples() if each.annotator == self._annotator)
            if not any(
                each.id == judgement.sample and judgement.candidate in each.members for each in own_samples
            ):
                raise ValueError(f"no sample drew {judgement.candidate!r}")
        elif judgement.drawn not in ("list", "learner") or judgement.sample:
            raise ValueError("only a random label belongs to a sample")
        example = self._concordances and self._concordances.example(judgement.candidate)
        with self.store.transaction():
            saved = self.store.record(judgement)
            if example and saved.decision == "accepted":
                self.store.add_example(saved.candidate, example)
        self._catch_up()
        return {"judgement": saved._asdict(), "status": self.status()}

    def draw(self, size: int) -> Json:
        pool = self._table["candidate"].filter(np.isin(self._decisions, (_OPEN, _SKIPPED)))
        accepted = int((self._decisions == _ACCEPTED).sum())
        self.store.add_sample(
            sampling.draw(pool, size, self._annotator, table=self._fingerprint, accepted_before=accepted)
        )
        self._catch_up()
        return {"status": self.status()}

    def rows(
        self,
        search: str = "",
        decision: str = "",
        min_freq: int = 0,
        length: int = 0,
        sort: str = "rank",
        descending: bool = False,
        page: int = 0,
    ) -> Json:
        """One page of the list. The decision "elsewhere" lists judged candidates that this table lacks."""
        if decision == "elsewhere":
            absent = (
                key for key, each in self._own.items() if key not in self._rows and each.decision != "open"
            )
            keys, found = sorted(key for key in absent if search.lower() in key), None
        else:
            found = self._listing.rows(
                search, min_freq, length, "rank" if sort == "time" else sort, descending
            )
            if sort == "time":
                judged = sorted(self._own.values(), key=lambda each: each.time, reverse=descending)
                by_time = np.array([self._rows.get(each.candidate, -1) for each in judged], np.intp)
                found = by_time[np.isin(by_time, found)]
            if decision:
                found = found[self._decisions[found] == DECISIONS.index(decision)]
            keys = self._keys
        places = range(len(keys)) if found is None else found
        page = max(0, min(page, (len(places) - 1) // ROWS_PER_PAGE))
        shown = places[page * ROWS_PER_PAGE :][:ROWS_PER_PAGE]
        cards = [self._card(keys[place]) | {"drawn": "list"} for place in shown]
        return {
            "cards": cards,
            "total": len(places),
            "page": page,
            "size": ROWS_PER_PAGE,
            "status": self.status(),
        }

    def history(self, key: str) -> Json:
        own = (each for each in self.store.history(key) if each.annotator == self._annotator)
        return {"history": [each._asdict() for each in own]}

    def annotators(self) -> Json:
        summary = summarise(self.store)
        shown = summary["disagreements"][:_DISAGREEMENTS_SHOWN]
        cards = [self._card(each["candidate"]) | each | {"drawn": "list"} for each in shown]
        return {"annotators": summary["annotators"], "agreement": summary["agreement"], "cards": cards}
