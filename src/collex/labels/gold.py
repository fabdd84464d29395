"""A gold list names true candidates. Every other candidate counts as false."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import polars as pl

from collex.core.errors import CollexError
from collex.core.messages import counted, log, some
from collex.core.table import has_lost_settings, settings_of
from collex.languages import UNKNOWN, Language
from collex.tables.list_choice import matched_entries
from collex.tables.lists import entries_of
from collex.tables.matching import language_of
from collex.tables.truth import truth_columns
from collex.termbases.term_lists import gold_terms

# Why an entry may match no row.
ABSENT, NO_CANDIDATE = "not in the corpus", "outside the pattern"
TOO_RARE, FILTERED, RESPELT = "under the cut-off", "filtered", "spelt otherwise in the table"
REASONS = (RESPELT, FILTERED, TOO_RARE, NO_CANDIDATE, ABSENT)  # the nearest to the table first


@dataclass(frozen=True)
class GoldMatch:
    """A gold list held against a table: the rows' labels, and how many entries there were and matched."""

    labels: pl.Series  # true or false for each row of the table
    entries: int
    matched: int  # the entries that found a row
    unmatched: list[str]  # the others, as they were written


def filters_of(table: pl.DataFrame) -> list[str]:
    """What removed rows that passed a table's cut-off, as far as its settings tell."""
    settings = settings_of(table)
    used = {
        "--known": settings.get("known") and not settings.get("mark_known"),
        "--stoplist": settings.get("stoplist"),
        "--min-docs": (settings.get("min_docs") or 1) > 1,
        "--names": settings.get("names") not in (None, "keep"),
        "--top": settings.get("top"),
    }
    passed = (settings.get("base") or {}).get("passed", len(table))
    named = [flag for flag, is_used in used.items() if is_used]
    return named or ["a later step"] * (len(table) < passed)


def no_match(source: str, entries: pl.Series, table: pl.DataFrame) -> CollexError:
    """The error for a list of which no entry matches the table. It shows a few of both."""

    def examples(texts: pl.Series) -> str:
        return some([repr(text[:60]) for text in texts.head(3)]) or "none"

    fault = f"None of the {counted(len(entries), 'entry', 'entries')} in {source} matches a candidate."
    filters, known = filters_of(table), settings_of(table).get("known")
    if "--known" in filters:
        named = f"the terms of {known}" if isinstance(known, str) else "the known terms"
        return CollexError(
            f"{fault} The table was extracted with --known, which left out {named}. Extract it again "
            "without that, or with --mark-known."
        )
    other_cause = f", and that {' or '.join(filters)} did not remove them from the table" if filters else ""
    return CollexError(
        f"{fault} Entries: {examples(entries)}. Candidates: {examples(table['candidate'])}. "
        f"Check that it is the right file{other_cause}."
    )


def _warn_of_plain_matching(table: pl.DataFrame, language: Language) -> None:
    lacks = ["language (--lang gives it)"] * (not language.code) + ["spellings"] * (
        "variants" not in table.columns
    )
    if lacks:
        log.warning(
            f"The table has no settings and no {' or '.join(lacks)}, so an inflected entry may miss its row."
        )


def gold_labels(
    table: pl.DataFrame, gold: Any, *, language: Language = UNKNOWN, encoding: str | None = None
) -> GoldMatch:
    """Label a table by a gold list or a termbase, given as a path or as its entries."""
    language = language or language_of(table)
    rows = gold_terms(gold, language, encoding)
    if truth_columns(rows) or (
        isinstance(gold, dict) and any(isinstance(each, bool) for each in gold.values())
    ):
        raise CollexError(
            f"{rows.source} has a true/false column, so it is a label file: give it as --labels. "
            "As a gold list, its false entries would count as true."
        )
    if entries_of(rows).drop_nulls().is_empty():
        raise CollexError(f"{rows.source} has no entries. List the true candidates, one a line.")
    entries, pairs = matched_entries(table, rows, language)
    if has_lost_settings(table) and not language and pairs["entry"].n_unique() < len(entries):
        raise CollexError(
            "The table's settings are missing, as after a save as CSV, and its language decides how the "
            f"entries of {rows.source} match. Give it with --lang, or use the file that collex wrote."
        )
    if pairs.is_empty():
        raise no_match(rows.source, entries["text"], table)
    if pairs["entry"].n_unique() < len(entries) and not settings_of(table).get("pattern"):
        _warn_of_plain_matching(table, language)
    labels = (
        pl.repeat(False, len(table), eager=True).scatter(pairs["row"].unique().sort(), True).alias("label")
    )
    missed = entries.with_row_index("entry").join(pairs, on="entry", how="anti", maintain_order="left")
    unmatched = [" ".join(text.split()) for text in missed["written"]]
    match = GoldMatch(labels, len(entries), pairs["entry"].n_unique(), unmatched)
    shared = " Some share a row." * (match.matched > labels.sum())
    log.info(
        f"{rows.source}: {match.matched:,} of {counted(match.entries, 'entry', 'entries')} matched "
        f"{labels.sum():,} of {counted(len(table), 'candidate')}.{shared}"
    )
    return match
