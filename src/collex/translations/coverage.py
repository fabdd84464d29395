"""How well the words of a source term and of a target explain each other."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import lru_cache

import polars as pl

from collex.languages import Language
from collex.translations.postings import WORD_MARK

_LONGEST_ENDING, _SHORTEST_STEM = 2, 4
_SAME_SPELLING = 0.6  # what a word counts for where it stands untranslated
_LEAST_SUPPORT = 0.15


def _content_words(key: str, language: Language) -> list[str]:
    grammar = language.noun_phrases
    links = (*grammar.linking_words, *grammar.attaching_words, *grammar.articles) if grammar else ()
    return [word for word in key.lower().split() if word not in links] or [key.lower()]


def _stem(word: str) -> str:
    return word[: max(len(word) - _LONGEST_ENDING, _SHORTEST_STEM)]


class Coverage:
    """Goes by the pairs of single words.

    A translation may be a part of a compound: *Quell* in *Quellpaket*.
    """

    def __init__(self, word_pairs: pl.DataFrame, source: Language, target: Language) -> None:
        self._languages = source, target
        strength = pl.col("dice") * pl.col("nearness").sqrt()
        rows = word_pairs.select(
            pl.col("source", "target").str.strip_prefix(WORD_MARK),
            support=strength / strength.max().over("source"),
        )
        self._stems: dict[str, dict[str, float]] = defaultdict(dict)
        for word, other, support in (
            rows.filter(pl.col("support") >= _LEAST_SUPPORT).sort("support").iter_rows()
        ):
            self._stems[word][_stem(other)] = support
        self._renderings = lru_cache(2**16)(self._find_renderings)

    def _find_renderings(self, word: str) -> dict[str, float]:
        """The stems that translate a word. Inside a term it may be inflected, or have hyphens."""
        lemmas = (word[: len(word) - cut] for cut in range(_LONGEST_ENDING + 1))
        found = next((self._stems[lemma] for lemma in lemmas if lemma in self._stems), {})
        return {_stem(word): _SAME_SPELLING} | found

    def of(self, source: str, target: str) -> tuple[float, float]:
        """From 0 to 1: how well the target renders the source's words, and how much of it is so explained."""
        text = " ".join(_content_words(target, self._languages[1]))
        explained, supports = [0.0] * len(text), []
        for word in _content_words(source, self._languages[0]):
            best = 0.0
            for stem, support in self._renderings(word).items():
                if (at := text.find(stem)) >= 0:
                    best, end = max(best, support), at + len(stem)
                    # With its ending, or the letters that join it to the next part.
                    stop = end + len(re.split("[ -]", text[end : end + _LONGEST_ENDING + 1])[0])
                    explained[at:stop] = [max(support, each) for each in explained[at:stop]]
            supports.append(best)
        letters = [share for share, letter in zip(explained, text, strict=True) if letter not in " -"]
        return sum(supports) / len(supports), sum(letters) / max(len(letters), 1)


def with_coverage(pairs: pl.DataFrame, source: Language, target: Language) -> pl.DataFrame:
    """The pairs of candidates, with `rendered` and `explained` from those of single words."""
    is_word = pl.col("source").str.starts_with(WORD_MARK)
    coverage, terms = Coverage(pairs.filter(is_word), source, target), pairs.filter(~is_word)
    shares = [coverage.of(*pair) for pair in terms.select("source", "target").iter_rows()]
    return terms.hstack(pl.DataFrame(shares, {"rendered": pl.Float64, "explained": pl.Float64}, orient="row"))
