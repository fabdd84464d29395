"""The terms of `--known` and `--gold`: those of a termbase in the table's language, or any plain list."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from collex.core.errors import CollexError
from collex.core.keys import LIST_SEPARATOR
from collex.core.messages import counted, either, note
from collex.languages import Language
from collex.tables.lists import list_rows
from collex.tables.rows import Rows, numbered
from collex.termbases.concepts import Concept, Termbase
from collex.termbases.reading import declared_termbase


@dataclass(frozen=True)
class TermList:
    """Entries to match against a table, and the termbase that they come from, if any."""

    rows: Rows
    termbase: Termbase | None = None

    def translations(self, language: Language, target: str) -> dict[str, str]:
        """For each entry the allowed terms in the `target` language, with the preferred one first."""
        found: dict[str, list[str]] = {}
        for concept in self.termbase.concepts if self.termbase else ():
            terms = sorted(concept.terms_in(target), key=lambda term: term.status != "preferred")
            allowed = [term.text for term in terms if term.language and not term.is_forbidden]
            for entry in _entries(concept, language, with_forbidden=True):
                found.setdefault(entry, []).extend(allowed)
        return {entry: LIST_SEPARATOR.join(dict.fromkeys(texts)) for entry, texts in found.items() if texts}


def _entries(concept: Concept, language: Language | str, with_forbidden: bool) -> list[str]:
    terms = [term for term in concept.terms_in(language) if with_forbidden or not term.is_forbidden]
    # By its key, a term that was corrected for the glossary still finds its row.
    keys = [concept.candidate] if concept.candidate and concept.terms[0] in terms else []
    return [*(term.text for term in terms), *keys]


def _column(termbase: Termbase, language: Language | str, with_forbidden: bool) -> pl.Series:
    forbidden = [term for term in termbase.terms_in(language) if term.is_forbidden]
    if forbidden and not with_forbidden:
        note(
            "{source}: left out {terms}.",
            source=termbase.source,
            terms=counted(len(forbidden), "forbidden term"),
        )
    entries = [text for each in termbase.concepts for text in _entries(each, language, with_forbidden)]
    return pl.Series("candidate", entries, pl.String)


def _rows(termbase: Termbase, language: Language, with_forbidden: bool) -> Rows:
    tags = termbase.languages
    if language or len(tags) < 2:
        entries = _column(termbase, language or next(iter(tags), language), with_forbidden)
        return numbered(termbase.source, entries.to_frame(), headed=True)
    # The table names no language, so the column that matches its candidates will be chosen.
    columns = [_column(termbase, tag, with_forbidden) for tag in tags]
    height = max(map(len, columns))
    cells = {str(at): each.extend_constant(None, height - len(each)) for at, each in enumerate(columns)}
    return replace(numbered(termbase.source, pl.DataFrame(cells)), headings=tuple(tags))


def known_terms(source: Any, language: Language, target_lang: str | None = None) -> TermList:
    """The terms that someone has already, forbidden ones too. `target_lang` is that of a memory."""
    termbase = declared_termbase(source, language, target_lang)
    if termbase is None:
        return TermList(list_rows(source, None, language))
    return TermList(_rows(termbase, language, with_forbidden=True), termbase)


def gold_terms(source: Any, language: Language, encoding: str | None) -> Rows:
    """The terms that count as true, which forbidden ones do not."""
    termbase = declared_termbase(source, language, encoding=encoding)
    if termbase is None:
        return list_rows(source, encoding, language)
    if termbase.verdicts:
        raise CollexError(
            "{source} says yes or no in the column {verdict!r}, and as a gold list all its terms would "
            "count as true.",
            either(
                terminal="Delete that column, or give the file as {--labels}.", page="Delete that column."
            ),
            source=termbase.source,
            verdict=termbase.verdicts[0],
        )
    return _rows(termbase, language, with_forbidden=False)
