"""How well the words of a source term and of a target explain each other.

It goes by the pairs of single words. A translation may be a part of a compound: *Quell* in *Quellpaket*.
"""

from __future__ import annotations

import polars as pl

from collex.bilingual.postings import WORD_MARK
from collex.languages import Language

_LONGEST_ENDING, _SHORTEST_STEM = 2, 4
_SAME_SPELLING = 0.6  # what a word counts for where it stands untranslated
_LEAST_SUPPORT = 0.15
_WORD, _STEM, _SUPPORT, _TEXT = pl.col("word"), pl.col("stem"), pl.col("support"), pl.col("text")


def _content_words(key: pl.Expr, language: Language) -> pl.Expr:
    grammar, lower = language.noun_phrases, key.str.to_lowercase()
    links = [*grammar.linking_words, *grammar.attaching_words, *grammar.articles] if grammar else []
    words = lower.str.split(" ").list.filter(~pl.element().is_in(["", *links]))
    return pl.when(words.list.len() > 0).then(words).otherwise(pl.concat_list(lower))


def _cut_ending(word: pl.Expr, by: int, to_at_least: int = 0) -> pl.Expr:
    return word.str.head((word.str.len_chars().cast(pl.Int32) - by).clip(to_at_least))


def _stem(word: pl.Expr) -> pl.Expr:
    return _cut_ending(word, _LONGEST_ENDING, _SHORTEST_STEM)


def renderings_in(word_pairs: pl.DataFrame) -> pl.DataFrame:
    """For each source `lemma`, lists of each `stem` that translates it and of its `support`, up to 1."""
    strength = pl.col("dice") * pl.col("nearness").sqrt()
    return (
        word_pairs.with_columns(support=strength / strength.max().over("source"))
        .filter(_SUPPORT >= _LEAST_SUPPORT)
        .group_by("source", stem=_stem(pl.col("target").str.strip_prefix(WORD_MARK)))
        .agg(_SUPPORT.max())
        .group_by(lemma=pl.col("source").str.strip_prefix(WORD_MARK))
        .agg(_STEM, _SUPPORT)
    )


def _stems_of(words: pl.DataFrame, renderings: pl.DataFrame) -> pl.DataFrame:
    """Each `word` with each `stem` that translates it. Inside a term it may be inflected."""
    lemmas = pl.concat(
        words.with_columns(lemma=_cut_ending(_WORD, cut), cut=cut) for cut in range(_LONGEST_ENDING + 1)
    )
    found = lemmas.join(renderings, on="lemma").sort("cut").unique("word", keep="first")
    translated = found.select(_WORD, _STEM, _SUPPORT).explode("stem", "support")
    untranslated = words.with_columns(stem=_stem(_WORD), support=_SAME_SPELLING)
    return pl.concat([translated, untranslated]).unique(["word", "stem"], keep="first")


def _explained_letters(matches: pl.DataFrame) -> pl.DataFrame:
    """For each `pair`, the sum over the letters of its `text` of the best support that each has."""
    start = _TEXT.str.split(_STEM).list.first().str.len_chars()
    matches = matches.with_columns(start=start).with_columns(end=pl.col("start") + _STEM.str.len_chars())
    # With its ending, or the letters that join it to the next part.
    ending = _TEXT.str.slice("end", _LONGEST_ENDING + 1).str.replace(r"[ -].*", "")
    letters = matches.select(
        "pair", _TEXT, _SUPPORT, at=pl.int_ranges("start", pl.col("end") + ending.str.len_chars())
    ).explode("at")
    return (
        letters.filter(~_TEXT.str.slice("at", 1).is_in([" ", "-"]))
        .group_by("pair", "at")
        .agg(_SUPPORT.max())
        .group_by("pair")
        .agg(explained=_SUPPORT.sum())
    )


def with_coverage(
    pairs: pl.DataFrame, renderings: pl.DataFrame, source: Language, target: Language
) -> pl.DataFrame:
    """With two shares: how well the source's words are `rendered`, and how much of the target is `explained`.

    Args:
        pairs: Candidates, as `source` and `target`.
        renderings: From `renderings_in`.
        source: The language of the one side.
        target: That of the other.
    """
    pairs = pairs.with_row_index("pair").with_columns(
        word=_content_words(pl.col("source"), source),
        text=_content_words(pl.col("target"), target).list.join(" "),
    )
    words = pairs.select("pair", _WORD, _TEXT).explode("word").with_row_index("slot")
    stems = _stems_of(words.select(_WORD.unique()), renderings)
    matches = words.join(stems, on="word").filter(_TEXT.str.contains(_STEM, literal=True))
    rendered = (
        matches.group_by("pair", "slot").agg(_SUPPORT.max()).group_by("pair").agg(rendered=_SUPPORT.sum())
    )
    letters = _TEXT.str.replace_all("[ -]", "").str.len_chars().clip(1)
    return (
        pairs.join(rendered, on="pair", how="left")
        .join(_explained_letters(matches), on="pair", how="left")
        .with_columns(
            pl.col("rendered").fill_null(0) / _WORD.list.len(), pl.col("explained").fill_null(0) / letters
        )
        .drop("pair", "word", "text")
    )
