"""The subjects and objects of verbs. The subject of a passive is an object."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from collex.core.arrays import Ints, Mask, changes, mask_at, next_mark
from collex.corpus.batch import FORM_KEY, LEMMA_KEY, has_class, has_role
from collex.patterns.relations.coordination import first_conjuncts
from collex.patterns.relations.syntax import Pairs, Syntax, has_verb_form, once


class Arguments(NamedTuple):
    """Nouns as the `dependents` of their verbs, and which objects do not stand in the case of one."""

    subjects: Pairs
    objects: Pairs
    datives: Pairs
    in_other_case: Mask


@once
def arguments(syntax: Syntax) -> Arguments:
    """The subjects, objects and datives of all main verbs in a batch."""
    return _from_parse(syntax) if syntax.parse else _from_word_order(syntax)


def _is_relative(syntax: Syntax) -> Mask:
    return syntax.batch.where(has_class("PRON", "DET") & FORM_KEY.is_in(syntax.order.relative_pronouns))


def _passive(syntax: Syntax, verbs: Ints, auxiliaries: Ints) -> Mask:
    """Which of these verbs make a passive with the token that is given for each."""
    batch, found = syntax.batch, np.zeros(len(verbs), dtype=bool)
    for verb_form, lemmas in syntax.order.passives.items():
        fitting = batch.where(LEMMA_KEY.is_in(lemmas.split()))
        found |= batch.where(has_verb_form(verb_form)).take(verbs) & fitting.take(auxiliaries)
    return found & (verbs >= 0) & (auxiliaries >= 0)


def _from_parse(syntax: Syntax) -> Arguments:
    assert syntax.parse is not None
    labels, heads, is_relative = syntax.labels, syntax.parse.heads, _is_relative(syntax)
    nouns: Ints = np.flatnonzero(syntax.is_noun | is_relative)
    firsts = first_conjuncts(syntax, nouns)
    verbs = syntax.verbs_below(heads.take(firsts), syntax.is_full_verb)
    nouns, firsts, verbs = (each[verbs >= 0] for each in (nouns, firsts, verbs))

    def have(*names: str) -> Mask:
        return syntax.depends_as(*names).take(firsts)

    below_auxiliary = syntax.depends_as(*labels.verb_of_auxiliary).take(verbs)
    is_subject, is_dative = have(*labels.subject), have(*labels.dative)
    is_passive = have(*labels.passive_subject) | (
        is_subject & below_auxiliary & _passive(syntax, verbs, heads.take(verbs))
    )

    # A relative pronoun stands for the noun that its clause hangs on.
    clauses = syntax.highest_verbs(verbs)
    has_noun = syntax.depends_as(*labels.noun_clause).take(clauses) & syntax.is_noun.take(heads.take(clauses))
    has_noun &= (heads.take(clauses) < nouns) & (nouns < verbs)
    pairs = Pairs(
        np.where(is_relative.take(nouns), np.where(has_noun, heads.take(clauses), -1), nouns), verbs
    )
    in_other_case = mask_at(pairs[is_passive | is_relative.take(nouns)].found().dependents, len(heads))
    objects = Pairs.joined(pairs[is_passive | (have(*labels.object) & ~is_dative)], _without_pronoun(syntax))
    return Arguments(
        pairs[is_subject & ~is_passive].found(), objects.found(), pairs[is_dative].found(), in_other_case
    )


def _without_pronoun(syntax: Syntax) -> Pairs:
    """Objects that no pronoun stands for: *the decision we made*, *the decision made by them*."""
    assert syntax.parse is not None
    batch, labels, heads = syntax.batch, syntax.labels, syntax.parse.heads
    if not syntax.order.bare_relatives:
        return Pairs.none()
    verbs = np.flatnonzero(syntax.is_full_verb & syntax.depends_as(*labels.noun_clause))
    nouns = heads.take(verbs)

    def governs(dependents: Mask) -> Mask:
        return mask_at(heads[dependents], len(batch)).take(verbs)

    is_complete = governs(
        syntax.depends_as(
            *labels.object, *labels.passive_subject, *labels.complement_clause, *labels.other_complement
        )
    )
    is_stranded = syntax.stand_before(batch.where(has_class("ADP")) & ~syntax.depends_as(*labels.particle))
    is_stranded &= syntax.stand_before(syntax.stand_before(batch.where(has_class("PUNCT", "AUX", "VERB"))))
    opens_otherwise = _is_relative(syntax) | batch.where(has_class("ADP", "SCONJ", "ADV", "PUNCT", "PART"))
    lacks_object = governs(syntax.depends_as(*labels.subject)) & ~is_stranded.take(verbs)
    lacks_object &= ~syntax.stand_before(opens_otherwise).take(nouns)
    lacks_object &= ~batch.where(LEMMA_KEY.is_in(syntax.order.adverbial_nouns)).take(nouns)
    is_participle = batch.where(has_verb_form("participle")).take(verbs) & (verbs == nouns + 1)
    return Pairs(nouns, verbs)[
        syntax.is_noun.take(nouns) & (nouns < verbs) & ~is_complete & (lacks_object | is_participle)
    ]


def _from_word_order(syntax: Syntax) -> Arguments:
    return _with_verb_last(syntax) if syntax.order.verb_last else _with_verb_first(syntax)


def _with_verb_first(syntax: Syntax) -> Arguments:
    batch, verbs = syntax.batch, np.flatnonzero(syntax.is_full_verb)
    ends = np.where(syntax.particle_of.take(verbs) == verbs + 1, verbs + 1, verbs)
    after = syntax.noun_after(ends)
    # Of two phrases after a verb, the first is a dative: *give the child a book*.
    is_second = syntax.stand_before(batch.where(has_class("DET") & ~has_role("relative"))).take(after) & (
        after >= 0
    )
    second = np.where(is_second & syntax.order.double_objects, syntax.noun_after(after), -1)

    before = syntax.word_before(verbs, has_class("AUX", "ADV", "PART"))
    is_relative = _is_relative(syntax)
    stands_for_noun = is_relative.take(before) & syntax.together(before - 1, before, batch.sentences)
    is_free = syntax.is_noun & ~mask_at(syntax.flat_phrases.nouns, len(batch))
    nouns = np.where(stands_for_noun, before - 1, before)
    nouns[~np.where(stands_for_noun, syntax.is_noun.take(nouns), is_free.take(nouns))] = -1
    is_passive = _passive(syntax, verbs, syntax.word_before(verbs, has_class("ADV", "PART")))
    is_active = ~batch.where(has_role("participle", "gerund")).take(verbs) & ~is_passive

    # *the decision that we made*
    has_gap = (
        (before >= 2)
        & batch.where(has_class("PRON")).take(before)
        & is_relative.take(before - 1, mode="clip")
    )
    has_gap &= syntax.together(before - 2, verbs, batch.sentences) & syntax.is_noun.take(
        before - 2, mode="clip"
    )
    has_gap &= (after < 0) & ~syntax.stand_before(
        batch.where(has_class("PRON", "PROPN", "SCONJ", "PART"))
    ).take(verbs)
    objects = np.select([is_passive, has_gap, second >= 0], [nouns, before - 2, second], after)
    return Arguments(
        Pairs(nouns, verbs)[is_active].found(),
        Pairs(objects, verbs).found(),
        Pairs(after, verbs)[second >= 0],
        mask_at(nouns[is_passive & (nouns >= 0)], len(batch)),
    )


def _with_verb_last(syntax: Syntax) -> Arguments:
    batch, verbs = syntax.batch, np.flatnonzero(syntax.is_full_verb)
    # Neither in a prepositional phrase nor attached to the noun before.
    nouns = np.flatnonzero(syntax.is_noun)
    is_marked = batch.where(has_class("DET") & FORM_KEY.is_in(syntax.order.dative_articles))
    bound = np.concatenate(
        [syntax.flat_phrases.nouns, syntax.noun_after(nouns[~syntax.stand_before(is_marked).take(nouns)])]
    )
    is_bare = syntax.is_noun & ~mask_at(bound[bound >= 0], len(batch))
    datives = syntax.noun_after(np.flatnonzero(is_marked))
    datives = datives[(datives >= 0) & is_bare.take(datives)]
    is_bare[datives] = False

    # The subject is the first bare noun of a clause, unless a pronoun comes before it.
    nominals = np.flatnonzero(is_bare | batch.where(has_class("PRON")))
    firsts = nominals[changes(syntax.clauses.take(nominals))]
    firsts = firsts[syntax.is_noun.take(firsts)]
    own_verbs = next_mark(verbs, firsts, -1)
    subjects = Pairs(firsts, own_verbs)[syntax.together(firsts, own_verbs, syntax.clauses)]
    is_passive = _passive(
        syntax, subjects.heads, syntax.nearest_in_clause(subjects.heads, syntax.is_auxiliary)
    )

    # A verb at the end of its clause follows its object.
    objects, before = syntax.noun_after(verbs), syntax.word_before(verbs, has_class("AUX", "ADV", "PART"))
    objects[np.isin(objects, datives)] = -1
    is_last = ~batch.where(has_role("finite")).take(verbs)
    objects = np.where((objects < 0) & is_last & is_bare.take(before), before, objects)
    objects[np.isin(verbs, subjects.heads[is_passive])] = -1
    return Arguments(
        subjects[~is_passive],
        Pairs.joined(Pairs(objects, verbs), subjects[is_passive]).found(),
        Pairs(datives, syntax.nearest_in_clause(datives, syntax.is_full_verb)).found(),
        mask_at(subjects.dependents[is_passive], len(batch)),
    )
