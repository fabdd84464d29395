"""Tagging with HanTa's models, and the rules that mend their faults on technical text."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import NamedTuple

import regex

from collex.tagging.decoder import Model, Options
from collex.tagging.languages import language
from collex.tagging.lemmas import Lemmatiser
from collex.tagging.sentences import ADDRESS, BULLETS, LIST_MARKER, STOPS

_NOUNS = ("NOUN", "PROPN")
_NOMINAL = (*_NOUNS, "ADJ")
_NUMBER = regex.compile(
    r"\p{N}[\p{N}.,:/'-]*+(?:\p{Ll}\p{L}{0,3}|(?<=\d\d)\p{L}{1,3})?|[IVX]{2,5}\.?|i{2,3}|iv|vi{1,3}"
)
_LETTER = regex.compile(r"\p{L}")
_MARK = regex.compile(r"(?V1)[[\p{P}`´]--[%‰§&@#*_]]+")
_VARIABLE = regex.compile(r"(?=.*\p{Greek})\w{2,4}|[b-df-hj-np-tv-xz]{2}|\p{Ll}\p{Lu}?\d+|.*_.*")
_C5_MARKS = dict(zip("([{)]}-–—/", "((()))----", strict=True))  # C5 tells these from quotes
_PENALTY = 6  # on the log weight of a tag that is rarely right


class Analysis(NamedTuple):
    lemma: str
    upos: str
    xpos: str


class Hanta:
    def __init__(self, code: str) -> None:
        self._lang = lang = language(code)
        self._model = model = Model(lang.model)
        self._lemmatiser = Lemmatiser(lang, model)
        # HanTa writes STTS's VVFIN as VV(FIN).
        self._xpos = {
            tag: regex.sub(r"\((\w+)\)", r"\1", name) if code == "de" else name
            for tag, name in model.names.items()
        }
        self._upos = {tag: lang.word_class(name) for tag, name in self._xpos.items()}
        numbers = {name: tag for tag, name in self._xpos.items()}
        self._forced = {kind: numbers[name] for kind, name in lang.forced.items()}
        self._options = lru_cache(2**18)(self._word_options)
        self._analysis = lru_cache(2**18)(self._analyse)

    def tag(self, forms: list[str]) -> list[Analysis]:
        skipped = int(forms[0] in BULLETS or bool(LIST_MARKER.fullmatch(forms[0]) and forms[0][-1] == ")"))
        words = forms[skipped:]
        long_words = [word for word in words if len(word) > 4]
        is_title = self._lang.code != "de" and len(long_words) > 1 and not any(map(str.islower, long_words))
        options, cased = [], False
        for word in words:
            options.append(self._options(word, cased and not is_title))
            cased = (cased or word[0].isalpha()) and word not in (":", '"')
        tags = [self._forced["other"]] * skipped + self._model.best_tags(options)
        analyses = list(map(self._analysis, forms, tags))
        self._mend(forms, analyses)
        return analyses

    def _kind(self, word: str) -> str | None:
        """The kind of a token that its shape gives away."""
        if _NUMBER.fullmatch(word):
            return "ordinal" if word[-1] == "." and "ordinal" in self._forced else "number"
        if not _LETTER.search(word):
            if word[0] in STOPS or word in ";:":
                return "stop"
            return "comma" if word == "," else "punctuation" if _MARK.fullmatch(word) else "other"
        if word[0] == "-" or word[-1] == "-":
            return "truncated"
        return "other" if word[-1] == ")" or ADDRESS.fullmatch(word) else None

    def _word_options(self, word: str, cased: bool) -> Options:
        model, forced = self._model, self._forced
        if word == "'" and "possessive" in forced:
            return (forced["punctuation"], 0.0), (forced["possessive"], 0.0)
        if self._lang.code == "en" and word in _C5_MARKS:
            return model.options(_C5_MARKS[word], cased=False)[:1]
        if kind := self._kind(word):
            return ((forced[kind], 0.0),)
        options = model.options(word, cased=cased and not (word.isupper() and len(word) > 5))
        if len(word) == 1 or word[-1] == "." or (model.knows(word) and word.islower() and len(word) < 5):
            return options or ((forced["other"], 0.0),)
        if model.knows(word):  # a rare word that counts as foreign may well be a term
            options = tuple(option for option in options if self._upos[option[0]] not in ("X", "PUNCT"))
        else:
            options = self._new_word_options(word, options)
        return options or ((forced["name" if word.isupper() else "noun"], 0.0),)

    def _new_word_options(self, word: str, options: Options) -> Options:
        """A word that the model has not seen is in an open class, and can always be a noun."""
        first, _, last = word.lower().rpartition("-")
        if first and self._lang.code != "en" and len(last) > 2 and last.isalpha():
            options = self._model.options(word.rpartition("-")[2], cased=True)  # the last part decides
        is_nominal = (
            (first and first not in self._lang.verb_prefixes)
            or not last.isalpha()
            or self._lemmatiser.is_no_verb(last)
        )
        classes = _NOMINAL if is_nominal else (*_NOMINAL, "VERB", "ADV", "NUM")
        options = tuple(
            (tag, weight - _PENALTY * (self._xpos[tag] in self._lang.rarely_new))
            for tag, weight in options
            if self._upos[tag] in classes
        )
        if options and not any(self._upos[tag] in _NOUNS for tag, _ in options):
            options += ((self._forced["noun"], max(weight for _, weight in options) - _PENALTY),)
        return options

    def _analyse(self, form: str, tag: int) -> Analysis:
        upos, xpos = self._upos[tag], self._xpos[tag]
        if kind := self._kind(form):
            return Analysis(form, "SYM" if kind == "other" and len(set(form)) == 1 else upos, xpos)
        is_abbreviation = form[-1] == "." and not (form.isupper() and len(form) > 2)
        if (is_abbreviation and (len(form) == 2 or upos in (*_NOMINAL, "VERB"))) or (
            upos in (*_NOMINAL, "VERB") and (len(form) == 1 or _VARIABLE.fullmatch(form))
        ):
            return Analysis(form, "X", self._xpos[self._forced["other"]])
        lemma = self._lemmatiser.lemma(form, tag, upos)
        return Analysis(lemma, "AUX" if upos == "VERB" and lemma in self._lang.auxiliaries else upos, xpos)

    def _mend(self, forms: list[str], analyses: list[Analysis]) -> None:
        """Corrections that look at the neighbours."""
        edge, english = Analysis("", "PUNCT", ""), self._lang.code == "en"
        for index, (form, (lemma, upos, xpos)) in enumerate(zip(forms, analyses, strict=True)):
            if not ((upos == "X" and len(form) == 1) or (english and (xpos[0] == "V" or upos == "ADJ"))):
                continue
            before = analyses[index - 1] if index else edge
            ahead = analyses[index + 1 : index + 7] or [edge]
            if upos == "X":
                # A letter is a part of a term ("vitamin C", "T cell"), but no unit ("5 m height").
                if form.isupper() and before.upos == "NOUN":
                    analyses[index] = Analysis(form, "PROPN", xpos)
                elif (
                    english
                    and ahead[0].upos == "NOUN"
                    and before.upos not in ("NUM", "X", "SYM")
                    and before.lemma != "/"
                    and form.isalpha()
                ):
                    analyses[index] = Analysis(form, "ADJ", xpos)
            elif upos == "ADJ":  # a new word that ends a noun phrase: "in the shoulder-in"
                ends = before.upos in ("DET", "ADP") and ahead[0].upos in (
                    "VERB",
                    "AUX",
                    "ADP",
                    "DET",
                    "PRON",
                )
                if ends and not self._model.knows(form) and not form.endswith("ed"):
                    analyses[index] = Analysis(lemma, "NOUN", "NN1")
            elif xpos in ("VVG", "VVN", "VVD"):
                if before.xpos in ("AT0", "DPS") and ahead[0].upos in _NOMINAL:  # "the rated power"
                    analyses[index] = Analysis(form.lower(), "ADJ", "AJ0")
            elif xpos[1] in "HD" and not _is_auxiliary(xpos, ahead):
                analyses[index] = Analysis(lemma, "VERB", xpos)


def _is_auxiliary(xpos: str, ahead: list[Analysis]) -> bool:
    """Whether English "have" or "do" is negated, or a verb follows past any adverbs and pronouns."""
    word = next((word for word in ahead if word.upos != "ADV" and word.xpos != "PNP"), ahead[0])
    return word.xpos == "XX0" or (word.upos in ("VERB", "AUX") and xpos not in ("VDN", "VDG", "VHN"))


@cache
def hanta(code: str) -> Hanta:
    return Hanta(code)
