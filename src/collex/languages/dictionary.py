"""simplemma's dictionary of a language: word forms and their lemmas, without word classes."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from functools import cache

from collex.languages.definition import Language

_loading = threading.Lock()  # or each thread would spend a second on it


@cache
def _entries(language: Language) -> Mapping[str, str] | None:
    from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY

    try:
        with _loading:
            return DEFAULT_DICTIONARY_FACTORY.get_dictionary(language.simplemma_code or str(language))
    except ValueError:  # a language that simplemma lacks
        return None


class Dictionary:
    """Loaded when it is first asked. It is empty for a language that simplemma lacks."""

    def __init__(self, language: Language) -> None:
        self._language = language

    def entry(self, word: str) -> str:
        """The lemma that is listed for exactly this spelling, or ""."""
        entries = _entries(self._language)
        return "" if entries is None else entries.get(word, "")

    def __contains__(self, word: str) -> bool:
        return bool(self.entry(word))

    def is_headword(self, word: str) -> bool:
        """Whether the word is listed as its own lemma."""
        return bool(word) and self.entry(word) == word

    def guess(self, word: str) -> str:
        """simplemma's lemma: it also tries other capitals, known parts and rules. Else the word itself."""
        if not word or _entries(self._language) is None:
            return word
        from simplemma import lemmatize

        return lemmatize(word, self._language.simplemma_code or str(self._language))
