"""Leaving out the sentences that are in another language, such as those that nobody has translated."""

from __future__ import annotations

from typing import NamedTuple

import regex

from collex.languages import Language
from collex.languages.detection import foreign_language

# Rough, since a part of a sentence tells its language as well as the whole.
_SENTENCE_END = regex.compile(r"(\n\s*+|(?<=[\p{Ll})⟩][\p{Ll})⟩][.!?])\s++(?=\p{Lu})|(?<=[。！？])\s*+)")


class SiftedText(NamedTuple):
    """A text with a blank line in place of each foreign sentence, and the languages of those."""

    text: str
    left_out: list[Language]


def without_foreign_sentences(text: str, language: Language) -> SiftedText:
    """A text without the sentences that are clearly not in this language."""
    if not language:
        return SiftedText(text, [])
    pieces, left_out = _SENTENCE_END.split(text), []  # sentences, with what parts them in between
    for at in range(0, len(pieces), 2):
        if other := foreign_language(pieces[at], language):
            pieces[at] = "\n\n"
            left_out.append(other)
    return SiftedText("".join(pieces), left_out)
