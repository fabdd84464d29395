"""Labels are for terms in one language, and their translations are in one other."""

from __future__ import annotations

import polars as pl

from collex.core.errors import CollexError
from collex.labels.matching import Matcher
from collex.labels.records import TRANSLATION
from collex.languages import language_named

_HAS_TRANSLATION = pl.col("fields").str.json_path_match(f"$.{TRANSLATION}").fill_null("") != ""


def _recorded(labels: pl.DataFrame, field: str) -> list[str]:
    return labels[field].drop_nulls().unique().sort().to_list()


def _other_than(own: str | None, codes: list[str]) -> list[str]:
    return [language_named(code).name for code in codes if own and code != own]


def target_language(labels: pl.DataFrame, matcher: Matcher) -> str | None:
    """That of the table's translations, or else of the labels'. Raises `CollexError` if they differ."""
    recorded = _recorded(labels.filter(_HAS_TRANSLATION), "target_lang")
    own = matcher.target_lang or next(iter(recorded), None)
    if others := _other_than(own, recorded):
        raise CollexError(
            "The labels have {other} translations, which do not go with {language} ones. Keep a label store "
            "for each pair of languages, and use it with a table of that pair.",
            other=others[0],
            language=language_named(own).name,
        )
    return own


def refuse_foreign_terms(votes: pl.DataFrame, matcher: Matcher) -> None:
    """A glossary would give its own language to the accepted terms that its table lacks."""
    rowless = votes.filter("label", ~pl.col("in_table"))
    if others := _other_than(matcher.language.code, _recorded(rowless, "lang")):
        raise CollexError(
            "Some labels are for {other} terms, and the table is {language}. Export them with the table "
            "that was judged.",
            other=others[0],
            language=matcher.language.name,
        )
