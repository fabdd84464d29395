"""The marks that give a menu item its key: La_yer, &File, ~Open."""

from __future__ import annotations

from collections.abc import Sequence

import regex

_MARKS = "&_~"
_LONGEST_LABEL = 200  # characters
# Scripts without the key's letter add it in brackets.
_APPENDED = regex.compile(r"\s?[(（][&_~][A-Za-z\d][)）]")
# A word with one mark, which is no part of a path, an address or an option.
_MARKED = regex.compile(
    r"(?<![\w&~=@$?\\]|\S\.|(?<!\p{L})[/-])([\p{L}\p{M}]*+)([&_~])(\p{L}[\p{L}\p{M}\d]*+)(?![&_~=@]|\.\p{L}|\(\))"
)
_LETTERS_OF_A_WORD = 4


def without_accelerator(text: str, others: Sequence[str]) -> str:
    """A unit's text without its mark. `others` are its texts in the other languages."""
    if len(text) > _LONGEST_LABEL or not any(mark in text for mark in _MARKS):
        return text
    text = _APPENDED.sub("", text)
    words = [word for word in _MARKED.finditer(text) if _is_accelerator(word, others)]
    if len(words) != 1:  # a label has one key
        return text
    return text[: words[0].start(2)] + text[words[0].end(2) :]


def _is_accelerator(word: regex.Match[str], others: Sequence[str]) -> bool:
    before, mark, after = word.groups()
    theirs = [each for other in others for each in _MARKED.finditer(other) if each[2] == mark]
    is_kept = any(each[0] == word[0] for each in theirs)  # as a name from a program is
    if not before:
        return not (mark == "_" and is_kept and after.islower())
    if after[0].isupper() and not before.isupper():  # Black&White, Net_SSLeay
        return False
    if mark == "&" and (after[0].isupper() or len(before + after) == 2):  # R&D, AT&T, b&w
        return not is_kept and before.istitle() and after.islower()
    if mark != "_" or (before.istitle() and after.islower()):
        return True
    # Only the translation tells co_lor from user_id.
    return bool(theirs) and not is_kept and not all(map(_joins_words, [word, *theirs]))


def _joins_words(word: regex.Match[str]) -> bool:
    return min(len(word[1]), len(word[3])) >= _LETTERS_OF_A_WORD
