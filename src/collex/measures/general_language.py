"""How rare a candidate's words are in general language."""

from __future__ import annotations

import polars as pl

from collex.languages import Language
from collex.languages.frequencies import as_listed, word_list_of, zipf_frequencies

LISTED, ESTIMATED = "mean_zipf", "mean_zipf_by_length"
# wordfreq's lists for all its languages reach down to once in a million words.
LEAST_ZIPF, GREATEST_ZIPF = 3.0, 7.5
NEUTRAL_ZIPF = 4.0  # a word that is neither special nor general
_WORD = pl.col("word")


def zipf_column(language: Language) -> str:
    """The column that `with_zipf` adds for this language."""
    return LISTED if word_list_of(language) else ESTIMATED


def _zipf(words: pl.Series, language: Language) -> pl.Series:
    if not word_list_of(language):
        # Zipf's law of abbreviation: short words are common. Of long ones it says little.
        return (GREATEST_ZIPF - 2 * words.str.len_chars().log()).clip(NEUTRAL_ZIPF)
    listed = zipf_frequencies(language)
    return pl.Series([listed.get(as_listed(word, language), LEAST_ZIPF) for word in words], dtype=pl.Float64)


def with_zipf(rows: pl.DataFrame, language: Language) -> pl.DataFrame:
    """The rows with the mean Zipf frequency of their words: log10 of the occurrences in a billion words.

    A word such as *EU-wide* is as rare as its rarest stretch of letters. One without letters is no rarity.
    """
    slots = rows.select(r"^w\d+$")
    words = pl.concat([column.unique() for column in slots]).unique().drop_nulls().to_frame("word")
    pieces = words.with_columns(piece=_WORD.str.extract_all(r"[\p{L}\p{M}]+")).explode("piece").drop_nulls()
    values = pieces.with_columns(zipf=_zipf(pieces["piece"], language)).group_by("word").agg(pl.min("zipf"))
    each = (
        pl.when(pl.col(slot).is_not_null()).then(
            pl.col(slot).replace_strict(values["word"], values["zipf"], default=GREATEST_ZIPF)
        )
        for slot in slots.columns
    )
    return rows.with_columns(pl.mean_horizontal(each).alias(zipf_column(language)))
