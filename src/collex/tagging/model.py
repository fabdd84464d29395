"""One of HanTa's models (Wartena 2019), asked through its documented methods."""

from __future__ import annotations

from functools import lru_cache
from importlib.resources import files
from pathlib import Path

import regex

from collex.languages import Language
from collex.languages.frequencies import zipf_frequencies

Weights = dict[str, float]  # the tags that a word can have, with the logarithms of their probabilities

# HanTa's time grows with the square of a word's length, and the end of a word decides its class.
_LONGEST_WORD = 32
# Wide, since collex rules out some tags and then chooses among the rest.
_CUTOFF = 12
_LONG_PART = regex.compile(r"\p{L}{3,}")


class HantaModel:
    """Gives tags in HanTa's own spelling, and remembers what it was told about each word."""

    def __init__(self, file: str, language: Language) -> None:
        from HanTa.HanoverTagger import HanoverTagger

        # The model is a pickle, and HanTa would look for a bare name in the current folder first.
        self._hanta = HanoverTagger(str(Path(str(files("HanTa")), file).absolute()))
        self.common_words: list[str] = list(zipf_frequencies(language))  # the commonest first
        self._common = frozenset(self.common_words)
        self._knows = lru_cache(2**17)(self._ask_if_known)
        self._weights = lru_cache(2**17)(self._ask_for_weights)

    def knows(self, word: str) -> bool:
        """Whether this is a common word that HanTa looks up. Any other it must analyse, which is slow."""
        return self._knows(word.lower())

    def weights(self, word: str, *, cased: bool) -> Weights:
        """The word's tags out of context. Without `cased`, a capital says nothing. Do not change them."""
        end = word.lower()[-_LONGEST_WORD:]
        return self._weights(end[0].upper() + end[1:] if cased and word[0].isupper() else end, cased)

    def tags(self, sentence: list[str]) -> list[str]:
        """A tag for each word, chosen in context. HanTa ignores the case of the first."""
        return list(self._hanta.tag_sent(sentence, taglevel=0))

    def _ask_if_known(self, word: str) -> bool:
        if len(word) > _LONGEST_WORD or not self._common.issuperset(_LONG_PART.findall(word.casefold())):
            return False
        # No analysis passes this cutoff, but HanTa's manual exempts the words that it looks up.
        return bool(self._hanta.tag_word(word, cutoff=-1))

    def _ask_for_weights(self, word: str, cased: bool) -> Weights:
        found = self._hanta.tag_word(word, cutoff=_CUTOFF, casesensitive=cased)
        return {tag: float(weight) for tag, weight in found if tag != "UNKNOWN" and weight > float("-inf")}
