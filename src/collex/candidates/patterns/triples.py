"""Preposition–noun–verb triples, with the supplements that LSM reads."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial

import numpy as np
import polars as pl

from collex import limits
from collex.arrays import Ints, Mask, following, joined, ranges
from collex.candidates.occurrences import Occurrences, Query, Spellings
from collex.candidates.patterns.syntax import Phrases, Syntax
from collex.corpus.batch import FORM, FORM_KEY, LEMMA_KEY, Batch, has_class, has_role
from collex.corpus.languages import GERMAN_LIKE
from collex.corpus.lexicon import EMPTY, WordIds
from collex.errors import CollexError

PAIRINGS = ("sentence", "clause", "dependency")
SUPPLEMENT_PIECE = 1

_SURFACE = pl.col("surface")


def opening_and_supplement(batch: Batch, phrases: Phrases) -> tuple[WordIds, WordIds]:
    """What is written before each noun. A fused article (*zur*), however tokenised, opens the supplement."""
    fused = batch.of_types(has_role("fused") | (_SURFACE.fill_null("") != "")).take(
        batch.tokens.take(phrases.prepositions)
    )
    starts = phrases.prepositions + ~fused
    owners, positions = ranges(starts, phrases.nouns - starts)
    words = batch.words_at(positions, _SURFACE.fill_null(FORM).str.to_lowercase())
    owners, words = owners[words != EMPTY], words[words != EMPTY]
    # Most supplements are one word or none, and need no new string.
    sizes = np.bincount(owners, minlength=len(starts))
    supplements = np.full(len(starts), EMPTY, dtype=np.uint32)
    supplements[owners] = words
    long, in_long = np.flatnonzero(sizes > 1), sizes.take(owners) > 1
    ranks = np.cumsum(sizes > 1).take(owners[in_long]) - 1
    supplements[long] = batch.lexicon.ids(
        joined(batch.lexicon.words().gather(words[in_long]), ranks, len(long), " ")
    )
    return np.where(fused, np.uint32(EMPTY), batch.words_at(phrases.prepositions, FORM_KEY)), supplements


def _with_every_verb(syntax: Syntax, units: Ints) -> tuple[Ints, Ints]:
    """Each phrase with each main verb of its sentence or clause: rows of the phrases, and the verbs."""
    phrases, batch = syntax.flat_phrases, syntax.batch
    own, of_verbs = units.take(phrases.nouns), units.take(syntax.verbs)
    firsts = np.searchsorted(of_verbs, own)
    counts = np.searchsorted(of_verbs, own, side="right") - firsts
    pairs = np.bincount(own, counts)
    if pairs.max(initial=0) > limits.MAX_PAIRS_IN_SENTENCE:
        start = np.searchsorted(units, pairs.argmax())
        opening = " ".join(batch.types["form"].gather(batch.tokens[start : start + 8]))
        raise CollexError(
            f'The sentence "{opening} …" pairs {int(pairs.max()):,} phrases and verbs, past the limit of '
            f"{limits.MAX_PAIRS_IN_SENTENCE:,}. Mark where sentences end, or choose another --pairing."
        )
    rows, verbs = ranges(firsts, counts)
    return rows, syntax.verbs.take(verbs)


def _places(syntax: Syntax, phrases: Phrases, verbs: Ints) -> tuple[Mask, Mask]:
    """Which phrases stand beside their verb, and which others close its clause."""
    batch = syntax.batch
    others = np.flatnonzero(~batch.where(has_class("AUX", "PART") | has_role("separated")))
    after = following(others, phrases.nouns + 1, -1)
    beside = after == verbs
    if syntax.lang not in GERMAN_LIKE:  # *take into account*; after a German verb, anything may stand
        beside |= verbs == phrases.prepositions - 1
    is_last = ~syntax.together(after, phrases.nouns, syntax.clauses)
    is_last |= batch.where(has_class("PUNCT", "CCONJ")).take(after)
    follows_verb = (verbs < phrases.prepositions) & syntax.together(verbs, phrases.nouns, syntax.clauses)
    return beside, follows_verb & is_last & ~beside


def _unmodified(batch: Batch, phrases: Phrases) -> Mask:
    """Which phrases have at most a determiner before their noun."""
    is_determiner = batch.where(has_class("DET") | has_role("possessive"))
    opening = phrases.prepositions + 1
    return np.asarray(phrases.nouns == opening + is_determiner.take(opening))


def triples(batch: Batch, query: Query) -> Iterator[Occurrences]:
    syntax = Syntax(batch, query.lang, batch.parse if query.pairing == "dependency" else None)
    if query.pairing == "dependency":
        phrases, governors = syntax.governed_phrases()
        verbs = syntax.main_verbs(governors)
        rows: Ints = np.flatnonzero(verbs >= 0)
        verbs = verbs[rows]
    else:
        phrases = syntax.flat_phrases
        rows, verbs = _with_every_verb(
            syntax, batch.sentences if query.pairing == "sentence" else syntax.clauses
        )
    paired, verb_keys = phrases[rows], syntax.verb_keys(verbs)

    def spell(chosen: Ints) -> Spellings:
        distinct, place = np.unique(rows.take(chosen), return_inverse=True)
        opening, supplement = opening_and_supplement(batch, phrases[distinct])
        noun = batch.words_at(paired.nouns.take(chosen), FORM)
        return Spellings.spaced(opening.take(place), supplement.take(place), noun, verb_keys.take(chosen))

    places = cache(partial(_places, syntax, paired, verbs))
    # A concordance line reaches to the separated particle.
    reach = np.arange(len(batch))
    reach[syntax.particles[0]] = syntax.particles[1]
    yield Occurrences(
        [batch.words_at(paired.prepositions, LEMMA_KEY), batch.words_at(paired.nouns, LEMMA_KEY), verb_keys],
        np.minimum(paired.prepositions, verbs),
        np.maximum(paired.nouns, np.maximum(verbs, reach.take(verbs))),
        spell,
        evidence={
            "beside_verb_f": lambda: places()[0],
            "last_in_clause_f": lambda: places()[1],
            "bare_f": lambda: paired.nouns == paired.prepositions + 1,
            "unmodified_f": lambda: _unmodified(batch, paired),
        },
    )
