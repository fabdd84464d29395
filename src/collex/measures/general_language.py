"""How rare a candidate's words are in general language, by wordfreq (Speer 2022)."""

from __future__ import annotations

from functools import cache

import polars as pl

LISTED, ESTIMATED = "mean_zipf", "mean_zipf_by_length"
# wordfreq's lists for all its languages reach down to once in a million words.
LEAST_ZIPF, GREATEST_ZIPF = 3.0, 7.5
NEUTRAL_ZIPF = 4.0  # a word that is neither special nor general
_LIST_OF = {"no": "nb", "bs": "sh", "hr": "sh", "sr": "sh", "tl": "fil"}
_WORD = pl.col("word")


@cache
def _has_list(lang: str | None) -> bool:
    if lang is None:
        return False
    from wordfreq import available_languages

    return _LIST_OF.get(lang, lang) in available_languages("small")


def zipf_column(lang: str | None) -> str:
    """The column that `with_zipf` adds for this language."""
    return LISTED if _has_list(lang) else ESTIMATED


@cache
def _word_list(lang: str) -> dict[str, float]:
    from wordfreq import cB_to_zipf, get_frequency_list

    bands = get_frequency_list(_LIST_OF.get(lang, lang), "small")
    return {word: cB_to_zipf(-band) for band, words in enumerate(bands) for word in words}


def _zipf(words: pl.Series, lang: str | None) -> pl.Series:
    if lang is None or not _has_list(lang):
        # Zipf's law of abbreviation: short words are common. Of long ones it says little.
        return (GREATEST_ZIPF - 2 * words.str.len_chars().log()).clip(NEUTRAL_ZIPF)
    from wordfreq.preprocess import preprocess_text

    listed = _word_list(lang)
    # wordfreq's annotation asks for a Language, but its own callers pass the code.
    plain = (word if word.isascii() else preprocess_text(word, lang) for word in words)  # type: ignore[arg-type]
    return pl.Series([listed.get(word, LEAST_ZIPF) for word in plain], dtype=pl.Float64)


def with_zipf(rows: pl.DataFrame, lang: str | None) -> pl.DataFrame:
    """The rows with the mean Zipf frequency of their words: log10 of the occurrences in a billion words.

    A word such as *EU-wide* is as rare as its rarest stretch of letters. One without letters is no rarity.
    """
    slots = rows.select(r"^w\d+$")
    words = pl.concat([column.unique() for column in slots]).unique().drop_nulls().to_frame("word")
    pieces = words.with_columns(piece=_WORD.str.extract_all(r"[\p{L}\p{M}]+")).explode("piece").drop_nulls()
    values = pieces.with_columns(zipf=_zipf(pieces["piece"], lang)).group_by("word").agg(pl.min("zipf"))
    each = (
        pl.when(pl.col(slot).is_not_null()).then(
            pl.col(slot).replace_strict(values["word"], values["zipf"], default=GREATEST_ZIPF)
        )
        for slot in slots.columns
    )
    return rows.with_columns(pl.mean_horizontal(each).alias(zipf_column(lang)))
