"""The columns `pos` and `is_name`, and a `headword` in the plural where that is the term."""

from __future__ import annotations

from itertools import chain

import polars as pl

from collex.languages import Language
from collex.languages.frequencies import rare_frequencies, zipf_frequencies
from collex.patterns.headwords import NEARLY_ALWAYS, copy_capitals
from collex.patterns.terms.topic import least_topic_ratio
from collex.patterns.terms.usage import USES, Usage
from collex.patterns.terms.uses import RARE_ZIPF, mean_uses

_TOPIC_RATIO = "least_topic_ratio"
OF_WORDS = (_TOPIC_RATIO, RARE_ZIPF, *USES)  # the evidence that a row has from its words
_F, _PLURAL_F = pl.col("f"), pl.col("plural_f")
# So often in the plural, and never in the singular that its head has elsewhere, is no chance.
_LEAST_PLURALS = 20
# On the Zipf scale: five times as common, and where the longest lists end.
_FAR_COMMONER, _UNLISTED_ZIPF = 0.7, 1.0


def _changed_words(form: str, headword: str) -> list[tuple[str, str]]:
    pairs = zip(form.lower().split(), headword.lower().split(), strict=False)
    return [(plural, singular) for plural, singular in pairs if plural != singular]


def _without_usual_singular(pairs: set[tuple[str, str]], language: Language, usage: Usage) -> set[str]:
    """The plurals whose singular is rare in general language, and far rarer than they: *hindquarters*."""
    common = zipf_frequencies(language)
    pairs = {pair for pair in pairs if pair[1] not in common and pair[1] not in usage.singulars}
    zipf = rare_frequencies({word for pair in pairs for word in pair}, language)
    return {
        plural
        for plural, singular in pairs
        if zipf.get(plural, 0) - zipf.get(singular, _UNLISTED_ZIPF) >= _FAR_COMMONER
    }


def _with_plurals(rows: pl.DataFrame, language: Language, usage: Usage) -> pl.DataFrame:
    if language.headwords.declension:
        return rows
    plurals = rows.with_row_index().filter(_PLURAL_F >= NEARLY_ALWAYS * _F)
    plurals = plurals.select(
        "form", "headword", "index", is_frequent=(_PLURAL_F == _F) & (_F >= _LEAST_PLURALS)
    )
    changed = {row: _changed_words(form, headword) for form, headword, row, _ in plurals.iter_rows()}
    staying = _without_usual_singular(set(chain(*changed.values())), language, usage)
    staying.update(language.headwords.often_plural)
    kept = {
        row: " ".join(map(copy_capitals, headword.split(), form.lower().split()))
        for form, headword, row, is_frequent in plurals.iter_rows()
        if form.count(" ") == headword.count(" ")
        and any(
            plural in staying or (is_frequent and " " in form and singular in usage.singulars)
            for plural, singular in changed[row]
        )
    }
    headwords = (
        rows["headword"].clone().scatter(list(kept), list(kept.values())) if kept else rows["headword"]
    )
    return rows.with_columns(headwords)


def add_term_columns(rows: pl.DataFrame, language: Language, usage: Usage) -> pl.DataFrame:
    """The rows with `pos` and `is_name` as most of their occurrences have them, and with `OF_WORDS`."""
    adjectives, verbs = pl.col("adjective_f"), pl.col("verb_f")
    nouns = _F - adjectives - verbs
    pos = pl.when(nouns >= pl.max_horizontal(adjectives, verbs)).then(pl.lit("NOUN"))
    other = pl.when(adjectives >= verbs).then(pl.lit("ADJ")).otherwise(pl.lit("VERB"))
    rows = rows.with_columns(
        least_topic_ratio(rows, usage.topic, language).alias(_TOPIC_RATIO),
        *mean_uses(rows, usage.uses, language),
    )
    return _with_plurals(
        rows.with_columns(pos=pos.otherwise(other), is_name=2 * pl.col("name_f") > _F), language, usage
    )
