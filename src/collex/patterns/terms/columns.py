"""The columns `pos` and `is_name`, and a `headword` in the plural where that is the term."""

from __future__ import annotations

import polars as pl

from collex.languages import Language
from collex.patterns.headwords import NEARLY_ALWAYS, copy_capitals
from collex.patterns.terms.topic import least_topic_ratio
from collex.patterns.terms.usage import Usage

TOPIC_RATIO = "least_topic_ratio"
_F, _PLURAL_F = pl.col("f"), pl.col("plural_f")
# So often in the plural, and never in the singular that its head has elsewhere, is no chance.
_LEAST_PLURALS = 20


def _stays_plural(form: str, headword: str, is_frequent: bool, language: Language, usage: Usage) -> bool:
    changed = (
        pair
        for pair in zip(form.lower().split(), headword.lower().split(), strict=False)
        if len(set(pair)) > 1
    )
    return any(
        plural in language.headwords.often_plural
        or (is_frequent and " " in form and singular in usage.singulars)
        for plural, singular in changed
    )


def _with_plurals(rows: pl.DataFrame, language: Language, usage: Usage) -> pl.DataFrame:
    if language.headwords.declension:
        return rows
    plurals = rows.with_row_index().filter(_PLURAL_F >= NEARLY_ALWAYS * _F)
    plurals = plurals.select(
        "form", "headword", "index", is_frequent=(_PLURAL_F == _F) & (_F >= _LEAST_PLURALS)
    )
    kept = {
        row: " ".join(map(copy_capitals, headword.split(), form.lower().split()))
        for form, headword, row, is_frequent in plurals.iter_rows()
        if form.count(" ") == headword.count(" ")
        and _stays_plural(form, headword, is_frequent, language, usage)
    }
    headwords = (
        rows["headword"].clone().scatter(list(kept), list(kept.values())) if kept else rows["headword"]
    )
    return rows.with_columns(headwords)


def add_term_columns(rows: pl.DataFrame, language: Language, usage: Usage) -> pl.DataFrame:
    """The rows with `pos` and `is_name` as most of their occurrences have them, and their topic ratio."""
    adjectives, verbs = pl.col("adjective_f"), pl.col("verb_f")
    nouns = _F - adjectives - verbs
    pos = pl.when(nouns >= pl.max_horizontal(adjectives, verbs)).then(pl.lit("NOUN"))
    other = pl.when(adjectives >= verbs).then(pl.lit("ADJ")).otherwise(pl.lit("VERB"))
    rows = rows.with_columns(least_topic_ratio(rows, usage.topic, language).alias(TOPIC_RATIO))
    return _with_plurals(
        rows.with_columns(pos=pos.otherwise(other), is_name=2 * pl.col("name_f") > _F), language, usage
    )
