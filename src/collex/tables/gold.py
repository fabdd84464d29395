"""A gold list names true candidates. Every other candidate counts as false."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import polars as pl

from collex.errors import CollexError
from collex.keys import normalised
from collex.languages import UNKNOWN, Language
from collex.messages import counted, log, some
from collex.table import has_lost_settings, settings_of
from collex.tables.list_choice import chosen_entries
from collex.tables.lists import entries_of
from collex.tables.matching import as_entries, language_of, matches
from collex.tables.rows import Rows
from collex.tables.term_lists import gold_terms
from collex.tables.truth import truth_columns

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


def matched_entries(table: pl.DataFrame, rows: Rows, language: Language) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A list's distinct entries as `text` and as `written`, and the pairs of `entry` and `row` that match."""

    def matching(texts: pl.Series) -> pl.Series:
        return texts.gather(matches(table, texts, language)["entry"].unique().sort())

    written = chosen_entries(rows, matching)
    spelled = pl.DataFrame({"text": as_entries(written, language), "written": written})
    entries = spelled.unique("text", keep="first", maintain_order=True)
    pairs = matches(table, entries["text"], language)
    if "headword" not in table.columns or not written.str.contains(r"\p{Lu}").any():
        return entries, pairs
    spelled = spelled.join(entries.select("text").with_row_index("entry"), on="text")
    return entries, _by_capitals(pairs, spelled, table)


def _by_capitals(pairs: pl.DataFrame, spelled: pl.DataFrame, table: pl.DataFrame) -> pl.DataFrame:
    """Of the rows that an entry matches, *AIDS* means the acronym and *aids* the word, if there are both."""
    acronym = r"\p{Lu}{2}"
    shown = [name for name in ("headword", "abbreviation") if name in table.columns]
    rows = pairs.hstack(table.select(pl.col(shown).cast(pl.String))[pairs["row"]]).join(spelled, on="entry")
    is_short = normalised(pl.col(shown[-1])) == pl.col("text")
    is_acronym = pl.any_horizontal(
        pl.col("headword").str.contains(acronym), is_short & pl.col(shown[-1]).str.contains(acronym)
    )
    fits = is_acronym.fill_null(False) == pl.col("written").str.contains(acronym)
    return rows.filter(fits | ~fits.any().over("written")).select("entry", "row").unique()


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
