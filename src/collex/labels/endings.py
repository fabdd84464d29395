"""Whether a key or a typed term is a row's spelling with other endings, as `contact lense` is."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import polars as pl

_LONGEST_ENDING = 2
_SHORTEST_STEM = 3
_ENDING = re.compile("[aeiou].?|[ns]")
# English makes other words with these, as *riding* and *rider* from *ride*.
_DERIVING_ENDINGS = {"en": ("ing", "ed", "er", "est")}
# Here a key has all but its last word as written, so *high level* and *higher level* are two candidates.
_MODIFIERS_AS_WRITTEN = {("en", "terms"), ("en", "chunks"), ("en", None)}


@lru_cache(maxsize=2**16)
def _lemma(word: str, lang: str | None) -> str:
    if not (lang and word.isalpha()) or word.lower().endswith(_DERIVING_ENDINGS.get(lang, ())):
        return word.lower()
    import simplemma

    try:
        return simplemma.lemmatize(word, lang).lower()
    except ValueError:  # a language that simplemma lacks
        return word.lower()


def _dictionary_form(word: str, lang: str | None) -> str:
    """German nouns are known by their capital: "Daten" is a form of "Datum", "daten" a verb."""
    return _lemma(word.capitalize() if lang == "de" else word, lang)


def _is_cut_from(word: str, spelled: str, key: str, lang: str | None) -> bool:
    """Whether a tagger could have made this word of the last word of a row's spelling and key."""
    # *lense* lies between the key *lens* and its spelling *lenses*. *ride* is less than *rider* and *riders*.
    keeps_the_stem = len(word) >= _SHORTEST_STEM and not key.startswith(spelled[: len(word) + 1])
    between = spelled != key and keeps_the_stem
    # The row *goods* was `good`. But an -e makes other words too often, as *Falle* beside *Fall*.
    return between or (spelled != word + "e" and _dictionary_form(spelled, lang) == word)


def _is_same_modifier(word: str, spelled: str, lang: str | None) -> bool:
    """As *hoch* and *höchste*. A lemma in common is too little: *treffend* is not *getroffen*."""
    if word in (spelled, _lemma(spelled, lang)):
        return True
    shorter, longer = sorted((word, spelled), key=len)
    if len(shorter) < _SHORTEST_STEM or not longer.isalpha():
        return False
    if longer.startswith(shorter):
        return _ENDING.fullmatch(longer[len(shorter) :]) is not None
    return word[:-1] == spelled[:-1] and _lemma(word, lang) == _lemma(spelled, lang)


def _last_word(text: str) -> pl.Expr:
    return pl.col(text).str.extract(r"([^ \-]*)$")


def _with_start(frame: pl.DataFrame, lang: str | None) -> pl.DataFrame:
    """With the `modifiers` of `text`, which precede its `head`, and `start`, the same for all that may fit.

    With a language they may be inflected, and `start` has only the initials of their lemmas.
    """
    frame = frame.with_columns(
        modifiers=pl.col("text").str.strip_suffix(pl.col("head")).str.extract_all(r"[^ \-]+")
    )
    words = pl.col("modifiers")
    if lang and len(frame):
        distinct = frame["modifiers"].explode().drop_nulls().unique()
        words = words.list.eval(pl.element().replace({word: _lemma(word, lang)[:1] for word in distinct}))
    return frame.with_columns(start=words.list.join(" "))


def by_endings(labels: pl.DataFrame, spellings: pl.DataFrame, settings: Mapping[str, Any]) -> pl.DataFrame:
    """The pairs of `place` and `key` whose texts differ in their endings alone.

    `labels` has `place`, `text`, and `typed` where a person may have inflected it. `spellings` has each
    row's `key` with each of its spellings as `text`. `settings` are those of the rows' table.
    """
    lang, pattern = settings.get("lang"), settings.get("pattern")
    labels = labels.with_columns(head=_last_word("text"))
    typed = labels.filter("typed")
    lemmas = pl.Series([_dictionary_form(word, lang) for word in typed["head"]], dtype=pl.String)
    # A typed word meets the row as its lemma. Any word meets it as it is, or as a spelling less its ending.
    labels = pl.concat(
        [
            labels.with_columns(meets="head", as_lemma=False),
            typed.with_columns(meets=lemmas, as_lemma=True),
        ]
    )
    heads = spellings.with_columns(head=_last_word("text"))
    cuts = [pl.col("head"), *(pl.col("head").str.head(-cut) for cut in range(1, _LONGEST_ENDING + 1))]
    rows = pl.concat(
        heads.with_columns(meets=cut).filter(pl.col("meets").is_in(labels["meets"].implode()))
        for cut in cuts[: 1 if pattern == "ngrams" else None]
    )
    inflected_in = None if pattern == "ngrams" or (lang, pattern) in _MODIFIERS_AS_WRITTEN else lang
    pairs = _with_start(labels, inflected_in).join(
        _with_start(rows, inflected_in), on=["start", "meets"], suffix="_spelled"
    )
    words = pairs.select(
        "meets", "head_spelled", _last_word("key"), "as_lemma", "modifiers", "modifiers_spelled"
    )
    fitting = [
        (word == spelled or (not as_lemma and _is_cut_from(word, spelled, key, lang)))
        and all(_is_same_modifier(*pair, lang) for pair in zip(modifiers, as_spelled, strict=True))
        for word, spelled, key, as_lemma, modifiers, as_spelled in words.iter_rows()
    ]
    return pairs.filter(pl.Series(fitting, dtype=pl.Boolean)).select("place", "key")


def spelling_in(sentence: str, key: str, lang: str | None) -> str | None:
    """The words of this sentence that spell a key, if they stand together."""
    wanted = key.split()
    words = list(re.finditer(r"\w+" if "-" not in key else r"[\w-]+", sentence))

    def fits(spelled: str, word: str) -> bool:
        lower = spelled.lower()
        has_ending = lower.startswith(word) and len(lower) - len(word) <= _LONGEST_ENDING
        return has_ending or word == _lemma(spelled, lang)

    for at in range(len(words) - len(wanted) + 1):
        stretch = words[at : at + len(wanted)]
        if all(fits(spelled[0], word) for spelled, word in zip(stretch, wanted, strict=True)):
            return sentence[stretch[0].start() : stretch[-1].end()]
    return None
