"""simplemma's dictionary of a language: word forms and their lemmas, without word classes."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from functools import cache
from typing import TYPE_CHECKING

from collex.languages.definition import Language
from collex.languages.frequencies import zipf_frequencies

if TYPE_CHECKING:
    from simplemma import Lemmatizer
    from simplemma.strategies import DictionaryFactory

_LONGEST_PART = 30
_loading = threading.Lock()  # or each thread would spend seconds on the same trie


@cache
def _dictionaries() -> DictionaryFactory:
    """Tries, which simplemma builds once in its own cache. They open at once, and a dict takes a second."""
    from simplemma.strategies import TrieDictionaryFactory

    return TrieDictionaryFactory()


@cache
def _lemmatizer() -> Lemmatizer:
    from simplemma import Lemmatizer
    from simplemma.strategies import DefaultStrategy

    return Lemmatizer(lemmatization_strategy=DefaultStrategy(dictionary_factory=_dictionaries()))


@cache
def _entries(language: Language) -> Mapping[str, str] | None:
    try:
        with _loading:
            return _dictionaries().get_dictionary(language.simplemma_code or str(language))
    except ValueError:  # a language that simplemma lacks
        return None


class Dictionary:
    """Loaded when it is first asked. It is empty for a language that simplemma lacks."""

    def __init__(self, language: Language) -> None:
        self._language = language

    @property
    def exists(self) -> bool:
        """Whether simplemma has the language."""
        return _entries(self._language) is not None

    def entry(self, word: str) -> str:
        """The lemma that is listed for exactly this spelling, or ""."""
        entries = _entries(self._language)
        return "" if entries is None else entries.get(word, "")

    def __contains__(self, word: str) -> bool:
        return bool(self.entry(word))

    def is_headword(self, word: str) -> bool:
        """Whether the word is listed as its own lemma."""
        return bool(word) and self.entry(word) == word

    def frequency(self, word: str) -> float:
        """A word's Zipf frequency, which shows a listed lemma to be obsolete. 0 for any rare word."""
        return zipf_frequencies(self._language).get(word.casefold(), 0)

    def guess(self, word: str) -> str:
        """simplemma's lemma: it also tries other capitals, known parts and rules. Else the word itself."""
        if not word or _entries(self._language) is None:
            return word
        return _lemmatizer().lemmatize(word, self._language.simplemma_code or str(self._language))

    def split(self, word: str, spelled: Callable[[str], str] = str) -> tuple[str, str]:
        """A compound's start, and its longest last part that is listed when so `spelled`. Else "" and all."""
        cuts = (0, *range(max(3, len(word) - _LONGEST_PART), len(word) - 3))
        cut = next((cut for cut in cuts if spelled(word[cut:]) in self), 0)
        return word[:cut], word[cut:]
