"""Which rows of a table the entries of a list mean."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import polars as pl

from collex.core.keys import listed_texts, normalised
from collex.core.table import settings_of
from collex.languages import UNKNOWN, Language, language_named
from collex.languages.dictionary import Dictionary

_TEXT = pl.col("text")
_PLAIN_MARKS = {"’": "'", "‘": "'", "\u2010": "-", "\u2011": "-", "\u00ad": ""}


def language_of(table: pl.DataFrame) -> Language:
    """The language that a table records, or else the unknown one."""
    return language_named(settings_of(table).get("lang"))


def as_keys(texts: pl.Series) -> pl.Series:
    """Texts as keys hold them."""
    return texts.to_frame().select(normalised(pl.first())).to_series()


def may_hide_letters(texts: pl.Series, language: Language) -> pl.Series:
    """Which texts are in capitals that stand for other letters too: STRASSE may be "straße", Masse not."""
    doubtful = pl.lit(list(language.casing.capitals.values()), dtype=pl.List(pl.String))
    return texts.str.contains_any(doubtful) & ~texts.str.contains(r"\p{Ll}")


def as_entries(texts: pl.Series, language: Language = UNKNOWN) -> pl.Series:
    """As keys, but still in capitals where those may hide a letter."""
    return texts.zip_with(may_hide_letters(texts, language).fill_null(False), as_keys(texts))


def _spellings(table: pl.DataFrame) -> pl.DataFrame:
    """Each row's key, headword, form and variants."""
    names = [name for name in ("candidate", "headword", "form") if name in table.columns]
    spellings = [table.select(text=name).with_row_index("row") for name in names]
    if {"supplements", "w1", "w2", "w3"} <= {*table.columns}:  # a triple's key, with the verb first
        spellings.append(
            table.select(text=pl.concat_str("w3", "w1", "w2", separator=" ")).with_row_index("row")
        )
    if "variants" in table.columns:
        cells = table.select(text="variants").with_row_index("row").drop_nulls()
        spellings.append(cells.with_columns(listed_texts(_TEXT)).explode("text"))
    return pl.concat(spellings).drop_nulls().with_columns(normalised(_TEXT))


def _lemmatised(entries: pl.DataFrame, language: Language, spelled: Callable[[str], str]) -> pl.DataFrame:
    last, dictionary = _TEXT.str.extract(r"([^ \-]*)$"), Dictionary(language)
    words = entries.select(last.unique()).to_series()
    lemmas = {word: dictionary.guess(spelled(word)).lower() for word in words if word.isalpha()}
    return entries.with_columns(_TEXT.str.strip_suffix(last) + last.replace(lemmas))


def _plain(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(_TEXT.str.replace_many(_PLAIN_MARKS))


def _open(frame: pl.DataFrame) -> pl.DataFrame:
    """With a space for each hyphen between letters. Twice, since the matches in "a-b-c" overlap."""
    hyphen, space = r"(\p{L})-(\p{L})", "${1} ${2}"
    return frame.with_columns(_TEXT.str.replace_all(hyphen, space).str.replace_all(hyphen, space))


def _is_of_terms(table: pl.DataFrame) -> bool:
    """Only the pattern `terms` has the column `abbreviation`, which outlives the settings."""
    return bool(settings_of(table).get("pattern", "terms" * ("abbreviation" in table.columns)) == "terms")


def matches(table: pl.DataFrame, entries: pl.Series, language: Language = UNKNOWN) -> pl.DataFrame:
    """Pairs of `entry` and `row`, as indices.

    An entry is matched as it is. Only one that finds nothing is tried in the next, looser way.
    """
    language = language or language_of(table)
    left = pl.DataFrame({"text": as_keys(entries), "capitals": may_hide_letters(entries, language)})
    left = left.with_row_index("entry")

    def attempts() -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
        spellings = _spellings(table)
        yield left, spellings
        if left["capitals"].any():
            lowered = {letter: capital.lower() for letter, capital in language.casing.capitals.items()}
            yield left.filter("capitals"), spellings.with_columns(_TEXT.str.replace_many(lowered))
        for loosen in (_plain, _open) if _is_of_terms(table) else (_plain,):
            spellings = loosen(spellings)
            yield loosen(_plain(left)), spellings
            if language.casing.capitalised_nouns:  # "Daten" is a form of "Datum", and "daten" a verb
                yield _lemmatised(loosen(_plain(left)), language, str.capitalize), spellings
            if language:
                yield _lemmatised(loosen(_plain(left)), language, str), spellings

    found = []
    for tried, spellings in attempts():
        found.append(tried.join(spellings, on="text").select("entry", "row").unique())
        left = left.join(found[-1], on="entry", how="anti")
        if left.is_empty():
            break
    return pl.concat(found)
