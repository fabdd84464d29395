"""One annotator's work on one table: what the page asks for, as JSON values."""

from __future__ import annotations

import hashlib
import json
import threading
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from collex.core.errors import CollexError
from collex.core.keys import LIST_SEPARATOR
from collex.core.limits import MAX_JUDGED_AT_ONCE
from collex.labels import sampling
from collex.labels.language_checks import target_language
from collex.labels.learner import Learner
from collex.labels.ledger import Ledger
from collex.labels.matching import Matcher, shown_form
from collex.labels.store import DECISIONS, LABELS, TRANSLATION, Example, Judgement, Sample, Store, new_id, now
from collex.web.judging import bulk
from collex.web.judging.background import Concordances, Trainer
from collex.web.judging.cards import Json, facts_in, for_page, form_without_row, numbers_in, texts_in_list
from collex.web.judging.evidence import Evidence
from collex.web.judging.listing import Listing, RowNumbers
from collex.web.judging.overviews import disputes, glossary_preview, unvetted_preview

CALLS = (
    *("progress", "queue", "lines", "judge", "judge_rows", "reopen_rows", "draw", "withdraw"),
    *("rows", "history", "annotators", "glossary"),
)
CARDS_AT_ONCE = 50
ROWS_PER_PAGE = 100
_SENT_TEXTS = {"id", "candidate", "decision", "drawn", "form", "note", "shown"}
_SENT_OR_NULL = {"sample", "replaces", "undoes", TRANSLATION}
_OPEN, _ACCEPTED, _REJECTED, _SKIPPED = range(len(DECISIONS))


class Workbench:
    """Threads reach it through `call`. `identity` tells a store from an earlier one in the same place."""

    def __init__(
        self,
        table: pl.DataFrame,
        store: Store,
        annotator: str,
        *,
        evidence: Evidence | None = None,
        measure: str | None = None,
        lang: str | None = None,
        seed: int = 0,
        identity: str = "",
    ) -> None:
        self.matcher = Matcher(table, lang)
        target_lang = target_language(store.current(), self.matcher)
        keyed = table.with_columns(form=shown_form(table), candidate=self.matcher.keys)
        learner = Learner(keyed.unique("candidate", keep="first", maintain_order=True), seed, measure=measure)
        self.store, self._annotator, self._table = store, annotator, learner.table
        self._keys: list[str] = self._table["candidate"].to_list()
        self._rows = {key: row for row, key in enumerate(self._keys)}
        self._decisions = np.zeros(len(self._keys), dtype=np.int8)
        self._ledger = Ledger(store, annotator, self.matcher, self._rows)
        self._with_example = {key for key, example in store.examples().items() if example.whole}
        self._lock = threading.Lock()
        self._listing = Listing(self._table, learner.measure)
        self._trainer = Trainer(learner)
        self._concordances = Concordances(evidence, self._keep) if evidence else None
        place = hashlib.sha256(ascii((store.path.resolve(), annotator)).encode()).hexdigest()[:16]
        self.about = {
            "workspace": f"{identity}:{place}" if identity else place,
            "store": store.path.name,
            "annotator": annotator,
            "lang": lang or self.matcher.language.code,
            "translated": TRANSLATION in table.columns,
            "target_lang": target_lang,
            "measure": learner.measure,
            "columns": self._listing.columns,
            "kinds": self._listing.kinds,
            "corpus": evidence is not None,
        }
        self._catch_up()
        self.lines(list(islice(self._upcoming(), 1)))
        threading.Thread(target=self._prepare_views, daemon=True).start()

    def _prepare_views(self) -> None:
        """On a long table, the first click on each would wait a second or two for this."""
        self._listing.prepare()
        self.matcher.prepare()

    def close(self) -> None:
        """End the background work."""
        for worker in filter(None, (self._trainer, self._concordances)):
            worker.close()

    def call(self, name: str, arguments: Json) -> Json:
        """Run one of the methods below, one at a time, on the store as it is now."""
        with self._lock:
            self._catch_up()
            return dict(getattr(self, name)(**arguments))

    def _catch_up(self) -> None:
        """Read what this or any other process has added to the store."""
        self._samples = [each for each in self.store.samples() if each.annotator == self._annotator]
        votes = {key: self._ledger.by_row.get(key) for key in self._ledger.catch_up() if key in self._rows}
        decisions = {key: vote.decision if vote else "open" for key, vote in votes.items()}
        for key, decision in decisions.items():
            self._decisions[self._rows[key]] = DECISIONS.index(decision)
        rows = ((self._rows[key], vote) for key, vote in votes.items())
        self._listing.show({row: texts_in_list(vote, self._listing.in_table(row)) for row, vote in rows})
        if decisions:
            passed_over = int((self._decisions == _SKIPPED).sum()) + len(self._left_in_sample())
            self._trainer.tell(
                {key: LABELS.get(decision) for key, decision in decisions.items()}, passed_over
            )
            self._find_examples(key for key, decision in decisions.items() if decision == "accepted")

    def _find_examples(self, accepted: Iterable[str]) -> None:
        """Each accepted term gets a sentence in the store, so that the glossary outlives table and corpus."""
        lacking = [key for key in accepted if key not in self._with_example]
        cells = self._table.get_column("examples", default=None)
        in_table = {key: cells[self._rows[key]] for key in lacking} if cells is not None else {}
        self._keep({key: str(cell).split(LIST_SEPARATOR)[0] for key, cell in in_table.items() if cell})
        if self._concordances:
            self._concordances.keep_examples([key for key in lacking if not in_table.get(key)])

    def _keep(self, sentences: dict[str, str]) -> None:
        if sentences:
            self.store.add_examples({key: Example(text) for key, text in sentences.items()})
            self._with_example.update(sentences)

    @property
    def _sample(self) -> Sample | None:
        return self._samples[-1] if self._samples else None

    def _left_in_sample(self) -> list[str]:
        """In the order of the draw, and those put off last."""
        if self._sample is None:
            return []
        judged = sampling.sample_labels(self._sample, self._ledger.in_samples)
        left = [key for key in self._sample.members if key not in judged]
        touched = filter(None, map(self._ledger.of, left))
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
        own, row = self._ledger.of(key), self._rows.get(key)
        form = form_without_row(own) if own else key
        card: Json = {"key": key, "form": form, "numbers": {}, "judgement": own and for_page(own)}
        if row is not None:
            cells = self._table.row(row, named=True)
            card |= facts_in(cells)
            if not blind:
                card |= {"numbers": numbers_in(cells, self._listing.columns), "rank": row + 1}
        return card

    def _may_be_from_this_table(self, sample: Sample) -> bool:
        """0.1.0 told tables apart by another hash, so of its samples that is not known."""
        return bool(sample.design["table"] == self.matcher.fingerprint or sample.design["collex"] == "0.1.0")

    def status(self) -> Json:
        """The counts and the samples, which most answers carry."""
        counts = np.bincount(self._decisions, minlength=len(DECISIONS)).tolist()
        samples = [
            sampling.outcome(each, self._ledger.in_samples)
            | {"same_table": self._may_be_from_this_table(each)}
            for each in self._samples
        ]
        served = (each for each in self._ledger.by_row.values() if each.drawn in ("list", "learner"))
        recent = sorted((each.time, LABELS[each.decision]) for each in served if each.decision in LABELS)
        return {
            "counts": dict(zip(DECISIONS, counts, strict=True)),
            "without_row": sum(each.decision in LABELS for each in self._ledger.rowless.values()),
            "recent": [label for _, label in recent[-50:]],
            "learned": self._trainer.labels_learned,
            "learner_error": self._trainer.error,
            "samples": samples,
            "sample": samples[-1] if samples else None,
        }

    def progress(self) -> Json:
        """The status alone."""
        return {"status": self.status()}

    def queue(self, random: bool = False) -> Json:
        """The next candidates to judge, each with how it was drawn."""
        if random:
            drawn = {"drawn": "random", "sample": self._sample and self._sample.id}
        else:
            drawn = {"drawn": "learner" if self._trainer.labels_learned else "list"}
        keys = islice(self._left_in_sample() if random else self._upcoming(), CARDS_AT_ONCE)
        return {"cards": [self._card(key, blind=random) | drawn for key in keys], "status": self.status()}

    def lines(self, keys: list[str]) -> Json:
        """The concordance lines of those of these candidates that are ready."""

        def upcoming(most: int) -> list[str]:
            return [*self._left_in_sample()[:most], *islice(self._upcoming(), most)]

        if self._concordances is None:
            return {"lines": {}, "error": None}
        return {"lines": self._concordances.lines(keys, upcoming), "error": self._concordances.error}

    def judge(self, typed: bool = False, **sent: Any) -> Json:
        """Save a decision, form, note or translation. `shown` is the form that the page showed.

        `typed` says that the form was given just now, which makes it the latest even if it is unchanged.
        A `translation` of None leaves it to the table again.
        """
        kinds = dict.fromkeys(_SENT_TEXTS, str) | dict.fromkeys(_SENT_OR_NULL, str | None)
        if not all(isinstance(value, kinds.get(name, ())) for name, value in sent.items()):
            raise ValueError("that is no judgement")
        if TRANSLATION in sent:
            sent["fields"] = json.dumps({TRANSLATION: sent.pop(TRANSLATION)})
        judgement = Judgement(annotator=self._annotator, blind=sent.get("drawn") == "random", **sent)
        if judgement.decision not in DECISIONS:
            raise ValueError("that is no decision")
        if judgement.blind:
            own = (
                each for each in self.store.samples(withdrawn_too=True) if each.annotator == self._annotator
            )
            if not any(each.id == judgement.sample and judgement.candidate in each.members for each in own):
                raise ValueError(f"no sample drew {judgement.candidate!r}")
        elif judgement.drawn not in ("list", "learner") or judgement.sample:
            raise ValueError("only a random label belongs to a sample")
        self._ledger.record(judgement._replace(form_since=now() if typed else ""))
        self._catch_up()
        saved = self._ledger.of(judgement.candidate)
        return {"judgement": saved and for_page(saved), "status": self.status()}

    def judge_rows(self, id: str, decision: str, filters: Json, keys: list[str] | None = None) -> Json:
        """Give one decision to the open rows among these `keys`, or else among all that `filters` match."""
        if decision not in LABELS:
            raise ValueError("that is no decision")
        rows = (
            self._found(**filters)[1]
            if keys is None
            else np.array([self._rows[key] for key in keys], np.intp)
        )
        rows = (
            np.unique(rows[self._decisions[rows] == _OPEN])
            if filters.get("decision") != "elsewhere"
            else rows[:0]
        )
        if len(rows) > MAX_JUDGED_AT_ONCE:
            raise CollexError(
                "At most {limit:,} rows can be judged at once. Narrow the filters.", limit=MAX_JUDGED_AT_ONCE
            )
        texts = self._table.get_column(TRANSLATION, default=None)
        translations = {self._keys[row]: None if texts is None else texts[row] or "" for row in rows.tolist()}
        self._ledger.record(*bulk.decided_together(id, self._annotator, decision, translations, self._ledger))
        self._catch_up()
        return {"rows": len(rows)} | self.progress()

    def reopen_rows(self, id: str) -> Json:
        """Undo `judge_rows`."""
        undoing = bulk.taken_back(id, list(self._ledger.by_row.values()), self._ledger)
        self._ledger.record(*undoing)
        self._catch_up()
        return {"rows": len(undoing)} | self.progress()

    def draw(self, size: int, id: str = "", of_all: bool = False) -> Json:
        """Draw a sample of the unjudged candidates, or `of_all`.

        Asking twice under one `id` draws it once.
        """
        is_in_pool = np.isin(self._decisions, (_OPEN, _SKIPPED)) | bool(of_all)
        pool = self._table["candidate"].filter(is_in_pool)
        about = {
            "table": self.matcher.fingerprint,
            "accepted_before": int((self._decisions[~is_in_pool] == _ACCEPTED).sum()),
            "of_all": bool(is_in_pool.all()),
        }
        self.store.add_sample(sampling.draw(pool, size, self._annotator, str(id) or new_id(), **about))
        self._catch_up()
        return self.progress()

    def write_sample(self, id: str, path: Path) -> None:
        """Write a finished sample as a sheet that `evaluate` reads."""
        with self._lock:
            self._catch_up()
            [sample] = (each for each in self._samples if each.id == id)
            sampling.write_as_sheet(sample, self._ledger.in_samples, self.matcher, path)

    def withdraw(self, id: str) -> Json:
        """Undo a draw."""
        for sample in (each for each in self._samples if each.id == id):
            self.store.add_sample(sample._replace(withdrawn=True))
        self._catch_up()
        return self.progress()

    def _without_rows(self) -> tuple[list[str], Listing]:
        judged = sorted(self._ledger.rowless.values(), key=form_without_row)
        keys, forms = [each.candidate for each in judged], [form_without_row(each) for each in judged]
        listing = Listing(
            pl.DataFrame([keys, forms], dict.fromkeys(("candidate", "form"), pl.String), orient="col"), None
        )
        listing.show({row: texts_in_list(each, listing.in_table(row)) for row, each in enumerate(judged)})
        return keys, listing

    def _found(
        self,
        search: str = "",
        decision: str = "",
        min_freq: int = 0,
        length: int = 0,
        sort: str = "rank",
        descending: bool = False,
        kind: str = "",
    ) -> tuple[list[str], RowNumbers]:
        """Keys, and the places among them that match.

        The decision "elsewhere" is for labels without a row.
        """
        elsewhere = decision == "elsewhere"
        keys, listing = self._without_rows() if elsewhere else (self._keys, self._listing)
        by_rank = sort == "time" or (elsewhere and sort in self._listing.columns)
        found = listing.rows(
            search, min_freq, length, kind * (not elsewhere), "rank" if by_rank else sort, descending
        )
        if sort == "time":
            rows = {key: row for row, key in enumerate(keys)} if elsewhere else self._rows
            votes = self._ledger.rowless if elsewhere else self._ledger.by_row
            judged = sorted(votes, key=lambda key: votes[key].time, reverse=descending)
            by_time = np.array([rows[key] for key in judged], np.intp)
            found = by_time[np.isin(by_time, found)]
        if decision and not elsewhere:
            found = found[self._decisions[found] == DECISIONS.index(decision)]
        return keys, found

    def rows(self, page: int = 0, **filters: Any) -> Json:
        """One page of the list, and how many of all that match are `open`."""
        keys, found = self._found(**filters)
        # What the table lacks may be a term that the user has added.
        if not len(found) and filters.get("search") and not filters.get("decision"):
            filters["decision"] = "elsewhere"
            keys, found = self._found(**filters)
        page = max(0, min(page, (len(found) - 1) // ROWS_PER_PAGE))
        shown = found[page * ROWS_PER_PAGE :][:ROWS_PER_PAGE]
        return {
            "cards": [self._card(keys[place]) | {"drawn": "list"} for place in shown],
            "total": len(found),
            "open": int((self._decisions[found] == _OPEN).sum()) if keys is self._keys else 0,
            "page": page,
            "size": ROWS_PER_PAGE,
            "status": self.status(),
        }

    def history(self, key: str) -> Json:
        """This annotator's judgements of a candidate, oldest first."""
        return {"history": list(map(for_page, self._ledger.history(key)))}

    def annotators(self) -> Json:
        """Counts, agreement, and a card for each term with opposite labels or different corrections."""
        overview, cards = disputes(self.store, self.matcher, self._annotator), []
        for term in overview.pop("terms"):
            told = {name: term[name] for name in ("votes", "counts", "exported")}
            card = self._card(term["key"]) | {"drawn": "list"} | told
            only_others_know_it = term["key"] not in self._rows and not card["judgement"]
            cards.append(card | {"form": term["form"]} if only_others_know_it else card)
        return overview | {"cards": cards}

    def glossary(
        self, rule: str = "any", annotator: str | None = None, top: int | None = None, unvetted: bool = False
    ) -> Json:
        """What an export with these choices will hold, with its first terms."""
        if unvetted:
            return unvetted_preview(self.matcher, top)
        return glossary_preview(self.store, self.matcher, self._annotator, rule, annotator, top)
