"""Noticing a document in another language."""

from __future__ import annotations

import re
from collections import Counter
from functools import cache

_LEAST_WORDS = 30
_SAMPLES, _SAMPLE_CHARACTERS = 40, 500
_ALIASES = {"no": "nb", "nn": "nb", "hr": "sh", "sr": "sh", "bs": "sh"}
_LANGUAGES = "en de nl fr es it pt ca ro sv da nb fi pl cs sk sl sh hu tr id ru uk bg el ar fa he hi"


@cache
def _commonest(lang: str, number: int) -> frozenset[str]:
    from wordfreq import top_n_list

    return frozenset(word for word in top_n_list(lang, number, wordlist="small") if len(word) > 1)


def other_language(text: str, lang: str | None) -> str | None:
    """The language that the text is clearly in, if that is not `lang`. Function words decide."""
    own = _ALIASES.get(lang or "", lang)
    if own not in _LANGUAGES.split():
        return None
    step = max(_SAMPLE_CHARACTERS, len(text) // _SAMPLES)
    sample = "".join(text[start : start + _SAMPLE_CHARACTERS] for start in range(0, len(text), step))
    words = Counter(re.findall(r"[^\s\d!-/:-@]+", sample.lower()))

    def telling(one: str, other: str) -> list[int]:
        return [words[word] for word in _commonest(one, 100) - _commonest(other, 400) if word in words]

    size = words.total()
    if size < _LEAST_WORDS or sum(words[word] for word in _commonest(own, 100)) > 0.3 * size:
        return None
    best = max(_LANGUAGES.split(), key=lambda code: sum(words[word] for word in _commonest(code, 100)))
    foreign, native = telling(best, own), telling(own, best)
    return best if len(foreign) >= 6 and sum(foreign) >= max(0.1 * size, 8 * sum(native)) else None
