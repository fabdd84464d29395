"""Tagging with HanTa's models, and the rules that mend their faults on technical text."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import NamedTuple

import regex

from collex.documents.punctuation import BULLETS, LIST_MARKER, STOPS
from collex.tagging.languages import language
from collex.tagging.lemmas import Lemmatiser
from collex.tagging.model import Model, Weights
from collex.tagging.sentences import ADDRESS
from collex.tagging.stand_ins import StandIns

_NOUNS = ("NOUN", "PROPN")
_NOMINAL = (*_NOUNS, "ADJ")
_NUMBER = regex.compile(
    r"\p{N}[\p{N}.,:/'-]*+(?:\p{Ll}\p{L}{0,3}|(?<=\d\d)\p{L}{1,3})?|[IVX]{2,5}\.?|i{2,3}|iv|vi{1,3}"
)
_LETTER = regex.compile(r"\p{L}")
_MARK = regex.compile(r"(?V1)[[\p{P}`´]--[%‰§&@#*_]]+")
_VARIABLE = regex.compile(r"(?=.*\p{Greek})\w{2,4}|[b-df-hj-np-tv-xz]{2}|\p{Ll}\p{Lu}?\d+|.*_.*")
# C5 tells these from quotes.
_C5_MARKS = dict.fromkeys("([{", "PUL") | dict.fromkeys(")]}", "PUR") | dict.fromkeys("-–—/", "PUN")
_PENALTY = 6  # on the log weight of a tag that is rarely right
_NOUN_GAP = 2  # how much less a new word may weigh as a noun than as a verb or an adjective
_HOPELESS = 7  # a tag that weighs this much less than the best is not worth the time
# HanTa fails on a sentence whose probability gets too small, so a longer one is tagged in parts.
_LONGEST_SENTENCE = 2_000


class Analysis(NamedTuple):
    lemma: str
    upos: str
    xpos: str


class Choice(NamedTuple):
    """The word that HanTa is given for a token, and the tags that the token may have."""

    given: str
    weights: Weights


class Hanta:
    """The built-in tagger for one language."""

    def __init__(self, code: str) -> None:
        self._lang = lang = language(code)
        self._model = model = Model(lang.model, code)
        self._lemmatiser = Lemmatiser(lang, model)
        self._first_stand_ins, self._stand_ins = StandIns(model, cased=False), StandIns(model, cased=True)
        self._upos = cache(lambda tag: lang.word_class(self._xpos(tag)))
        self._choice = lru_cache(2**18)(self._choose)
        self._analysis = lru_cache(2**18)(self._analyse)

    def tag(self, forms: list[str]) -> list[Analysis]:
        """An analysis of each token of a sentence, which is not empty."""
        skipped = int(forms[0] in BULLETS or bool(LIST_MARKER.fullmatch(forms[0]) and forms[0][-1] == ")"))
        tags = [self._lang.forced["other"]] * skipped
        for start in range(skipped, len(forms), _LONGEST_SENTENCE):
            tags += self._tags(forms[start : start + _LONGEST_SENTENCE])
        analyses = list(map(self._analysis, forms, tags))
        self._mend(forms, analyses)
        return analyses

    def _tags(self, words: list[str]) -> list[str]:
        long_words = [word for word in words if len(word) > 4]
        is_title = self._lang.code != "de" and len(long_words) > 1 and not any(map(str.islower, long_words))
        choices: list[Choice] = []
        cased = False
        for word in words:
            choices.append(self._choice(word, cased and not is_title, not choices))
            cased = (cased or word[0].isalpha()) and word not in (":", '"')
        tags = self._model.tags([choice.given for choice in choices])
        return [
            tag if tag in choice.weights else self._allowed_tag(tag, choice.weights)
            for tag, choice in zip(tags, choices, strict=True)
        ]

    def _allowed_tag(self, tag: str, weights: Weights) -> str:
        """The likeliest of a token's own tags, if possible in the class that its stand-in got."""
        return max(weights, key=lambda own: (self._upos(own) == self._upos(tag), weights[own]))

    def _xpos(self, tag: str) -> str:
        """HanTa writes STTS's VVFIN as VV(FIN)."""
        return regex.sub(r"\((\w+)\)", r"\1", tag) if self._lang.code == "de" else tag

    def _choose(self, word: str, cased: bool, is_first: bool) -> Choice:
        cased = cased and not (word.isupper() and len(word) > 5)
        weights = self._weights(word, cased)
        best = max(weights, key=weights.__getitem__)
        likely = {tag: weight for tag, weight in weights.items() if weight > weights[best] - _HOPELESS}
        stand_ins = self._first_stand_ins if is_first else self._stand_ins
        if len(likely) == 1 and (sure := stand_ins.always(best)):  # the fewer tags, the faster
            return Choice(sure, weights)
        if (cased or is_first) and not self._kind(word) and self._model.knows(word):
            own = self._model.weights(word, cased=cased)
            if max(own, key=own.__getitem__, default=None) == best:
                return Choice(word, weights)
        return Choice(stand_ins.nearest(likely), weights)

    def _kind(self, word: str) -> str | None:
        """The kind of a token that its shape gives away."""
        if _NUMBER.fullmatch(word):
            return "ordinal" if word[-1] == "." and "ordinal" in self._lang.forced else "number"
        if not _LETTER.search(word):
            if word[0] in STOPS or word in ";:":
                return "stop"
            return "comma" if word == "," else "punctuation" if _MARK.fullmatch(word) else "other"
        if word[0] == "-" or word[-1] == "-":
            return "truncated"
        return "other" if word[-1] == ")" or ADDRESS.fullmatch(word) else None

    def _weights(self, word: str, cased: bool) -> Weights:
        """The model's weights for the word, as the rules correct them. There is at least one."""
        model, forced = self._model, self._lang.forced
        if word == "'" and "possessive" in forced:
            return {forced["punctuation"]: 0.0, forced["possessive"]: -2.0}
        if self._lang.code == "en" and word in _C5_MARKS:
            return {_C5_MARKS[word]: 0.0}
        if kind := self._kind(word):
            return {forced[kind]: 0.0}
        if len(word) == 1 or word[-1] == "." or (model.knows(word) and word.islower() and len(word) < 5):
            return model.weights(word, cased=cased) or {forced["other"]: 0.0}
        if model.knows(word):  # a rare word that counts as foreign may well be a term
            own = model.weights(word, cased=cased)
            weights = {tag: weight for tag, weight in own.items() if self._upos(tag) not in ("X", "PUNCT")}
        else:
            weights = self._new_word_weights(word, cased)
        return weights or {forced["name" if word.isupper() else "noun"]: 0.0}

    def _new_word_weights(self, word: str, cased: bool) -> Weights:
        """A word that the model has not seen is in an open class, and can always be a noun."""
        first, _, last = word.lower().rpartition("-")
        if first and self._lang.code != "en" and len(last) > 2 and last.isalpha():
            own = self._model.weights(word.rpartition("-")[2], cased=True)  # the last part decides
        else:
            own = self._model.weights(word, cased=cased)
        is_nominal = (
            (first and first not in self._lang.verb_prefixes)
            or not last.isalpha()
            or self._lemmatiser.is_no_verb(last)
        )
        classes = _NOMINAL if is_nominal else (*_NOMINAL, "VERB", "ADV", "NUM")
        weights = {
            tag: weight - _PENALTY * (tag in self._lang.rarely_new)
            for tag, weight in own.items()
            if self._upos(tag) in classes
        }
        rivals = [weight for tag, weight in weights.items() if self._upos(tag) not in _NOUNS]
        is_german = self._lang.code == "de"  # whose nouns, and little else, have a capital
        if rivals and not (is_german and word.islower()):
            least = max(rivals) - (0 if is_german and cased else _NOUN_GAP)
            nouns = (tag for tag in weights if self._upos(tag) == "NOUN")
            noun = max(nouns, key=weights.__getitem__, default=self._lang.forced["noun"])
            weights[noun] = max(weights.get(noun, least), least)
        return weights

    def _analyse(self, form: str, tag: str) -> Analysis:
        upos, xpos = self._upos(tag), self._xpos(tag)
        if kind := self._kind(form):
            return Analysis(form, "SYM" if kind == "other" and len(set(form)) == 1 else upos, xpos)
        is_abbreviation = form[-1] == "." and not (form.isupper() and len(form) > 2)
        if (is_abbreviation and (len(form) == 2 or upos in (*_NOMINAL, "VERB"))) or (
            upos in (*_NOMINAL, "VERB") and (len(form) == 1 or _VARIABLE.fullmatch(form))
        ):
            return Analysis(form, "X", self._lang.forced["other"])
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
