"""The ways to read a word, which are the same for a termbase and a text: as it stands, or as a lemma."""

from __future__ import annotations

import unicodedata
from functools import lru_cache
from typing import NamedTuple

import regex

from collex.languages import Language
from collex.languages.rules import rules_of

HYPHEN = "-"
# Scripts without spaces go by characters. Katakana spells whole loanwords, but a tokeniser may split it too.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_PIECE = regex.compile(rf"-+|'|[{UNSPACED}]|[^-'\s{UNSPACED}]+")
_SAME_MARKS = str.maketrans("‐‑’", "--'")
_OWN_PLURAL = regex.compile(r"(.*\p{Lu}{2}|\p{L}{4,}[^s])s")  # *URLs*, *plugins*
# A short ending with a vowel, before which a consonant may double: *logiciel-les*, *Debian-a*.
_INFLECTED = regex.compile(r"(.{3,}?(.))\2?[aeiouy][mns]?")
_SHORTEST_STEM = 4
_LONGEST_ENDING = 3


class Spelling(NamedTuple):
    """One way to read a piece of a word, in lower case."""

    plain: str  # the same for all variants in spelling, and empty for a hyphen
    written: str


def pieces_of(text: str) -> list[str]:
    """A word or phrase, split at its spaces, hyphens and apostrophes. The last two are pieces too."""
    return list(_PIECE.findall(text.translate(_SAME_MARKS)))


def _lemmas(word: str, language: Language) -> set[str]:
    """Whatever the word's class is."""
    rules, lower = rules_of(language), language.casing.lower(word)
    lemmas = set()
    if lower not in rules.dictionary and language.casing.as_noun(lower) not in rules.dictionary:
        if word.isupper() and not rules.is_known(lower):
            return set()
        inflects = language.noun_phrases is not None and language.noun_phrases.adjectives_inflect
        matches = (_OWN_PLURAL.fullmatch(word), inflects and _INFLECTED.fullmatch(lower))
        lemmas = {match[1] for match in matches if match}
    is_no_noun = language.casing.capitalised_nouns and word.islower()
    lemma = rules.lemma(lower, "ADJ" if is_no_noun else "NOUN", "")
    if not (lemma or lower).endswith(language.word_forms.deriving_endings):
        lemmas.add(rules.dictionary.guess(word if language.casing.capitalised_nouns else lower))
    return {lemma, *lemmas}


def _stems(word: str, longest_ending: int) -> set[str]:
    stems = (word[:-size] for size in range(1, longest_ending + 1))
    # Decomposed, so that a Korean syllable counts as its letters.
    return {stem for stem in stems if len(unicodedata.normalize("NFD", stem)) >= _SHORTEST_STEM}


@lru_cache(maxsize=2**18)
def spellings_of(piece: str, language: Language, lemma: str = "", is_term: bool = False) -> list[Spelling]:
    """A piece as it stands, and then its lemmas. A language without a dictionary has stems in their place.

    Args:
        piece: From `pieces_of`.
        language: That of the text.
        lemma: What a tagger has made of it.
        is_term: Whether it is from a termbase, where a word has a short ending at most.
    """
    if piece == HYPHEN:
        return [Spelling("", HYPHEN)]
    rules, form = rules_of(language), language.casing.lower(piece)
    own, lemmas = Spelling(rules.plain_spelling(form), form), {lemma}
    if len(piece) > 1 and regex.fullmatch(r"[\p{L}\p{M}]+", piece):
        longest_ending = 1 if is_term else _LONGEST_ENDING
        lemmas |= _lemmas(piece, language) if rules.dictionary.exists else _stems(piece, longest_ending)
    spellings = [own]
    for each in sorted({language.casing.lower(each) for each in lemmas} - {"", form}):
        plain = rules.plain_spelling(each)
        # A lemma may be in the other spelling, as *color* for *colours*, which would hide the variant.
        is_respelled = own.plain.startswith(plain) and not form.startswith(each)
        spellings.append(Spelling(plain, form if is_respelled else each))
    return spellings
