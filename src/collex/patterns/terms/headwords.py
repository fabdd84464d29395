"""Each occurrence as a dictionary would print it. The commonest of those is a row's headword."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from functools import cache, cached_property, partial

import numpy as np
import polars as pl

from collex.core.arrays import Ints, factorize
from collex.corpus.batch import FORM_KEY, LEMMA_KEY, feature, has_class
from collex.corpus.lexicon import WordIds
from collex.languages import Language
from collex.languages.rules import PLURAL, rules_of
from collex.patterns.terms.capitals import PRINTED, in_capitals_of
from collex.patterns.terms.keys import plural_nouns
from collex.patterns.terms.names import NamedStretches
from collex.patterns.terms.phrases import CLITIC, Phrases
from collex.patterns.terms.usage import Usage, looked_up
from collex.patterns.terms.words import ADJECTIVE, NOMINAL, Words

PRINTED_LEMMA = pl.col("printed_lemma")
INFLECTED = PRINTED != PRINTED_LEMMA
_MARKER_WEIGHT = 3  # an article is surer than a tagger's guess
_LEAST_SINGULARS = 3
_VOWEL = re.compile("[aeiouhàâéèêîôœ]")


def gender_votes(words: Words, language: Language) -> dict[str, Counter[str]]:
    """For `Usage.genders`: from features, tags, and the articles before a noun in its base form."""
    traits, votes = language.headwords, defaultdict[str, Counter[str]](Counter)
    if not traits.declension:
        return {}
    in_tag = (
        pl.when(pl.col("tag").str.contains(mark)).then(pl.lit(gender))
        for gender, mark in traits.gender_in_tags.items()
    )
    # Romanian's neuter is feminine in the plural.
    nouns = (
        words.counted_types()
        .filter(NOMINAL & feature("Number").ne_missing(PLURAL))
        .with_columns(gender=pl.coalesce(feature("Gender"), *in_tag))
    )
    for lemma, gender, count in nouns.select("lemma_key", "gender", "n").drop_nulls().iter_rows():
        votes[lemma][gender] += count
    # The plural may look like the singular.
    singular, adjectives = words.where(NOMINAL & ~INFLECTED), words.where(ADJECTIVE)
    for gender, markers in traits.gender_markers.items():
        marked = words.after(
            words.where(FORM_KEY.str.contains(f"^(?:{markers})$") & has_class("DET", "ADP", "ADJ"))
        )
        marked |= words.after(marked & adjectives)
        ends_phrase = ~words.before(words.where(NOMINAL))
        for lemma in words.types["lemma_key"].gather(words.tokens[marked & singular & ends_phrase]):
            votes[lemma][gender] += _MARKER_WEIGHT
    return dict(votes)


def singulars(words: Words) -> frozenset[str]:
    """For `Usage`."""
    counts = words.counted_types().filter(NOMINAL & ~INFLECTED).group_by(LEMMA_KEY).agg(pl.sum("n"))
    return frozenset(counts.filter(pl.col("n") >= _LEAST_SINGULARS)["lemma_key"])


def _gender_of(language: Language, usage: Usage, lemma: str) -> str:
    if lemma.endswith(tuple(plural_nouns(language).values())):
        return PLURAL
    return rules_of(language).gender(lemma, lambda noun: usage.genders.get(noun, {}))


class Headwords:
    """The head becomes its lemma, its adjectives agree with that, and all else stays as it was written."""

    def __init__(self, phrases: Phrases, names: NamedStretches, language: Language, usage: Usage) -> None:
        self._phrases, self._words, self._names = phrases, phrases.words, names
        self._language = language
        # Not a cached method, whose reference cycle would keep the batch's arrays long after their task.
        self._gender = cache(partial(_gender_of, language, usage))

    @cached_property
    def _printed(self) -> tuple[WordIds, WordIds, WordIds]:
        """Each word as it stands inside a term, at its end, and as its head."""
        words, cited = self._words, rules_of(self._language).cited
        lemmas = words.types.filter(NOMINAL)["printed_lemma"].unique()
        others = {lemma: other for lemma in lemmas if (other := cited(lemma)) != lemma}
        as_head = looked_up(PRINTED_LEMMA, others).fill_null(PRINTED_LEMMA)
        return words.ids(PRINTED + CLITIC), words.ids(PRINTED), words.ids(as_head)

    @cached_property
    def _agreeing(self) -> WordIds:
        """Each adjective as it stands beside the lemma of its noun."""
        words, owners, printed = self._words, self._phrases.owners, self._printed[1].copy()
        if not self._phrases.grammar.adjectives_inflect:
            return printed
        is_base = ~INFLECTED
        if self._language.headwords.declension:  # else a noun in its base form shows the phrase to be in it
            is_base &= (feature("Case") == "Nom") & (feature("Number") != PLURAL)
        may_change = ~words.where(is_base).take(owners) | words.where(feature("Number") == PLURAL)
        # After a noun in another case, an adjective in the genitive is a noun itself: *wartość zmiennej*.
        genitives, is_before = words.where(feature("Case") == "Gen"), np.arange(len(words)) < owners
        may_change &= is_before | ~genitives | genitives.take(owners)
        rows = np.flatnonzero(words.where(ADJECTIVE) & ~words.bound & may_change)
        nouns = words.types["lemma_key"].gather(words.tokens.take(owners.take(rows)))
        adjectives = words.types.select(PRINTED, PRINTED_LEMMA)[words.tokens.take(rows)]
        ids, pairs = factorize(adjectives.with_columns(noun=nouns, is_before=is_before.take(rows)))
        built = pl.Series([self._built(*pair) for pair in pairs.iter_rows()], dtype=pl.String)
        printed[rows] = words.lexicon.ids(built).take(ids)
        return printed

    def _built(self, form: str, lemma: str, noun: str, is_before: bool) -> str:
        rules, lower = rules_of(self._language), self._language.casing.lower
        if form.istitle() and not rules.is_known(lower(form)):  # a part of a foreign name
            return form
        word = rules.agreeing(lower(form), lower(lemma), self._gender(noun))
        if is_before and _VOWEL.match(noun):
            word = self._language.headwords.before_vowel.get(word, word)
        return in_capitals_of(form, word)

    @cached_property
    def _before_genitives(self) -> WordIds:
        """Each word as the head of a term that goes on after it."""
        words, lemmas = self._words, self._printed[2]
        if not self._language.headwords.before_genitive:
            return lemmas
        rows = np.flatnonzero(words.before(words.where(NOMINAL & feature("Case").str.contains("Gen"))))
        definite = map(
            rules_of(self._language).before_genitive,
            words.types["printed_lemma"].gather(words.tokens.take(rows)),
        )
        lemmas = lemmas.copy()
        lemmas[rows] = words.lexicon.ids(pl.Series(list(definite), dtype=pl.String))
        return lemmas

    def pieces(self, starts: Ints, length: int) -> list[WordIds]:
        """For each slot of these stretches, its word in their headwords."""
        inside, at_end, lemmas = self._printed
        heads, pieces = self._phrases.heads(starts, length), []
        if not self._language.headwords.declension:  # a name keeps its plural: *United Nations*
            heads = np.where(self._names.are_names(starts, length), -1, heads)
        for slot in range(length):
            rows = starts + slot
            piece = (inside if slot < length - 1 else at_end).take(rows)
            piece = np.where(self._phrases.owners.take(rows) == heads, self._agreeing.take(rows), piece)
            as_head = self._before_genitives if slot < length - 1 else lemmas
            pieces.append(np.where(rows == heads, as_head.take(rows), piece))
        return pieces
