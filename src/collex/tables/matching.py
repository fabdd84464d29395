"""Which rows of a table the entries of a list mean."""

from __future__ import annotations

from collections.abc import Iterator

import polars as pl

from collex.keys import listed_texts, normalised
from collex.table import settings_of

_TEXT = pl.col("text")
_PLAIN_MARKS = {"’": "'", "‘": "'", "\u2010": "-", "\u2011": "-", "\u00ad": ""}


def keys_of(table: pl.DataFrame) -> pl.DataFrame:
    return table.select(text=normalised(pl.col("candidate"))).with_row_index("row")


def _spellings(table: pl.DataFrame) -> pl.DataFrame:
    """Each row's key, form and variants."""
    spellings = [keys_of(table)]
    if "form" in table.columns:
        spellings.append(table.select(text="form").with_row_index("row"))
    if "variants" in table.columns:
        cells = table.select(text="variants").with_row_index("row").drop_nulls()
        spellings.append(cells.with_columns(listed_texts(_TEXT)).explode("text"))
    others = [frame.with_columns(normalised(_TEXT)) for frame in spellings[1:]]
    return pl.concat([spellings[0], *others]).drop_nulls()


def _lemmatised(entries: pl.DataFrame, lang: str, capital: bool) -> pl.DataFrame:
    import simplemma

    last = _TEXT.str.extract(r"([^ \-]*)$")
    words = entries.select(last.unique()).to_series()
    try:
        lemmas = {
            word: simplemma.lemmatize(word.capitalize() if capital else word, lang).lower()
            for word in words
            if word.isalpha()
        }
    except ValueError:  # a language that simplemma lacks
        return entries.clear()
    return entries.with_columns(_TEXT.str.strip_suffix(last) + last.replace(lemmas))


def _plain(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(_TEXT.str.replace_many(_PLAIN_MARKS))


def _open(frame: pl.DataFrame) -> pl.DataFrame:
    """With a space for each hyphen between letters. Twice, since the matches in "a-b-c" overlap."""
    hyphen, space = r"(\p{L})-(\p{L})", "${1} ${2}"
    return frame.with_columns(_TEXT.str.replace_all(hyphen, space).str.replace_all(hyphen, space))


def matches(table: pl.DataFrame, entries: pl.Series, lang: str | None = None) -> pl.DataFrame:
    """Pairs of `entry` and `row`, as indices, for normalised entries.

    An entry is matched as it is. Only one that finds nothing is tried in the next, looser way.
    """
    settings = settings_of(table)
    lang = lang or settings.get("lang")
    left = entries.to_frame("text").with_row_index("entry")

    def attempts() -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
        spellings = _spellings(table)
        yield left, spellings
        for loosen in (_plain, _open) if settings.get("pattern") == "terms" else (_plain,):
            spellings = loosen(spellings)
            yield loosen(_plain(left)), spellings
            # German nouns are known by their capital: "Daten" is a form of "Datum", "daten" a verb.
            for capital in ((True, False) if lang == "de" else (False,)) if lang else ():
                yield _lemmatised(loosen(_plain(left)), str(lang), capital), spellings

    found = []
    for tried, spellings in attempts():
        found.append(tried.join(spellings, on="text").select("entry", "row").unique())
        left = left.join(found[-1], on="entry", how="anti")
        if left.is_empty():
            break
    return pl.concat(found)
