"""What a language needs that cannot be data. Its folder's `rules.py` has a subclass of `Rules`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from typing import NamedTuple

from collex.errors import CollexError
from collex.languages.definition import Language
from collex.languages.dictionary import Dictionary


class Token(NamedTuple):
    """A word with its UPOS class, and its tag in the tagset of the language's tagger."""

    form: str
    upos: str
    tag: str


SENTENCE_EDGE = Token("", "PUNCT", "")


class Rules:
    """The defaults, which serve any language that simplemma has. A subclass overrides what it needs."""

    def __init__(self, language: Language) -> None:
        self.dictionary = Dictionary(language)

    def lemma(self, word: str, upos: str, role: str) -> str:
        """The lemma of a word, or "" to leave the word as it is.

        Args:
            word: In lower case, and of letters and apostrophes. Of a word with hyphens, the last part.
            upos: A class that inflects.
            role: What the tagset adds to the class, such as "plural". It is "" if the file has only UPOS.
        """
        return word if role == "singular" else self.dictionary.guess(word)

    def may_be_verb(self, word: str) -> bool:
        """Whether the built-in tagger may take a word that its model lacks for a verb."""
        return True

    def corrected_tag(
        self, sentence: Sequence[Token], at: int, is_known: Callable[[str], bool]
    ) -> str | None:
        """A better tag than the built-in tagger gave, if the neighbours call for one.

        Args:
            sentence: The tokens. Those before `at` are corrected already.
            at: The place of the token in question.
            is_known: Tells whether the tagger's model has seen a word.
        """
        return None


@cache
def rules_of(language: Language) -> Rules:
    """The language's own rules, or else the defaults."""
    if language.folder is None or not (path := language.folder / "rules.py").is_file():
        return Rules(language)
    spec = spec_from_file_location(f"{__package__}.{language}.rules", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    own = [each for each in vars(module).values() if isinstance(each, type) and Rules in each.__mro__[1:]]
    if not own:
        raise CollexError(f"{path} defines no subclass of collex.languages.rules.Rules.")
    rules: Rules = own[-1](language)
    return rules
