"""Dutch lemmas."""

from __future__ import annotations

import re

from collex.languages.rules import Rules

_OPEN_SYLLABLE = re.compile(r"(?<![aeiou])([aeou])([^aeiouwxj])$")
_ADJECTIVE = re.compile(r"(ig|lijk|isch|end|erd|[ae]l|iev|bar|loz)e$|^\w*ge\w{3,}[dt]e$")
_UNCHANGING = re.compile(
    r"eerste|tweede|derde|vierde|vijfde|zesde|zevende|achtste|negende|elfde|twaalfde|\w*tiende"
    r"|linker|rechter|(on)?voldoende"
)
_OTHER_PREFIX = re.compile(r"^(aan|af|be|ont|op|uit|ver)")
_LONG_VOWEL = re.compile(r"(?<=[iu])(?<![aeo][iu])(a|(?<=u)e)l$")  # social(e), actuel(e)
_CLOSED_SYLLABLE = re.compile(r"([aeou])\1([^aeiouwj])$")
_SHORT_VOWEL = re.compile(r"(?<![aeiou])[aeiou]([bdfgklmnprst])$")
_PARTICIPLE = re.compile(r"(aan|af|bij|door|in|mee|na|om|op|over|terug|toe|uit|vast|voor|weg|)(ge...+)")
# Forms of everyday verbs, which the dictionary takes for other words.
_IRREGULAR = {
    "boden": "bieden",
    "dronken": "drinken",
    "gaven": "geven",
    "geboden": "bieden",
    "geleden": "lijden",
    "geloof": "geloven",
    "genoot": "genieten",
    "geschreven": "schrijven",
    "gevoeld": "voelen",
    "las": "lezen",
    "namen": "nemen",
    "reden": "rijden",
    "reed": "rijden",
    "rijden": "rijden",
    "sloten": "sluiten",
    "staat": "staan",
    "stegen": "stijgen",
    "stonden": "staan",
    "vroeg": "vragen",
    "werden": "worden",
}


class Dutch(Rules):
    """The dictionary takes many plurals for infinitives, so spelling rules check it."""

    def lemma(self, word: str, upos: str, role: str) -> str:
        """By the rules for its class. Function words go by the dictionary alone."""
        if upos == "NOUN" or (upos == "PROPN" and role == "plural"):
            return self._noun(word, role)
        if upos == "ADJ":
            return self._adjective(word)
        if upos in ("VERB", "AUX"):
            return word if role == "infinitive" and word.endswith("n") else self._verb(word)
        return word if upos == "PROPN" else self.dictionary.entry(word)

    def _noun(self, word: str, role: str) -> str:
        if role == "infinitive" or (role == "singular" and self.dictionary.frequency(word)):
            return word
        if word.endswith("'s"):
            return word[:-2]
        start, head = self.dictionary.split(word)
        entry = self.dictionary.entry(head)
        if head.endswith("s"):
            is_plural = entry == head[:-1] or (entry != head and re.search("(e[lmnr]?|eur|or|um)s$", head))
            return word[:-1] if is_plural else word
        # *criteria*, *musici*: the dictionary's Latin singular counts even if the tag is not plural.
        if head.endswith(("a", "i")) and (role == "plural" or entry.endswith(("um", "us"))):
            return start + (entry or head)
        if not head.endswith(("en", "ën")) or head.endswith(("een", "oen")):
            return word
        irregular = re.sub("heden$", "heid", re.sub("^leden$", "lid", head))
        stems = [stem for stem in (irregular, *_stems(head[:-2]), head[:-1]) if stem != head]
        if role == "plural" and (common := max(stems, key=self.dictionary.frequency)) != entry:
            if self.dictionary.frequency(common) and not self.dictionary.frequency(entry):
                return start + common  # the dictionary has the obsolete *visse* for *vissen*
            if not self.dictionary.frequency(common) and self.dictionary.entry(head + "s") == head:
                return word  # *varken*, whatever its tag says
        if entry and (entry in stems or not entry.endswith("n")):
            return start + entry
        if role != "plural":
            return word
        return start + next(filter(self.dictionary.is_headword, stems), head if entry else stems[0])

    def agreeing(self, form: str, lemma: str, gender: str) -> str:
        """A dictionary prints a neuter noun without its article, where the adjective has no ending."""
        if gender != "Neut" or not form.endswith(("e", "ë")) or form.endswith("ste"):
            return form
        return form[:-1] if form.endswith("ere") and not lemma.endswith("er") else self._adjective(form)

    def _adjective(self, word: str) -> str:
        if _UNCHANGING.fullmatch(word):
            return word
        entry = self.dictionary.entry(word) or self.dictionary.entry(word.capitalize()).lower()
        if re.search("(er|st)e?$", word) and entry[:1] in (word[0], "g") and not entry.endswith("en"):
            return entry  # a comparative or superlative, or one of *goed*
        if not word.endswith(("e", "ë")):
            return word
        stems = _stems(_LONG_VOWEL.sub(r"\1\1l", re.sub("iël$", "ieel", word[:-1])))
        if entry in stems or (entry == word and not _ADJECTIVE.search(word)):  # *gevorderde* is a noun too
            return entry
        if known := [stem for stem in stems if stem in self.dictionary or self.dictionary.frequency(stem)]:
            return max(known, key=self.dictionary.frequency)
        is_whole = self.dictionary.frequency(word) and not _ADJECTIVE.search(word)
        return word if is_whole else stems[-1] if word.endswith("ere") else stems[0]

    def _verb(self, word: str) -> str:
        if lemma := self._listed_verb(word):
            return lemma
        if (parts := _PARTICIPLE.fullmatch(word)) and parts[1]:
            return parts[1] + self._verb(parts[2])
        stems = [re.sub("[dt]$", "", word), word]
        if parts and word.endswith(("d", "t")):
            stems = [stem[2:].replace("ï", "i").replace("ë", "e") for stem in stems] + stems
        infinitives = [each for stem in stems for each in _infinitives(stem)]
        if word.endswith("end"):  # a present participle
            infinitives.insert(0, word[:-1])
        start, head = self.dictionary.split(word)
        return next(filter(self._is_infinitive, infinitives), start + (self._listed_verb(head) or head))

    def _listed_verb(self, word: str) -> str:
        """The infinitive, or "". A participle may be listed under a verb with a prefix that it lacks."""
        particle, _, verb = _IRREGULAR.get(word, self.dictionary.entry(word)).rpartition("_")
        entry = particle * word.startswith(particle) + verb
        if word.startswith("ge") and entry[:2] not in ("ge", word[2:4]):
            entry = _OTHER_PREFIX.sub("", entry)
        return entry if entry.islower() and re.search("(en|aan|zijn)$", entry) else ""

    def _is_infinitive(self, word: str) -> bool:
        """The dictionary may take one for the plural of a noun, but not for another verb's form."""
        return word in self.dictionary and self._listed_verb(word) in ("", word)


def _infinitives(stem: str) -> list[str]:
    """How a verb with this stem may be spelt: leer is leren, and zet is zetten."""
    opened = _CLOSED_SYLLABLE.sub(r"\1\2", stem)
    voiced = re.sub("f$", "v", re.sub("s$", "z", opened))
    doubled = [stem + stem[-1]] if _SHORT_VOWEL.search(stem) else []
    return [each + "en" for each in (*doubled, opened, voiced)]


def _stems(stem: str) -> list[str]:
    """How a stem may be spelt without its ending, the likelier first: stat(en) is staat, pass(en) is pas."""
    if len(stem) > 2 and stem[-1] == stem[-2]:
        return [stem[:-1]]
    stem = re.sub("v$", "f", re.sub("z$", "s", stem))
    return [_OPEN_SYLLABLE.sub(r"\1\1\2", stem), stem]
