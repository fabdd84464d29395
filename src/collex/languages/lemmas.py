"""The one lemmatiser, for raw text and for tagged files without lemmas: equal tokens get equal keys."""

from __future__ import annotations

import re
from functools import lru_cache

from collex.languages.definition import Language
from collex.languages.dictionary import Dictionary
from collex.languages.rules import rules_of

INFLECTING = ("NOUN", "PROPN", "ADJ", "VERB", "AUX", "DET", "PRON", "PART")
_PLURAL_ACRONYM = re.compile(r"(.*[A-Z0-9]{2})'?s")


@lru_cache(maxsize=2**18)
def lemma_of(form: str, upos: str, role: str, language: Language) -> str:
    """A token's lemma by its class and role, which come from a tagset."""
    if (upos, role) == ("ADV", "predicative"):  # some treebanks call every adjective without an ending so
        upos = "ADJ"
    if upos not in INFLECTING:
        return form
    if upos in ("NOUN", "PROPN") and (acronym := _PLURAL_ACRONYM.fullmatch(form)):
        return acronym[1]
    start, hyphen, last = form.replace("’", "'").rpartition("-")
    if not last.replace("'", "").isalpha() or _keeps_its_capitals(last, upos, language):
        return form
    lower = language.casing.lower(last)
    lemma = rules_of(language).lemma(lower, upos, role) or lower
    if upos == "PROPN":
        return form if lemma.lower() == lower else start + hyphen + lemma.capitalize()
    if not language.casing.capitalised_nouns:
        return language.casing.lower(start + hyphen + lemma)
    return start + hyphen + (lemma.capitalize() if upos == "NOUN" else lemma.lower())


def _keeps_its_capitals(word: str, upos: str, language: Language) -> bool:
    """Whether a short word in capitals is a letter, numeral or acronym, and no ordinary word in a heading."""
    if not word.isupper() or len(word) > 4 or upos not in ("NOUN", "PROPN", "ADJ"):
        return False
    return len(word) < 4 or language.casing.as_noun(word.lower()) not in Dictionary(language)
