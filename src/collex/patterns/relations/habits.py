"""How an adjective or a verb is used in the whole corpus, which shows whether it collocates."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from collex.core.arrays import Ints, Mask, mask_at
from collex.corpus.batch import FORM_KEY, LEMMA_KEY, Batch, feature, has_class, has_role
from collex.patterns.declaration import Query, WordEvidence
from collex.patterns.occurrences import Occurrences
from collex.patterns.relations.arguments import arguments
from collex.patterns.relations.compounds import OfWholeWords
from collex.patterns.relations.modifiers import ADJECTIVE, attributes
from collex.patterns.relations.syntax import Pairs, Syntax
from collex.patterns.relations.wording import PLURAL, adjective_key, determiners, uninflected


def _have_indefinite_article(syntax: Syntax, nouns: Ints) -> Mask:
    listed = FORM_KEY.is_in(list(syntax.language.definitions.indefinite_articles))
    articles = determiners(syntax).take(nouns)
    return (articles >= 0) & syntax.batch.where(listed | feature("Definite").eq_missing("Ind")).take(articles)


def _adjectives(batch: Batch, query: Query) -> Iterator[Occurrences]:
    syntax, order = Syntax.of(batch, query), Syntax.of(batch, query).order
    pairs = attributes(syntax)
    own = np.flatnonzero(batch.where(ADJECTIVE) | mask_at(pairs.dependents, len(batch)))
    key = LEMMA_KEY if query.options.pairing == "adjacent" else adjective_key(query)

    def after(adverbs: tuple[str, ...]) -> Mask:
        return syntax.stand_after(batch.where(FORM_KEY.is_in(adverbs)))

    def compared() -> Mask:
        is_compared = has_role("graded") | feature("Degree").is_in(["Cmp", "Sup"]).fill_null(False)
        if query.language.quoting.bare_adjectives:  # *größer* is longer than its lemma
            is_compared |= uninflected(query).str.len_chars() > key.str.len_chars() + 1
        return (batch.where(is_compared) | after(order.comparing_adverbs)).take(own)

    def among(adjectives: Ints) -> Mask:
        return mask_at(adjectives, len(batch)).take(own)

    evidence = {
        "adjective_uses": lambda: np.ones(len(own), dtype=bool),
        "intensified_uses": lambda: after(order.degree_adverbs).take(own),
        "compared_uses": compared,
        "uses_with_noun": lambda: among(pairs.dependents),
        "indefinite_uses": lambda: among(pairs.dependents[_have_indefinite_article(syntax, pairs.heads)]),
    }
    yield Occurrences([batch.words_at(own, key)], own, own, None, evidence)


def _verbs(batch: Batch, query: Query) -> Iterator[Occurrences]:
    syntax = Syntax.of(batch, query)
    own, objects = np.flatnonzero(syntax.is_full_verb), arguments(syntax).objects

    def among(pairs: Pairs) -> Mask:
        return mask_at(pairs.heads, len(batch)).take(own)

    def with_clause() -> Mask:
        if syntax.parse is None:
            return np.asarray(syntax.stand_before(batch.where(has_class("SCONJ", "VERB"))).take(own))
        return syntax.governs(*syntax.labels.complement_clause, *syntax.labels.verb_of_auxiliary).take(own)

    evidence = {
        "verb_uses": lambda: np.ones(len(own), dtype=bool),
        "uses_with_clause": with_clause,
        "uses_with_noun": lambda: among(objects),
        "indefinite_uses": lambda: among(objects[_have_indefinite_article(syntax, objects.dependents)]),
        "plural_uses": lambda: among(objects[batch.where(PLURAL).take(objects.dependents)]),
    }
    yield Occurrences([syntax.verb_keys(own)], own, own, None, evidence)


OF_ADJECTIVES = WordEvidence(
    "ADJ",
    OfWholeWords(_adjectives),
    ("adjective_uses", "intensified_uses", "compared_uses", "uses_with_noun", "indefinite_uses"),
)
OF_VERBS = WordEvidence(
    "VERB",
    OfWholeWords(_verbs),
    (
        "verb_uses",
        "uses_with_clause",
        "uses_with_noun",
        "indefinite_uses",
        "plural_uses",
    ),
)
