"""Tagging with HanTa's models, and the rules that mend their faults on technical text."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import NamedTuple

import regex

from collex.documents.punctuation import BULLETS, LIST_MARKER, STOPS
from collex.languages import Language
from collex.languages.lemmas import lemma_of
from collex.languages.rules import Token, rules_of
from collex.languages.tagsets import tagset_of
from collex.tagging.model import HantaModel, Weights
from collex.tagging.sentences import ADDRESS, CODE
from collex.tagging.stand_ins import StandIns

_NOUNS = ("NOUN", "PROPN")
_NOMINAL = (*_NOUNS, "ADJ")
_NUMBER = regex.compile(
    r"\p{N}[\p{N}.,:/'-]*+(?:\p{Ll}\p{L}{0,3}|(?<=\d\d)\p{L}{1,3})?|[IVX]{2,5}\.?|i{2,3}|iv|vi{1,3}"
)
_LETTER = regex.compile(r"\p{L}")
_MARK = regex.compile(r"(?V1)[[\p{P}`´]--[%‰§&@#*_]]+")
_VARIABLE = regex.compile(r"(?=.*\p{Greek})\w{2,4}|[b-df-hj-np-tv-xz]{2}|\p{Ll}\p{Lu}?\d+|.*_.*")
_RARE_TAG_PENALTY = 6  # on the log weight of a tag that is rarely right
_NOUN_GAP = 2  # how much less a new word may weigh as a noun than as a verb or an adjective
_PRUNING_MARGIN = 7  # a tag that weighs this much less than the best is not worth the time
# HanTa fails on a sentence whose probability gets too small, so a longer one is tagged in parts.
_LONGEST_SENTENCE = 2_000


class Analysis(NamedTuple):
    """What the tagger says of a token."""

    lemma: str
    upos: str
    xpos: str


class Choice(NamedTuple):
    """The word that HanTa is given for a token, and the tags that the token may have."""

    given: str
    weights: Weights


class Hanta:
    """The built-in tagger for one language."""

    def __init__(self, language: Language) -> None:
        assert language.tagger is not None
        self._language, self._traits, self._rules = language, language.tagger, rules_of(language)
        self._forced, self._tagset = language.tagger.forced, tagset_of(language, language.tagger.tagset)
        self._model = model = HantaModel(language.tagger.file, language)
        self._first_stand_ins, self._stand_ins = StandIns(model, cased=False), StandIns(model, cased=True)
        self._upos = cache(lambda tag: self._tagset.word_class(self._xpos(tag)) or "X")
        self._choice = lru_cache(2**18)(self._choose)
        self._token = lru_cache(2**18)(self._token_with)
        self._analysis = lru_cache(2**18)(self._analyse)

    def tag(self, forms: list[str]) -> list[Analysis]:
        """An analysis of each token of a sentence, which is not empty.

        The class and the lemma follow from the form and `xpos` alone, as they do in a tagged file.
        """
        skipped = int(forms[0] in BULLETS or bool(LIST_MARKER.fullmatch(forms[0]) and forms[0][-1] == ")"))
        tags = [self._forced["other"]] * skipped
        for start in range(skipped, len(forms), _LONGEST_SENTENCE):
            tags += self._tags(forms[start : start + _LONGEST_SENTENCE])
        tokens = list(map(self._token, forms, tags))
        for at, (form, upos, _) in enumerate(tokens):
            if upos == "X" and len(form) == 1 and form.isupper() and at and tokens[at - 1].upos == "NOUN":
                tokens[at] = self._classified(form, self._forced["name"])  # a part of a term: *plan B*
            elif tag := self._rules.corrected_tag(tokens, at):
                tokens[at] = self._classified(form, tag)
        return list(map(self._analysis, tokens))

    def _tags(self, words: list[str]) -> list[str]:
        long_words = [word for word in words if len(word) > 4]
        all_capitalised = len(long_words) > 1 and not any(map(str.islower, long_words))
        is_title = all_capitalised and not self._language.casing.capitalised_nouns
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
        """HanTa's tag as the tagset spells it."""
        return self._traits.spelled.get(tag, tag)

    def _choose(self, word: str, cased: bool, is_first: bool) -> Choice:
        cased = cased and not (word.isupper() and len(word) > 5)
        weights = self._weights(word, cased)
        best = max(weights, key=weights.__getitem__)
        likely = {tag: weight for tag, weight in weights.items() if weight > weights[best] - _PRUNING_MARGIN}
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
            return "ordinal" if word[-1] == "." and "ordinal" in self._forced else "number"
        if not _LETTER.search(word):
            if word[0] in STOPS or word in ";:":
                return "stop"
            return "comma" if word == "," else "punctuation" if _MARK.fullmatch(word) else "other"
        if word[0] == "-" or word[-1] == "-":
            return "truncated"
        return "other" if word[-1] == ")" or ADDRESS.fullmatch(word) or CODE.fullmatch(word) else None

    def _weights(self, word: str, cased: bool) -> Weights:
        """The model's weights for the word, as the rules correct them. There is at least one."""
        model, forced = self._model, self._forced
        if word == "'" and "possessive" in forced:
            return {forced["punctuation"]: 0.0, forced["possessive"]: -2.0}
        if word in self._traits.marks:
            return {self._traits.marks[word]: 0.0}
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
        if first and self._traits.last_part_decides and len(last) > 2 and last.isalpha():
            own = self._model.weights(word.rpartition("-")[2], cased=True)  # the last part decides
        else:
            own = self._model.weights(word, cased=cased)
        is_nominal = (
            (first and first not in self._traits.verb_prefixes)
            or not last.isalpha()
            or not self._rules.may_be_verb(last)
        )
        classes = _NOMINAL if is_nominal else (*_NOMINAL, "VERB", "ADV", "NUM")
        weights = {
            tag: weight - _RARE_TAG_PENALTY * (tag in self._traits.rarely_new)
            for tag, weight in own.items()
            if self._upos(tag) in classes
        }
        rivals = [weight for tag, weight in weights.items() if self._upos(tag) not in _NOUNS]
        capital_tells = self._language.casing.capitalised_nouns
        if rivals and not (capital_tells and word.islower()):
            least = max(rivals) - (0 if capital_tells and cased else _NOUN_GAP)
            nouns = (tag for tag in weights if self._upos(tag) == "NOUN")
            noun = max(nouns, key=weights.__getitem__, default=self._forced["noun"])
            weights[noun] = max(weights.get(noun, least), least)
        return weights

    def _token_with(self, form: str, tag: str) -> Token:
        """Abbreviations and variables are in no open class, whatever the model says."""
        is_open = self._upos(tag) in (*_NOMINAL, "VERB")
        is_abbreviation = form[-1] == "." and not (form.isupper() and len(form) > 2)
        marks = self._language.writing.inner_marks  # *Mitarbeiter_innen*
        is_variable = len(form) == 1 or _VARIABLE.fullmatch(regex.sub(marks, "", form) if marks else form)
        is_other = (is_abbreviation and (len(form) == 2 or is_open)) or (is_variable and is_open)
        return self._classified(form, self._forced["other"] if is_other and not self._kind(form) else tag)

    def _classified(self, form: str, tag: str) -> Token:
        xpos = self._xpos(tag)
        if not (upos := self._tagset.word_class(xpos, form)):  # a slip in the model's training data
            upos, xpos = "X", self._xpos(self._forced["other"])
        return Token(form, "SYM" if upos == "X" and len(form) == 1 and not form.isalnum() else upos, xpos)

    def _analyse(self, token: Token) -> Analysis:
        rule = self._tagset.rule_for(token.tag)
        lemma = lemma_of(token.form, token.upos, rule.role if rule else "", self._language)
        return Analysis(lemma, token.upos, token.tag)


@cache
def hanta(language: Language) -> Hanta:
    """The language's tagger, loaded once in each process."""
    return Hanta(language)
