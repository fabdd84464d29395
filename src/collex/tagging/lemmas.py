"""Lemmas. HanTa guesses them from morphemes and mangles many (businesses: "busi", lidstaten: "lidstat").

simplemma's dictionary is seldom mangled but ignores the word class. So each checks the other.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from collex.tagging.languages import Language
from collex.tagging.model import Model

_LONGEST_HEAD = 30
_OLD_SHARP_S = re.compile(r"(?i)(schlu|flu|nu|schu|la|fa|pa|me|proze|mi|ri|wi|wu|mu)ß")
_GERMAN_ENDING = re.compile(r"(?<=...)e[mnrs]?$")
_NO_ENGLISH_PLURAL = ("ss", "us", "is", "'s")
_DUTCH_OPEN_SYLLABLE = re.compile(r"(?<![aeiou])([aeou])([^aeiouwxj])$")


class Lemmatiser:
    def __init__(self, lang: Language, model: Model) -> None:
        from simplemma.strategies import DefaultDictionaryFactory

        self._model, self._code = model, str(lang.code)
        self._entries = DefaultDictionaryFactory().get_dictionary(self._code)
        self._rules: dict[str, Callable[[str, str], str]] = {
            "en NOUN": self._english_noun,
            "en ADJ": self._english_adjective,
            "de NOUN": self._german_noun,
            "de ADJ": self._german_adjective,
            "nl NOUN": self._dutch_noun,
            "nl ADJ": self._dutch_adjective,
        }

    def lemma(self, form: str, tag: str, upos: str) -> str:
        if upos in ("PROPN", "X", "NUM", "PUNCT"):
            return form
        if upos not in ("NOUN", "ADJ", "VERB"):
            return self._model.lemma(form, tag) if self._model.knows(form) else form.lower()
        start, hyphen, last = form.rpartition("-")
        if upos == "NOUN" and (acronym := re.fullmatch(r"(.*[A-Z0-9]{2})'?s", form)):
            return acronym[1]
        if not last.replace("'", "").isalpha() or (
            last.isupper() and len(last) < 5 and not self._model.knows(last)
        ):
            return form
        lemma = self._rules.get(f"{self._code} {upos}", self._verb)(last.lower(), tag) or last.lower()
        if self._code != "de":
            return start.lower() + hyphen + lemma
        lemma = _OLD_SHARP_S.sub(r"\1ss", lemma)
        return start + hyphen + (lemma.capitalize() if upos == "NOUN" else lemma)

    def is_no_verb(self, word: str) -> bool:
        """Whether the dictionary takes a Dutch word in -en for a plural, not an infinitive."""
        return (
            self._code == "nl" and word.endswith("en") and self._entries.get(word) in _dutch_stems(word[:-2])
        )

    def _is_headword(self, word: str) -> bool:
        return self._entries.get(word) == word

    def _head(self, word: str, spelt: Callable[[str], str] = str) -> tuple[str, str]:
        """A compound's start and its longest last part that the dictionary has, or else the whole."""
        cuts = (0, *range(max(3, len(word) - _LONGEST_HEAD), len(word) - 3))
        cut = next((cut for cut in cuts if spelt(word[cut:]) in self._entries), 0)
        return word[:cut], word[cut:]

    def _verb(self, word: str, tag: str) -> str:
        guess, entry = self._model.lemma(word, tag), self._entries.get(word, "").replace("_", "")
        is_infinitive = entry.islower() and (self._code == "en" or entry.endswith("n"))
        if self._code == "en" and entry in ("", word) and guess not in self._entries:
            return next((stem for stem in (guess + "e", guess[:-1]) if self._is_headword(stem)), guess)
        return entry if is_infinitive and guess not in self._entries else guess

    def _english_adjective(self, word: str, tag: str) -> str:
        guess = self._model.lemma(word, tag) if tag in ("AJC", "AJS") else word
        return guess if self._model.knows(word) and self._is_headword(guess) else word

    def _english_noun(self, word: str, tag: str) -> str:
        is_plural, entry = tag == "NN2", self._entries.get(word, word).lower()
        if not word.endswith("s"):
            return entry if is_plural and not word.endswith(("ing", "ed", "er")) else word
        if word.endswith(_NO_ENGLISH_PLURAL) or len(word) < 4:
            return word
        if word.endswith("ics"):  # a science, or topics
            return entry if is_plural else word
        regular = re.sub(r"(?<=ss|sh|ch)es$|(?<=x)es$|s$", "", re.sub(r"ies$", "y", word))
        if regular == self._model.lemma(word, tag) and regular in self._entries:
            return regular
        return entry if word in self._entries or (self._model.knows(word) and not is_plural) else regular

    def _german_noun(self, word: str, tag: str) -> str:
        start, head = self._head(word, str.capitalize)
        guess = self._model.lemma(head, tag).lower()
        entry = self._entries.get(head.capitalize(), "")
        if guess == head and self._model.knows(head):
            return word
        if not entry[:1].isupper() or len(entry) > len(head) + head.endswith("e") * entry.endswith("er"):
            is_known = self._model.knows(head) or guess.capitalize() in self._entries
            return start + (guess if is_known or re.search("(en|[^s]s)$", head) else head)
        entry = entry.lower() if "ß" in head else entry.lower().replace("ß", "ss")
        declined = _GERMAN_ENDING.sub("e", head)
        is_adjective = tag == "NNA" or (entry == declined + "r" and guess == declined)
        if is_adjective:  # der Beamte, ein Beamter, die Beamten
            return start + declined
        # Some plurals have an entry of their own: Zwecken, Zwecke, Zweck.
        return start + (guess if self._entries.get(entry.capitalize(), "").lower() == guess else entry)

    def _german_adjective(self, word: str, tag: str) -> str:
        guess = self._model.lemma(word, tag)
        if tag != "ADJ(A)":
            return guess if self._model.knows(word) or guess in self._entries else word
        stem = _GERMAN_ENDING.sub("", word)  # "Londoner" has none
        return stem if guess == word and (stem in self._entries or not word.endswith("er")) else guess

    def _dutch_noun(self, word: str, tag: str) -> str:
        if tag.startswith("WW(inf") or (",mv" not in tag and self._model.knows(word)):
            return word
        if word.endswith("'s"):
            return word[:-2]
        start, head = self._head(word)
        entry = self._entries.get(head, "")
        if head.endswith("s"):
            is_plural = entry == head[:-1] or (entry != head and re.search("(e[lmnr]?|eur|or|um)s$", head))
            return word[:-1] if is_plural else word
        if not head.endswith(("en", "ën")) or head.endswith(("een", "oen")):
            return word
        stems = [
            re.sub(r"heden$", "heid", re.sub(r"^leden$", "lid", head)),
            *_dutch_stems(head[:-2]),
            head[:-1],
        ]
        stems = [stem for stem in stems if stem != head]
        if entry and (entry in stems or not entry.endswith("n")):
            return start + entry
        if ",mv" not in tag:
            return word
        return start + next((stem for stem in stems if self._is_headword(stem)), head if entry else stems[0])

    def _dutch_adjective(self, word: str, tag: str) -> str:
        if not word.endswith(("e", "ë")) or "met-e" not in tag:
            return word
        stems = _dutch_stems(re.sub("iël$", "ieel", word[:-1]))
        entry = self._entries.get(word)
        known = (stem for stem in stems if stem in self._entries)
        return entry if entry in stems else next(known, stems[-1] if word.endswith("ere") else stems[0])


def _dutch_stems(stem: str) -> list[str]:
    """How a stem may be spelt without its ending, the likelier first: stat(en) is staat, pass(en) is pas."""
    if len(stem) > 2 and stem[-1] == stem[-2]:
        return [stem[:-1]]
    stem = re.sub("v$", "f", re.sub("z$", "s", stem))
    return [_DUTCH_OPEN_SYLLABLE.sub(r"\1\1\2", stem), stem]
