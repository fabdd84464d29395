"""From what a user asks for to its concordance: a candidate as it was counted, a phrase, or CQL."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from collex.core.errors import CollexError
from collex.core.keys import as_key
from collex.core.messages import counted, either, note
from collex.core.table import Table, with_settings
from collex.documents.document import metadata_key
from collex.options import Options, option
from collex.patterns import PATTERNS, PatternChoice, Query
from collex.patterns.choice import possible_queries
from collex.running import Runner, running
from collex.search.concordance import LineOptions
from collex.search.concordancer import Concordancer, with_lengths_up_to
from collex.search.cql import Cql, is_cql, parse_cql
from collex.search.distribution import distribution
from collex.search.hits import Search
from collex.search.lookup import identify
from collex.search.near_words import spelling_advice
from collex.search.passages import Wanted
from collex.search.phrases import Phrase
from collex.search.small_words import WithSmallWords
from collex.search.wordings import phrase_in

_Meaning = Search | Phrase | Cql


@dataclass(frozen=True)
class ConcordanceOptions(Options):
    """What a concordance searches with, and whether it counts."""

    table: Any = option(
        None, "Search with the settings that made this table.", typed_as=Path, metavar="TABLE"
    )
    by: str | None = option(
        None,
        "In place of lines, give the frequency for each value of this key of the metadata.",
        metavar="KEY",
        label="Split by",
    )


class Asker(Concordancer):
    """Finds out what a typed query means, and answers it."""

    def find(self, asked: str, options: LineOptions) -> Table:
        """The lines of a candidate, named by its key or by any spelling; or those of a phrase or of CQL."""
        search, lines, total = self._first_meaning_found(
            asked, lambda search, runner: self._lines(self.corpus, search, runner, options)
        )
        note(
            "{share_shown}{lines} for {described}.",
            share_shown=_share_shown(len(lines), total, options),
            lines=counted(total, "line"),
            described=_describe_search(search),
        )
        return self._table(
            lines.drop("candidate"),
            search,
            {"total": total, "matching": _how_matched(search), **options.given()},
        )

    def distribution(self, asked: str, key: str) -> Table:
        """How often what `find` would find occurs with each value of a key of the metadata."""
        key = metadata_key(key)
        search, rows, total = self._first_meaning_found(
            asked, lambda search, runner: distribution(self.corpus, search, key, runner)
        )
        note(
            "{occurrences} of {described}.",
            occurrences=counted(total, "occurrence"),
            described=_describe_search(search),
        )
        return self._table(rows, search, {"total": total, "by": key})

    def _table(self, rows: pl.DataFrame, search: _Meaning, settings: dict[str, Any]) -> Table:
        query = _query_of(search)
        recorded = self.corpus.settings | (query.settings if query else {}) | {"candidate": _key_of(search)}
        return with_settings(rows, recorded | settings, self.corpus.inputs)

    def _first_meaning_found(
        self, asked: str, run: Callable[[Wanted, Runner], tuple[pl.DataFrame, int]]
    ) -> tuple[_Meaning, pl.DataFrame, int]:
        """The first meaning of a query that occurs, with the rows and the total that `run` gives for it."""
        with running(self._resources) as runner:
            for search in self._meanings(asked.strip(), runner):
                rows, total = run(search, runner)
                if total:
                    return search, rows, total
            advice = _advice(asked) or spelling_advice(self.corpus, asked.strip(), runner)
        raise CollexError(
            "{asked!r} does not occur in {corpus}. {advice}",
            asked=asked,
            corpus=self.corpus.name,
            advice=advice,
        )

    def _meanings(self, asked: str, runner: Runner) -> Iterator[_Meaning]:
        text = as_key(self.corpus.language.casing.lower(asked))
        if not text:
            raise CollexError("Name a word or phrase to look for.")
        if is_cql(asked) and not self._key_in_table(asked):
            yield self._cql(asked)
        elif self._query:
            yield self._candidate(asked, runner)
        else:
            # A word means the same in each subcorpus, so that a row of `--by` has as many lines as it counts.
            whole = self.corpus.widened(runner)
            yield phrase_in(whole, asked, runner)
            if quoted := re.fullmatch(r'["“„](.*\w.*)["”“]', asked):  # as for a search engine
                yield phrase_in(whole, quoted[1], runner)
            if not text.isalpha() and (candidate := self._any_candidate(text, runner)):
                yield candidate

    def _cql(self, text: str) -> Cql:
        query = parse_cql(text, self.corpus.language)
        if needing_tags := sorted(query.attributes & {"tag", "upos"}):
            self.corpus.require_tags(f"the attribute {needing_tags[0]}")
        if query.with_parse and not self.corpus.parsed:
            raise CollexError(
                "{corpus} has no parse, which the attribute deprel needs.",
                either(
                    terminal="Use a parsed corpus, or have raw text parsed with {--model}.",
                    page="Use a parsed corpus.",
                ),
                corpus=self.corpus.name,
            )
        return query

    def _candidate(self, text: str, runner: Runner) -> Search:
        query = self._query_for(len(text.replace("-", " ").split()))
        if key := self._key_in_table(text):
            return Search(query, pl.Series([self._current_keys([key], runner).get(key, key)]))
        meaning = identify(self.corpus, [query], text, runner)
        if meaning is None:
            raise CollexError(
                "{text!r} is no candidate of the pattern {query} in {corpus}.",
                "Give all its words, as a table or a profile has them, or try another {--pattern}.",
                text=as_key(text),
                query=query.name,
                corpus=self.corpus.name,
            )
        return Search(query, pl.Series([meaning[1]]))

    def _any_candidate(self, text: str, runner: Runner) -> Search | None:
        """A phrase that is not there word for word may be a headword, or be split into other tokens."""
        words = len(text.replace("-", " ").split())
        queries = [
            with_lengths_up_to(query, words)
            for query in possible_queries(self.corpus, map(PatternChoice, PATTERNS))
        ]
        meaning = identify(self.corpus, [each for each in queries if each.lengths[0] <= words], text, runner)
        return meaning and Search(meaning[0], pl.Series([meaning[1]]))

    def _key_in_table(self, text: str) -> str | None:
        """The key of the table's row that is the same term, if there is one."""
        if self.table is None:
            return None
        from collex.tables.matching import matches

        if text in self.table["candidate"]:
            return text
        rows = matches(self.table, pl.Series([text]), self.corpus.language)["row"].sort()
        keys: list[str] = self.table["candidate"].gather(rows).to_list()
        return as_key(text) if as_key(text) in keys else next(iter(keys), None)


def _advice(asked: str) -> str | None:
    """The likeliest mistake in the syntax of a query that finds nothing."""
    if is_cql(asked) and re.search(r'\b(pos|tag)\s*=\s*"(NOUN|PROPN|VERB|ADJ|ADV|ADP|DET|PRON)"', asked):
        return "pos and tag are the corpus's own tags. For classes such as NOUN, write upos."
    if is_cql(asked):
        return "Check its spelling, and its case or %c."
    if re.search(r"\w(\.\.\.|…)|(\.\.\.|…)\w", asked):
        return "A gap needs a space on each side, as in: take ... look"
    if re.search(r"\w[*|?]|[*|]\w", asked):
        return """For wildcards and alternatives, write CQL: '[word="decid.*"]' or '[lemma="big|large"]'."""
    return None


def _query_of(search: _Meaning) -> Query | None:
    candidate = search.apart if isinstance(search, Phrase) else search
    candidate = candidate.search if isinstance(candidate, WithSmallWords) else candidate
    return candidate.query if isinstance(candidate, Search) else None


def _key_of(search: _Meaning) -> str:
    candidate = search.apart if isinstance(search, Phrase) else search
    if isinstance(candidate, Search):
        return str(candidate.candidates[0])
    assert not isinstance(search, Search)
    return search.text


def _how_matched(search: _Meaning) -> str | None:
    """Which occurrences a search finds, in words. None for CQL, which says so itself."""
    how = ["in all its forms and word classes"] if isinstance(search, Phrase) else []
    if query := _query_of(search):
        how.append(
            f"where its words stand apart, as the pattern {query.name} finds them"
            if how
            else f"pattern {query.name}"
        )
    return ", and ".join(how) or None


def _describe_search(search: _Meaning) -> str:
    return search.text if isinstance(search, Cql) else f"{_key_of(search)!r} ({_how_matched(search)})"


def _share_shown(shown: int, total: int, options: LineOptions) -> str:
    if shown == total:
        return ""
    if options.offset:
        return f"Lines {options.offset + 1:,} to {options.offset + shown:,} of " if shown else "None of "
    return f"{'A random' if options.sample else 'The first'} {shown:,} of "
