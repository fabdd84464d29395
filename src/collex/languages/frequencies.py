"""How common words are in general language, by wordfreq (Speer 2022), which is slow to import."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import cast

from collex.languages.definition import Language


@cache
def word_list_of(language: Language) -> str | None:
    """The name of wordfreq's list for this language, if it has one. Close relatives may share a list."""
    if not language:
        return None
    from wordfreq import available_languages

    name = language.wordfreq_code or language.code
    return name if name in available_languages("small") else None


@cache
def zipf_frequencies(language: Language) -> dict[str, float]:
    """The words that occur once in a million, the commonest first, with log10 of their rate in a billion."""
    if not (name := word_list_of(language)):
        return {}
    from wordfreq import cB_to_zipf, get_frequency_list

    bands = get_frequency_list(name, "small")
    return {word: cB_to_zipf(-band) for band, words in enumerate(bands) for word in words}


def rare_frequencies(words: set[str], language: Language) -> dict[str, float]:
    """The Zipf frequencies of those of a few words that the longest list has."""
    if not (words and (name := word_list_of(language))):
        return {}
    from wordfreq import cB_to_zipf, get_frequency_list

    bands = enumerate(get_frequency_list(name))
    return {word: cB_to_zipf(-band) for band, listed in bands for word in words.intersection(listed)}


@cache
def _converter(conversion: str) -> Callable[[str], str]:
    from opencc import OpenCC

    return cast("Callable[[str], str]", OpenCC(conversion).convert)


def as_listed(word: str, language: Language) -> str:
    """A word in lower case as the language's list spells it."""
    if word.isascii():
        return word
    if language.wordfreq_conversion:
        word = _converter(language.wordfreq_conversion)(word)
    from wordfreq.preprocess import preprocess_text

    # wordfreq's annotation asks for a Language of langcodes, but its own callers pass the code.
    return preprocess_text(word, language.code)  # type: ignore[arg-type]


def is_common(word: str, language: Language, least_zipf: float) -> bool:
    """Whether a word is at least this common. It goes by the longest list, which takes a while to load."""
    if not (name := word_list_of(language)):
        return False
    from wordfreq import freq_to_zipf, get_frequency_dict

    frequency = get_frequency_dict(name).get(as_listed(word.lower(), language))
    return frequency is not None and round(freq_to_zipf(frequency), 2) >= least_zipf
