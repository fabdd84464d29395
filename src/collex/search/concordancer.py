"""Concordance lines: exactly the occurrences that were counted."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from collex import limits
from collex.corpus import Corpus, CorpusLike, Reading
from collex.errors import CollexError
from collex.keys import as_key, listed_texts, normalised
from collex.messages import counted, log, some
from collex.options import Options, option
from collex.patterns import PATTERNS, PatternChoice, Query
from collex.patterns.choice import patterns_with, possible_queries
from collex.privacy import last_name
from collex.running import Resources, Runner, running
from collex.search.concordance import concordance
from collex.search.examples import examples
from collex.search.hits import Search
from collex.search.lookup import identify
from collex.search.phrases import Phrase, phrase_in
from collex.search.recovery import likeliest_query
from collex.table import Table, has_lost_settings, with_settings


@dataclass(frozen=True)
class ConcordanceOptions(Options):
    """Which lines a concordance shows."""

    table: Any = option(
        None, "Search with the settings that made this table.", typed_as=Path, metavar="TABLE"
    )
    limit: int | None = option(None, "Show only so many lines.", typed_as=int, at_least=1)


class Concordancer:
    """A corpus, opened once, with the settings that made a table.

    Args:
        corpus: As for `collex.extract`.
        table: A path or frame, or None. What `reading` and `choice` leave open comes from its settings.
        reading: How to read the corpus.
        resources: What a search may use.
        choice: The pattern and its options.
    """

    def __init__(
        self,
        corpus: CorpusLike,
        table: Any,
        reading: Reading,
        resources: Resources,
        choice: PatternChoice | None = None,
    ) -> None:
        self.table: Table | None = None
        if table is not None:
            from collex.tables import load_table

            self.table = load_table(table, needs_counts=False)
        lent = {} if self.table is None else self.table.settings
        self.corpus, self._resources = Corpus(corpus, Reading.of(lent | reading.given())), resources
        choice = choice or PatternChoice()
        self._choice = choice if choice.pattern else PatternChoice.of(lent | choice.given())

    @cached_property
    def _query(self) -> Query | None:
        """The query that was asked for, or that made the table. None if there is neither."""
        owners = [name for given in self._choice.own_options for name in patterns_with(given)]
        if pattern := self._choice.pattern or next(iter(owners), None):
            return replace(self._choice, pattern=pattern).query(self.corpus)
        if self.table is None:
            return None
        with running(self._resources) as runner:
            query, gives_the_counts = likeliest_query(self.table, self.corpus, runner)
        if gives_the_counts:
            log.info(f"The table's settings are missing. Its counts are those of the pattern {query.title}.")
        elif has_lost_settings(self.table):
            raise CollexError(
                "The table's settings are missing, as after a save as CSV, and no pattern gives its counts "
                f"in {self.corpus.name}. Use the file that collex wrote, or give the --lang and --pattern "
                "that made it."
            )
        else:
            log.warning(
                f"The table's settings are missing. The pattern {query.title} finds most of its candidates."
            )
        return query

    def warn_of_another_corpus(self) -> None:
        """Say so if the table records other files or folders than the corpus that was opened."""
        recorded = self.table.settings.get("corpus") if self.table is not None else None
        own = set(map(last_name, self.corpus.inputs))
        if recorded and not own & set(map(last_name, recorded)):
            log.warning(
                f"The table was made from {some(list(map(last_name, recorded)))}, and the lines come from "
                f"{self.corpus.name}. They may not be the ones that were counted."
            )

    def _query_for(self, words: int) -> Query:
        query = self._query or PatternChoice().query(self.corpus)
        return query if self._choice.length else _up_to(query, words)

    def _search(self, candidates: list[str]) -> Search:
        words = max((len(candidate.split()) for candidate in candidates), default=1)
        return Search(self._query_for(words), pl.Series(candidates, dtype=pl.String))

    def lines(self, candidates: list[str], limit: int | None = None) -> pl.DataFrame:
        """The lines of many candidates, in one reading of the corpus."""
        search = self._search(candidates)
        with running(self._resources) as runner:
            return concordance(self.corpus, search, runner, limit)[0]

    def examples(self, candidates: list[str], most: int = 1) -> pl.DataFrame:
        """Up to `most` example sentences for each candidate, in the columns `candidate` and `examples`."""
        search = self._search(candidates)
        with running(self._resources) as runner:
            return examples(self.corpus, [search], runner, most)[0]

    def find(self, phrase: str, limit: int | None = None) -> Table:
        """The lines of one candidate, named by its key or by any of its spellings; or those of any phrase."""
        text = as_key(phrase)
        if not text:
            raise CollexError("Name a word or phrase to look for.")
        with running(self._resources) as runner:
            search, part = self._candidate(text, runner) if self._query else self._phrase(text, runner)
            lines, total = concordance(part, search, runner, limit)
        if not total:
            raise CollexError(f"{phrase!r} does not occur in {self.corpus.name}. Check its spelling.")
        candidate = search.candidate if isinstance(search, Phrase) else search
        key = candidate.candidates[0] if candidate else text
        shown = f"The first {len(lines):,} of " if len(lines) < total else ""
        how = [f"pattern {candidate.query.name}"] if candidate else []
        how += ["every occurrence, in all its forms"] if isinstance(search, Phrase) else []
        log.info(f"{shown}{counted(total, 'line')} for {key!r} ({' and '.join(how)}).")
        settings = self.corpus.settings | (candidate.query.settings if candidate else {})
        settings |= {"candidate": key, "total": total}
        return with_settings(lines.drop("candidate"), settings, self.corpus.inputs)

    def _candidate(self, text: str, runner: Runner) -> tuple[Search, Corpus]:
        query = self._query_for(len(text.replace("-", " ").split()))
        key = self._key_in_table(text)
        meaning = (query, key, self.corpus) if key else identify(self.corpus, [query], text, runner)
        if meaning is None:
            raise CollexError(
                f"{text!r} is no candidate of the pattern {query.name} in {self.corpus.name}. "
                "Give it as the column `candidate` or `form` of a table has it, or try another --pattern."
            )
        return Search(query, pl.Series([meaning[1]])), meaning[2]

    def _phrase(self, text: str, runner: Runner) -> tuple[Phrase, Corpus]:
        """With the first pattern that has such a candidate, since its words need not be adjacent tokens."""
        words, meaning = len(text.replace("-", " ").split()), None
        if not text.isalpha():
            choices = (PatternChoice(name) for name in PATTERNS)
            queries = [_up_to(query, words) for query in possible_queries(self.corpus, choices)]
            meaning = identify(
                self.corpus, [each for each in queries if each.lengths[0] <= words], text, runner
            )
        candidate = meaning and Search(meaning[0], pl.Series([meaning[1]]))
        return phrase_in(self.corpus, text, candidate, runner), self.corpus

    def _key_in_table(self, text: str) -> str | None:
        if self.table is None:
            return None
        if text in self.table["candidate"]:
            return text
        keys = self.table.filter(_spelled_as(self.table, [text]))["candidate"]
        return keys[0] if len(keys) else None


def _up_to(query: Query, words: int) -> Query:
    """A fused token is one word as typed but two as counted, so one more is allowed for."""
    longest = min(words + 1, limits.MAX_CANDIDATE_WORDS)
    return replace(query, lengths=tuple(range(1, longest + 1))) if query.pattern.any_length else query


def _spelled_as(rows: pl.DataFrame, texts: list[str]) -> pl.Expr:
    """Whether a row's key or any of its spellings is among these normalised texts."""
    matches = pl.col("candidate").is_in(texts)
    if rows.schema.get("form") == pl.String:
        matches |= normalised(pl.col("form")).is_in(texts)
    if rows.schema.get("variants") == pl.String:
        matches |= (
            listed_texts(normalised(pl.col("variants"))).list.eval(pl.element().is_in(texts)).list.any()
        )
    return matches.fill_null(False)
