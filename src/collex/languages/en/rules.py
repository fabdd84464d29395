"""English lemmas."""

from __future__ import annotations

import re

from collex.languages.rules import Rules

_NO_PLURAL = ("ss", "us", "is", "'s", "lens")
_ONLY_PLURAL = ("jeans", "means", "news", "species", "thanks")
_REGULAR_PLURAL = re.compile(r"(?<=ss|sh|ch)es$|(?<=x)es$|s$")
_VERB_ENDING = re.compile(r"(?<=..)(ed|ing)$")
_LONG_VOWEL = re.compile(r"[^aeiou][aeiou][^aeiouwxy]$(?<!lop)")  # *secret(ed)*, but not *develop(ed)*
_SILENT_E = re.compile(r"(at|i[sz]|ys|[cuv]|[bcdfgkptz]l|[aeiou]g)$")
# Forms among the commonest words of general language, which the dictionary takes for other words.
_GRADED = {"further": "far", "upper": "upper", "worse": "bad"}
_VERBS = {
    "'s": "be",
    "bent": "bend",
    "bore": "bear",
    "born": "bear",
    "bound": "bind",
    "broke": "break",
    "felt": "feel",
    "gone": "go",
    "left": "leave",
    "rose": "rise",
    "shot": "shoot",
    "thought": "think",
    "won": "win",
}


class English(Rules):
    """The dictionary knows no word classes, so its answer counts only where it suits the tag."""

    def lemma(self, word: str, upos: str, role: str) -> str:
        """By the rules for its class. Function words go by the dictionary alone."""
        if upos == "NOUN" or (upos == "PROPN" and role != "singular"):
            return self._noun(word, role, is_name=upos == "PROPN")
        if upos in ("VERB", "AUX"):
            return word if role == "infinitive" else self._verb(word)
        if upos == "ADJ":  # not *bind* for *binding*
            return self._positive(word) if role == "graded" else word
        return word if upos == "PROPN" else self.dictionary.entry(word)

    def _noun(self, word: str, role: str, is_name: bool) -> str:
        is_plural, entry = role == "plural", self.dictionary.entry(word).lower()
        if not word.endswith("s"):
            return entry if is_plural and not word.endswith(("ing", "ed", "er")) else word
        if role == "singular" or word.endswith(_NO_PLURAL) or (not entry and word.endswith("fs")):  # *tmpfs*
            return word
        if word.endswith("ics") or len(word) < 4:  # a science, or topics; gps, or ads
            return entry if is_plural and len(entry) > 1 else word
        regular = _without_s(word)
        if word.endswith("ses") and self.dictionary.entry(entry) == word[:-2]:  # *lenses*, by way of *lense*
            return word[:-2]
        if entry == word:  # *news* and *thanks*, or a plural that has an entry of its own: *sales*
            is_regular = is_plural and word not in _ONLY_PLURAL and self.dictionary.frequency(regular)
            return regular if is_regular else word
        if entry == regular + "e":  # *caches*, but not *fixes*
            return max(entry, regular, key=self.dictionary.frequency)
        return entry or (word if is_name and not is_plural else regular)

    def _positive(self, word: str) -> str:
        if word in _GRADED:
            return _GRADED[word]
        entry = self.dictionary.entry(word)
        return entry if entry != word else self._likeliest(re.sub("(er|est)$", "", word)) or word

    def _verb(self, word: str) -> str:
        entry = _VERBS.get(word) or self.dictionary.entry(word).lower()
        if entry != word and self.dictionary.frequency(entry):
            return entry
        # What is left is not listed, listed as a word of its own, or listed in a spelling that may be
        # obsolete.
        if word.endswith("s") and not word.endswith(_NO_PLURAL):
            return self._likeliest(_without_s(word)) or entry or _without_s(word)
        stem = _VERB_ENDING.sub("", re.sub("ied$", "yed", word))
        if stem == word or word.endswith("eed") or not re.search("[aeiouy]", stem):
            return entry
        if entry.endswith("ie") or (entry == stem + "e" and _LONG_VOWEL.search(stem)):  # underlie, secrete
            return entry
        return self._likeliest(stem) or (stem + "e" if _SILENT_E.search(stem) else stem)

    def _likeliest(self, stem: str) -> str:
        """The commonest word that has this stem before an ending, or "": *mak* is make, and *sett* is set."""
        words = [stem + "e", stem] if _LONG_VOWEL.search(stem) else [stem, stem + "e"]
        if stem[-2:-1] == stem[-1:]:
            words.append(stem[:-1])
        return max(filter(self.dictionary.is_headword, words), key=self.dictionary.frequency, default="")


def _without_s(word: str) -> str:
    return _REGULAR_PLURAL.sub("", re.sub("ies$", "y", word))
