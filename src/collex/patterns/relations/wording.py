"""The pieces in which an occurrence of a relation is quoted: *take* and *a look*."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np
import polars as pl

from collex.core.arrays import Groups, Ints, next_mark
from collex.corpus.batch import FORM, FORM_KEY, LEMMA, LEMMA_KEY, Batch, feature, has_class, has_role
from collex.corpus.lexicon import EMPTY, WordIds
from collex.languages import Language
from collex.languages.rules import rules_of
from collex.patterns.declaration import Query
from collex.patterns.headwords import strip_adjective_ending
from collex.patterns.relations.syntax import PrepositionalPhrases, Syntax, has_verb_form, once

PLURAL = has_role("plural") | feature("Number").eq_missing("Plur")


def apply_first_matching_rule(text: pl.Expr, rules: Mapping[str, str]) -> pl.Expr:
    """A text after the first of these regular expressions that matches it has been replaced."""
    changed = (pl.when(text.str.contains(old)).then(text.str.replace(old, new)) for old, new in rules.items())
    return pl.coalesce(*changed, text)


def form_for_quoting(language: Language) -> pl.Expr:
    """A word as it was written, but without the capital that opens a sentence."""
    keeps_capital = (LEMMA != LEMMA_KEY) | (has_class("NOUN") & language.casing.capitalised_nouns)
    return pl.when(keeps_capital).then(FORM).otherwise(FORM_KEY)


def adjective_key(query: Query) -> pl.Expr:
    """An adjective's lemma, less any ending that a tagger has left. A participle is a word of its own."""
    participle = apply_first_matching_rule(FORM_KEY, query.language.quoting.participles)
    return (
        pl.when(has_class("VERB"))
        .then(participle)
        .otherwise(strip_adjective_ending(LEMMA_KEY, query.language))
    )


def uninflected(query: Query) -> pl.Expr:
    """An adjective as it stands alone, but still in its degree: *better*, *größer* for *größeren*."""
    grammar, ending = query.language.noun_phrases, query.language.headwords.adjective_inflection
    if not (grammar and grammar.adjectives_inflect):
        return form_for_quoting(query.language)
    word = adjective_key(query)
    if query.language.quoting.bare_adjectives:
        stem = FORM_KEY.str.replace(f"(?:{ending})$", "")
        word = pl.when(stem.str.len_chars() > word.str.len_chars()).then(stem).otherwise(word)
    return pl.when(has_role("predicative")).then(FORM_KEY).otherwise(word)


def as_head(query: Query) -> pl.Expr:
    """A noun that is quoted without its article. Where it has cases, that is its lemma."""
    if not query.language.headwords.declension:
        return form_for_quoting(query.language)
    has_capital = query.language.casing.capitalised_nouns
    return LEMMA.str.head(1).str.to_uppercase() + LEMMA.str.slice(1) if has_capital else LEMMA


def optional_words(batch: Batch, positions: Ints, word: pl.Expr = FORM_KEY) -> WordIds:
    """The id of the word at each position, or `EMPTY` where that is −1."""
    words = np.full(len(positions), EMPTY, dtype=np.uint32)
    words[positions >= 0] = batch.words_at(positions[positions >= 0], word)
    return words


def made_from(batch: Batch, make: Callable[..., pl.Expr | pl.Series], *columns: WordIds) -> WordIds:
    """New words from columns of words. `make` gets each distinct row once, as series of strings."""
    groups, words = Groups(columns), batch.lexicon.words()
    made = make(*(words.gather(column.take(groups.firsts)) for column in columns))
    return batch.lexicon.ids(pl.select(made).to_series()).take(groups.of_rows())


@once
def determiners(syntax: Syntax) -> Ints:
    """For each token that is a noun, the position of its article or possessive, or −1."""
    batch, grammar = syntax.batch, syntax.language.noun_phrases
    determines = has_class("DET") & ~has_role("relative") | has_role("possessive")
    determines |= has_class("PRON") & FORM_KEY.is_in(syntax.order.possessives)
    is_clitic = batch.where(has_class("PART") & FORM_KEY.is_in(grammar.possessives if grammar else ()))
    if syntax.parse:
        own, clitics = np.flatnonzero(batch.where(determines)), np.flatnonzero(is_clitic)
        owned = np.concatenate(
            [syntax.parse.heads.take(own), syntax.parse.heads.take(syntax.parse.heads.take(clitics))]
        )
        own = np.concatenate([own, clitics])
    else:
        own = np.flatnonzero(batch.where(determines) | is_clitic)
        owned = syntax.noun_after(own)
    found = np.full(len(batch), -1, dtype=np.int32)
    found[owned[own < owned]] = own[own < owned]
    return found


def _determiner_words(syntax: Syntax, nouns: Ints) -> WordIds:
    cited = apply_first_matching_rule(FORM_KEY, syntax.language.quoting.determiners)
    return optional_words(syntax.batch, determiners(syntax).take(nouns), cited)


def _joined(syntax: Syntax, articles: WordIds, nouns: Ints) -> WordIds:
    """These articles with the nouns at these positions."""
    batch, quoting = syntax.batch, syntax.language.quoting
    words = batch.words_at(nouns, form_for_quoting(syntax.language))

    def joined_by(rules: Mapping[str, str]) -> WordIds:
        def join(article: pl.Series, noun: pl.Series) -> pl.Expr:
            return apply_first_matching_rule(pl.lit(article + " " + noun), rules).str.strip_prefix(" ")

        return made_from(batch, join, articles, words)

    if not quoting.feminine_joins:
        return joined_by(quoting.joins)
    others = {old: new for old, new in quoting.joins.items() if old not in quoting.feminine_joins}
    is_feminine = batch.where(feature("Gender").eq_missing("Fem")).take(nouns)
    return np.where(is_feminine, joined_by({**quoting.feminine_joins, **others}), joined_by(quoting.joins))


def noun_phrases(syntax: Syntax, nouns: Ints) -> WordIds:
    """Each noun with its determiner, and without all that stands between them."""
    return _joined(syntax, _determiner_words(syntax, nouns), nouns)


def subject_phrases(syntax: Syntax, nouns: Ints) -> WordIds:
    """Each subject with its determiner, of which a possessive stays as it is: *her mouth is open*."""
    cited = (
        pl.when(has_role("possessive") | has_class("PRON"))
        .then(FORM_KEY)
        .otherwise(apply_first_matching_rule(FORM_KEY, syntax.language.quoting.determiners))
    )
    articles = optional_words(syntax.batch, determiners(syntax).take(nouns), cited)
    return _joined(syntax, articles, nouns)


def cited_verbs(syntax: Syntax, verbs: Ints) -> WordIds:
    """Each verb as it is cited: its key, or a passive where the language cites those (*be based*)."""
    batch, keys = syntax.batch, syntax.verb_keys(verbs)
    if opening := syntax.language.quoting.before_participle:
        before = syntax.word_before(verbs, has_class("ADV", "PART"))
        is_perfect = (before >= 0) & batch.where(LEMMA_KEY.is_in(syntax.order.auxiliaries_with_objects)).take(
            before
        )
        rows = np.flatnonzero(
            batch.where(has_verb_form("participle")).take(verbs)
            & ~is_perfect
            & (syntax.particle_of.take(verbs) < 0)
        )
        keys[rows] = batch.words_at(verbs.take(rows), opening + " " + FORM_KEY)
    return keys


def object_phrases(syntax: Syntax, nouns: Ints, in_other_case: Ints) -> WordIds:
    """Each object with its determiner, put into the accusative in the rows `in_other_case`: *den Antrag*."""
    batch, articles = syntax.batch, _determiner_words(syntax, nouns)
    if of_masculine := syntax.language.quoting.masculine_objects:
        rules = rules_of(syntax.language)

        def as_objects(own: pl.Series, lemmas: pl.Series) -> pl.Series:
            changed = (
                of_masculine[article]
                if article in of_masculine and rules.gender(lemma, lambda _: {}) == "Masc"
                else article
                for article, lemma in zip(own, lemmas, strict=True)
            )
            return pl.Series(changed, dtype=pl.String)

        lemmas = batch.words_at(nouns.take(in_other_case), LEMMA_KEY)
        articles[in_other_case] = made_from(batch, as_objects, articles.take(in_other_case), lemmas)
    return _joined(syntax, articles, nouns)


def prepositional_phrases(syntax: Syntax, phrases: PrepositionalPhrases) -> list[WordIds]:
    """The pieces of each phrase: its preposition, its determiner and its noun."""
    batch, surface = syntax.batch, pl.col("surface").fill_null("")
    is_fused = batch.where(has_role("fused") | (surface != "")).take(phrases.prepositions)
    written = pl.when(surface != "").then(surface.str.to_lowercase()).otherwise(FORM_KEY)
    is_inside = ~is_fused & (determiners(syntax).take(phrases.nouns) > phrases.prepositions)
    articles = np.where(is_inside, _determiner_words(syntax, phrases.nouns), np.uint32(EMPTY))
    pieces = [batch.words_at(phrases.prepositions, written), _joined(syntax, articles, phrases.nouns)]
    if not (joins := syntax.language.quoting.preposition_joins):
        return pieces
    return [
        made_from(
            batch, lambda one, rest: apply_first_matching_rule(pl.lit(one + " " + rest), joins), *pieces
        )
    ]


def predicates(syntax: Syntax, verbs: Ints, subjects: Ints) -> tuple[WordIds, WordIds]:
    """Each verb as it follows its subject: the finite verb, and what then closes the clause."""
    batch, quoting = syntax.batch, syntax.language.quoting
    particles = optional_words(batch, syntax.particle_of.take(verbs))
    if quoting.present_singular:
        singular, plural = (
            batch.words_at(verbs, apply_first_matching_rule(LEMMA_KEY, each))
            for each in (quoting.present_singular, quoting.present_plural)
        )
        # A corpus may have no tag for the number, but then a plural differs from its lemma.
        is_plural = PLURAL | (FORM_KEY != LEMMA_KEY) | FORM_KEY.is_in(quoting.plural_subjects)
        return np.where(batch.where(is_plural).take(subjects), plural, singular), particles

    def closed(particle: pl.Series, marker: pl.Series, verb: pl.Series) -> pl.Expr:
        return pl.lit(marker + " " + verb + " " + particle).str.strip_chars(" ")

    is_finite = ~batch.where(has_verb_form("participle") | has_verb_form("infinitive"))
    auxiliaries = np.where(
        is_finite.take(verbs), -1, syntax.nearest_in_clause(verbs, syntax.is_auxiliary & is_finite)
    )
    is_marked = syntax.stand_after(batch.where(FORM_KEY.is_in(quoting.infinitive_markers))).take(verbs) & (
        auxiliaries >= 0
    )
    markers, rest = (
        optional_words(batch, np.where(kept, at, -1))
        for kept, at in ((is_marked, verbs - 1), (auxiliaries >= 0, verbs))
    )
    finite = batch.words_at(np.where(auxiliaries >= 0, auxiliaries, verbs), FORM_KEY)
    if quoting.particles:  # *abläuft* is *läuft ab*
        rules, alone = rules_of(syntax.language), np.flatnonzero((auxiliaries < 0) & (particles == EMPTY))

        def part(number: int) -> WordIds:
            return made_from(
                batch,
                lambda forms: pl.Series([rules.parted(form)[number] for form in forms], dtype=pl.String),
                finite.take(alone),
            )

        finite[alone], particles[alone] = part(0), part(1)
    return finite, made_from(batch, closed, particles, markers, rest)


def reflexive_pronoun(syntax: Syntax) -> pl.Expr:
    """Whether a type is a reflexive pronoun."""
    is_reflexive = (
        FORM_KEY.is_in(syntax.order.reflexives)
        | pl.col("tag").eq_missing("PRF")
        | feature("Reflex").eq_missing("Yes")
    )
    return has_class("PRON", "PART") & is_reflexive & feature("Poss").is_null()


@once
def reflexives(syntax: Syntax) -> Ints:
    """For each token that is a verb, the position of its reflexive pronoun, or −1."""
    batch = syntax.batch
    is_own = batch.where(reflexive_pronoun(syntax))
    own = np.flatnonzero(is_own & ~syntax.stand_after(batch.where(has_class("ADP"))))  # not *für sich*
    if syntax.parse:
        own = own[syntax.depends_as(*syntax.labels.object, *syntax.labels.dative, "expl", "obl").take(own)]
        verbs = syntax.verbs_below(syntax.parse.heads.take(own), syntax.is_full_verb)
    elif syntax.order.verb_last:
        verbs = syntax.nearest_in_clause(own, syntax.is_verb)
    else:
        others = np.flatnonzero(~batch.where(has_class("AUX", "PRON", "PART")))
        verbs = np.where(
            syntax.stand_after(syntax.is_full_verb).take(own), own - 1, next_mark(others, own, -1)
        )
        verbs[~(syntax.together(own, verbs, syntax.clauses) & syntax.is_full_verb.take(verbs))] = -1
    found = np.full(len(batch), -1, dtype=np.int32)
    found[verbs[verbs >= 0]] = own[verbs >= 0]
    return found
