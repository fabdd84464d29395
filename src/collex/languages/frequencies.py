"""How common words are in general language, by the lists of wordfreq (Speer 2022).

They are read without its code, whose import takes a tenth of the time that a short text does.
"""

from __future__ import annotations

import gzip
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import cast

import msgpack

from collex.languages.definition import Language


def _list_file(name: str, size: str) -> Path:
    package = find_spec("wordfreq")
    assert package is not None and package.origin is not None
    return Path(package.origin).with_name("data") / f"{size}_{name}.msgpack.gz"


@cache
def word_list_of(language: Language) -> str | None:
    """The name of wordfreq's list for this language, if it has one. Close relatives may share a list."""
    name = language.wordfreq_code or language.code
    return name if name and _list_file(name, "small").exists() else None


@cache
def _bands(language: Language, longest: bool) -> list[tuple[float, list[str]]]:
    """Each Zipf frequency with its words, the commonest first. wordfreq's `read_cBpack` gives the format."""
    if not (name := word_list_of(language)):
        return []
    large = _list_file(name, "large")
    path = large if longest and large.exists() else _list_file(name, "small")
    _, *bands = msgpack.loads(gzip.decompress(path.read_bytes()))
    return [((900 - centibels) / 100, words) for centibels, words in enumerate(bands)]


@cache
def zipf_frequencies(language: Language, longest: bool = False) -> dict[str, float]:
    """Words, the commonest first, with log10 of their rate in a billion.

    These are the words that occur once in a million, or those of the `longest` list, which is slow to load.
    """
    return {word: zipf for zipf, words in _bands(language, longest) for word in words}


def rare_frequencies(words: set[str], language: Language) -> dict[str, float]:
    """The Zipf frequencies of those of a few words that the longest list has."""
    bands = _bands(language, True) if words else []
    return {word: zipf for zipf, listed in bands for word in words.intersection(listed)}


@cache
def _converter(conversion: str) -> Callable[[str], str]:
    from opencc import OpenCC

    return cast("Callable[[str], str]", OpenCC(conversion).convert)


def as_listed(word: str, language: Language) -> str:
    """A word in lower case as the language's list spells it."""
    if word.isascii():
        return word
    if max(word) <= "ÿ":  # no list respells Latin-1
        return word.casefold()
    if language.wordfreq_conversion:
        word = _converter(language.wordfreq_conversion)(word)
    from wordfreq.preprocess import preprocess_text

    # wordfreq's annotation asks for a Language of langcodes, but its own callers pass the code.
    return preprocess_text(word, language.code)  # type: ignore[arg-type]


def is_common(word: str, language: Language, least_zipf: float) -> bool:
    """Whether a word is at least this common. It goes by the longest list, which takes a while to load."""
    listed = zipf_frequencies(language, longest=True)
    return bool(listed) and listed.get(as_listed(word.lower(), language), 0) >= least_zipf
