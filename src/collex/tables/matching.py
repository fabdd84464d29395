"""Which rows of a table the entries of a list mean."""

from __future__ import annotations

from collections.abc import Iterator

import polars as pl

from collex.keys import listed_texts, normalised
from collex.table import settings_of

_TEXT = pl.col("text")
_PLAIN_MARKS = {"’": "'", "‘": "'", "\u2010": "-", "\u2011": "-", "\u00ad": ""}


def as_keys(texts: pl.Series) -> pl.Series:
    return texts.to_frame().select(normalised(pl.first())).to_series()


def may_hide_sharp_s(texts: pl.Series) -> pl.Series:
    """In capitals, ß is SS: STRASSE may be "straße", but Masse is never "maße"."""
    return texts.str.contains("SS", literal=True) & ~texts.str.contains(r"\p{Ll}")


def as_entries(texts: pl.Series) -> pl.Series:
    """As keys, but still in capitals where those may hide a ß."""
    return texts.zip_with(may_hide_sharp_s(texts).fill_null(False), as_keys(texts))


def _spellings(table: pl.DataFrame) -> pl.DataFrame:
    """Each row's key, form and variants."""
    names = [name for name in ("candidate", "form") if name in table.columns]
    spellings = [table.select(text=name).with_row_index("row") for name in names]
    if "variants" in table.columns:
        cells = table.select(text="variants").with_row_index("row").drop_nulls()
        spellings.append(cells.with_columns(listed_texts(_TEXT)).explode("text"))
    return pl.concat(spellings).drop_nulls().with_columns(normalised(_TEXT))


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


def _is_of_terms(table: pl.DataFrame) -> bool:
    """Only the pattern `terms` has the column `abbreviation`, which outlives the settings."""
    return bool(settings_of(table).get("pattern", "terms" * ("abbreviation" in table.columns)) == "terms")


def matches(table: pl.DataFrame, entries: pl.Series, lang: str | None = None) -> pl.DataFrame:
    """Pairs of `entry` and `row`, as indices.

    An entry is matched as it is. Only one that finds nothing is tried in the next, looser way.
    """
    settings = settings_of(table)
    lang = lang or settings.get("lang")
    left = pl.DataFrame({"text": as_keys(entries), "capitals": may_hide_sharp_s(entries)})
    left = left.with_row_index("entry")

    def attempts() -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
        spellings = _spellings(table)
        yield left, spellings
        if left["capitals"].any():
            yield left.filter("capitals"), spellings.with_columns(_TEXT.str.replace_all("ß", "ss"))
        for loosen in (_plain, _open) if _is_of_terms(table) else (_plain,):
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
