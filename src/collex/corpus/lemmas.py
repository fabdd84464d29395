"""Lemmas for tagged files that have none."""

from __future__ import annotations

import re
from functools import lru_cache

_ADJECTIVE_ENDING = {"de": re.compile("(?<=...)e[mnrs]?$"), "nl": re.compile("(?<=...)e$")}


def _looked_up(form: str, lang: str) -> str:
    import simplemma

    try:
        return simplemma.lemmatize(form, lang)
    except ValueError:  # a language that simplemma lacks
        return form


@lru_cache(maxsize=2**18)
def lemma_of(form: str, upos: str, role: str, lang: str) -> str:
    """simplemma knows no word classes, so its answer counts only where it suits the tag."""
    if role == "singular" or (lang == "en" and upos == "ADJ"):  # not *bind* for *binding*
        return form
    if lang == "en" and upos != "VERB" and role != "plural" and not form.endswith("s"):
        return form
    word = form if lang == "de" and upos in ("NOUN", "PROPN") else form[:1].lower() + form[1:]
    if lang == "en" and upos != "VERB" and re.fullmatch(r".*[A-Z\d]s", form):  # CTLs
        return form[:-1]
    stem, hyphen, last = word.rpartition("-")
    lemma = stem + hyphen + _looked_up(last, lang) if last else word
    if lang in _ADJECTIVE_ENDING and upos == "ADJ" and lemma.endswith("en") and role != "predicative":
        return _ADJECTIVE_ENDING[lang].sub("", word)  # a participle, which simplemma takes for its verb
    if lang == "de" and upos in ("NOUN", "PROPN"):
        return lemma if lemma[:1].isupper() or not form[:1].isupper() else form
    return lemma
