"""Concordance lines: exactly the occurrences that were counted."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Unpack

import polars as pl

from collex import limits
from collex.api.options import CorpusOptions, picked, reading_and_resources, require_at_least
from collex.candidates.choice import Choice, as_key
from collex.candidates.concordance import concordance
from collex.candidates.examples import examples
from collex.candidates.filters import spelled_as
from collex.candidates.lookup import identify
from collex.candidates.occurrences import Query
from collex.candidates.patterns import PATTERNS
from collex.candidates.search import Search
from collex.corpus import Corpus, CorpusLike, Reading
from collex.errors import CollexError
from collex.messages import counted, log
from collex.running.runner import running
from collex.table import Table, with_settings


class Concordancer:
    """A corpus, opened once, with the settings that made a table."""

    def __init__(
        self,
        corpus: CorpusLike,
        table: Any = None,
        choice: Choice | None = None,
        **options: Unpack[CorpusOptions],
    ) -> None:
        self.table: Table | None = None
        if table is not None:
            from collex.tables import load_table

            self.table = load_table(table)
        lent = {} if self.table is None else self.table.settings
        reading, self._resources = reading_and_resources(
            picked(Reading, lent) | {k: v for k, v in options.items() if v}
        )
        self.corpus = Corpus(corpus, reading)
        given = choice or Choice()
        if given.pattern is None and lent.get("pattern"):
            given = Choice(
                **picked(Choice, lent | {"length": lent.get("lengths")}) | picked(Choice, vars(given))
            )
        self._choice = given

    def _queries(self, words: int) -> list[Query]:
        """The query that was asked for; else each that could find so many words, likeliest first."""
        if self._choice.pattern or self._choice.node:
            query = self._choice.query(self.corpus)
            return [query if self._choice.length else _up_to(query, words)]
        if self._choice.pairing:
            return [replace(self._choice, pattern="pnv").query(self.corpus)]
        names = [
            name for name in PATTERNS if name not in ("window", "chunks", "ngrams") and self.corpus.tagged
        ]
        queries = [_up_to(Choice(name).query(self.corpus), words) for name in [*names, "ngrams"]]
        return [query for query in queries if query.lengths[0] <= words]

    def _search(self, candidates: list[str]) -> Search:
        """For keys of the table. One without settings is searched by the pattern that has its first key."""
        words = max((len(candidate.split()) for candidate in candidates), default=1)
        queries = self._queries(words)
        query = queries[-1]
        if len(queries) > 1 and candidates:
            with running(self._resources) as runner:
                query = (identify(self.corpus, queries, as_key(candidates[0]), runner) or (query,))[0]
        return Search(query, pl.Series(candidates, dtype=pl.String))

    def lines(self, candidates: list[str], limit: int | None = None) -> pl.DataFrame:
        """The lines of many candidates, in one reading of the corpus."""
        search = self._search(candidates)
        with running(self._resources) as runner:
            return concordance(self.corpus, search, runner, limit)

    def examples(self, candidates: list[str], most: int = 1) -> pl.DataFrame:
        search = self._search(candidates)
        with running(self._resources) as runner:
            return examples(self.corpus, [search], runner, most)[0]

    def find(self, phrase: str, limit: int | None = None) -> Table:
        """The lines of one candidate, named by its key or by any of its spellings."""
        text = as_key(phrase)
        if not text:
            raise CollexError("Name a word or phrase to look for.")
        queries = self._queries(len(text.replace("-", " ").split()))
        with running(self._resources) as runner:
            key = self._key_in_table(text)
            meaning = (
                (queries[0], key, self.corpus)
                if key and len(queries) == 1
                else identify(self.corpus, queries, text, runner)
            )
            if meaning is None:
                tried = f"the pattern {queries[0].name}" if len(queries) == 1 else "any pattern"
                raise CollexError(
                    f"{phrase!r} is no candidate of {tried} in {self.corpus.name}. "
                    "Give it as the column `candidate` or `form` of a table has it, or try another --pattern."
                )
            query, key, part = meaning
            lines = concordance(part, Search(query, pl.Series([key])), runner, limit)
        log.info(f"{counted(len(lines), 'line')} for {key!r} (pattern {query.name}).")
        return with_settings(
            lines.drop("candidate"), self.corpus.settings | query.settings | {"candidate": key}
        )

    def _key_in_table(self, text: str) -> str | None:
        if self.table is None:
            return None
        if text in self.table["candidate"]:
            return text
        keys = self.table.filter(spelled_as(self.table, [text]))["candidate"]
        return keys[0] if len(keys) else None


def _up_to(query: Query, words: int) -> Query:
    """A fused token is one word as typed but two as counted, so one more is allowed for."""
    longest = min(words + 1, limits.MAX_CANDIDATE_WORDS)
    return replace(query, lengths=tuple(range(1, longest + 1))) if query.pattern.any_length else query


def kwic(
    corpus: CorpusLike,
    candidate: str,
    *,
    table: Any = None,
    pattern: str | None = None,
    length: int | str | Iterable[int] | None = None,
    pairing: str | None = None,
    node: str | None = None,
    span: str | int | Iterable[int] | None = None,
    limit: int | None = None,
    **options: Unpack[CorpusOptions],
) -> Table:
    """A line for each occurrence of a candidate: `document`, `left`, `match` and `right`.

    A `table` lends the settings that made it, so that the lines number its f. With neither a table
    nor a pattern, the first pattern that has such a candidate is used.
    """
    require_at_least(1, limit=limit)
    return Concordancer(corpus, table, Choice(pattern, length, pairing, node, span), **options).find(
        candidate, limit
    )
