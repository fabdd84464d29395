"""One annotator's judgements by the rows of one table, kept up to date with the store."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container

import polars as pl

from collex.labels.matching import Matcher
from collex.labels.pinning import pin_forms
from collex.labels.store import (
    Conflict,
    Judgement,
    Store,
    current_frame,
    judgements_in,
    new_id,
    says_anything,
)
from collex.labels.votes import merged_fields, one_vote_each


class Ledger:
    """`keys` are those of the matcher's table. Call `catch_up` before reading."""

    def __init__(self, store: Store, annotator: str, matcher: Matcher, keys: Container[str]) -> None:
        self.by_row: dict[str, Judgement] = {}  # each row's vote
        self.rowless: dict[str, Judgement] = {}
        self.in_samples: list[Judgement] = []  # all that `sampling.sample_labels` reads, oldest first
        self._store, self._annotator, self._matcher, self._keys = store, annotator, matcher, keys
        self._position = 0
        self._latest: dict[str, Judgement] = {}  # by the key that it is stored under
        self._row_of: dict[str, str | None] = {}
        self._stored_under: dict[str, list[str]] = defaultdict(list)  # by row

    def of(self, key: str) -> Judgement | None:
        """The present judgement of a row, or the one stored under a key that is no row's."""
        judgement = self.by_row.get(key) or self._latest.get(key)
        return judgement and judgement._replace(candidate=key)

    def stored_keys(self, key: str) -> list[str]:
        """The keys under which this row has been judged."""
        return self._stored_under.get(key, [key])

    def history(self, key: str) -> list[Judgement]:
        """All judgements of a row, oldest first, less those that only closed an old key."""
        history = (each for stored in self.stored_keys(key) for each in self._store.history(stored))
        own = (each for each in history if each.annotator == self._annotator)
        return sorted((each for each in own if each.candidate == key or each.decision != "open"), key=_order)

    def catch_up(self) -> set[str]:
        """Read what this or any other process has added to the store. Gives the keys that this changed."""
        news, position = self._store.since(self._position)
        if any(each.table_row is None for each in news) and pin_forms(self._store, self._matcher):
            news, position = self._store.since(self._position)
        self._position = position
        news = [each for each in news if each.annotator == self._annotator]
        if not news:
            return set()
        self.in_samples = sorted(
            [*self.in_samples, *(each for each in news if each.blind or each.undoes)], key=_order
        )
        for each in news:
            self._latest[each.candidate] = max(each, self._latest.get(each.candidate, each), key=_order)
        candidates = {each.candidate for each in news}
        self._find_rows(candidates - self._row_of.keys())
        changed = {self._row_of[candidate] or candidate for candidate in candidates}
        self._count(changed)
        return changed

    def _find_rows(self, candidates: set[str]) -> None:
        found: dict[str, str | None] = {key: key for key in candidates if key in self._keys}
        if strays := candidates - found.keys():
            labels = current_frame(self._latest[key] for key in strays)
            found |= zip(labels["candidate"], self._matcher.find(labels), strict=True)
        self._row_of |= found
        for candidate, row in found.items():
            self._stored_under[row or candidate].append(candidate)

    def _count(self, keys: set[str]) -> None:
        candidates = [candidate for key in keys for candidate in self._stored_under[key]]
        for key in (*keys, *candidates):
            self.by_row.pop(key, None)
            self.rowless.pop(key, None)
        labels = current_frame(self._latest[each] for each in candidates).filter(says_anything())
        rows = pl.Series([self._row_of[each] for each in labels["candidate"]], dtype=pl.String)
        labels = labels.with_columns(key=rows.fill_null(labels["candidate"]), in_table=rows.is_not_null())
        votes = one_vote_each(labels).filter(~pl.col("overruled"))
        for key, in_table, vote in zip(votes["key"], votes["in_table"], judgements_in(votes), strict=True):
            (self.by_row if in_table else self.rowless)[key] = vote

    def _move_to_row(self, key: str, vote: Judgement) -> Judgement | None:
        """Put a row's vote under its own key and close the older keys, so that a change reaches all."""
        own = self._latest.get(key)
        older = [
            self._latest[each] for each in self.stored_keys(key) if each != key and each not in self.rowless
        ]
        older = [each for each in older if each != _closed(each)]
        if not older:
            return own
        for each in older:
            self._store.record(_closed(_copy(each, each))._replace(source=None))
        return self._store.record(_copy(vote, own))

    def record(self, *judgements: Judgement) -> None:
        """Save changes to the present judgements of different rows, all or none.

        Raises `Conflict` if one `replaces` another than that. Its fields are merged into those of that
        judgement, and it gains what the table says of its row.
        """
        keys = pl.Series([each.candidate for each in judgements], dtype=pl.String)
        described = self._matcher.describe(keys).rows_by_key("key", unique=True)
        with self._store.transaction():
            for each in judgements:
                if not self._store.has(each.id):
                    self._record(each, described.get(each.candidate))

    def _record(self, judgement: Judgement, described: tuple[str, str] | None) -> None:
        key = judgement.candidate
        vote, own = self.of(key), self._latest.get(key)
        if judgement.replaces not in {each.id if each else None for each in (vote, own or vote)}:
            raise Conflict(vote)
        fields = merged_fields(each.fields for each in (vote, judgement) if each)
        judgement = judgement._replace(fields=fields, entry=vote.entry if vote else "")
        if described:
            form, row = described
            judgement = judgement._replace(shown=judgement.shown or form, table_row=row)
            own = self._move_to_row(key, vote) if vote and not judgement.undoes else own
        elif vote:  # its key may be all that the page could show
            judgement = judgement._replace(shown=vote.shown, table_row=vote.table_row)
        self._store.record(judgement._replace(replaces=own.id if own else None))


def _order(judgement: Judgement) -> tuple[str, str]:
    return judgement.time, judgement.id


def _closed(judgement: Judgement) -> Judgement:
    return judgement._replace(decision="open", form="", note="", fields="{}")


def _copy(judgement: Judgement, after: Judgement | None) -> Judgement:
    return judgement._replace(id=new_id(), replaces=after.id if after else None, blind=0, undoes=None)
