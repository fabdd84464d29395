"""The runs of adjectives and nouns that noun phrases are cut from."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from collex.arrays import Ints, Mask, changes, ranges, shifted
from collex.corpus.batch import FORM, FORM_KEY, LEMMA, LEMMA_KEY, Batch, has_class, has_role
from collex.corpus.lexicon import WordIds
from collex.languages.grammar import NounPhrases
from collex.patterns.occurrences import HYPHEN, NOTHING, SPACE

NOMINAL = has_class("NOUN", "PROPN")
_ADJECTIVE = has_class("ADJ")
_HYPHENATED = r"^\p{L}+(-\p{L}+){1,3}$"


@dataclass(frozen=True)
class Runs:
    """A row for each word of each run. A hyphenated token may give several."""

    positions: Ints
    numbers: Ints  # of the run
    can_start: Mask
    can_end: Mask
    spelled: WordIds
    joints: Ints  # to the next word
    # A word's key as the first, an inner, the last and the only word of a candidate.
    first_keys: WordIds
    inner_keys: WordIds
    last_keys: WordIds
    lemma_keys: WordIds
    links: Mask  # the *of* between two phrases

    @cached_property
    def whole_phrases(self) -> tuple[Ints, Ints]:
        """The first and last row of each run, cut back to words that can start and end a phrase."""
        starts, ends = np.flatnonzero(self.can_start), np.flatnonzero(self.can_end)
        starts = starts[changes(self.numbers.take(starts))]
        ends = ends[shifted(changes(self.numbers.take(ends)), 1, True)]
        end_of_run = np.full(len(self.numbers) + 1, -1)
        end_of_run[self.numbers.take(ends)] = ends
        ends = end_of_run.take(self.numbers.take(starts))
        return starts[ends >= starts], ends[ends >= starts]


def _runs(batch: Batch, grammar: NounPhrases, member: Mask, bridged: Mask | None = None) -> Runs:
    """`bridged` marks the tokens that a hyphen token joins to the word after it."""
    positions = np.flatnonzero(member)
    types = batch.tokens.take(positions)
    joints = np.full(len(positions), SPACE, dtype=np.uint32)
    if batch.glued is not None:
        joints[batch.glued.take(positions)] = NOTHING
    step = np.ones(len(positions), dtype=np.intp)
    if bridged is not None:
        joints[bridged.take(positions)] = HYPHEN
        step += bridged.take(positions)
    opens = (positions != shifted(positions + step, -1, -1)) | batch.opens_sentence.take(positions)

    def words(word: pl.Expr) -> WordIds:
        return batch.words_of(types, word)

    def are(condition: pl.Expr) -> Mask:
        return batch.of_types(condition).take(types)

    lemmas = words(LEMMA_KEY)
    adjective = (
        LEMMA_KEY.str.replace(grammar.adjective_ending, "$1") if grammar.adjective_ending else LEMMA_KEY
    )
    key = pl.when(_ADJECTIVE).then(adjective).otherwise(FORM_KEY) if grammar.adjectives_inflect else FORM_KEY
    inner = words(key.replace(dict(grammar.link_keys)) if grammar.link_keys else key)
    if grammar.head == "first":  # which alone inflects, while the adjectives after it agree with it
        can_start, can_end, first, last = are(NOMINAL), are(NOMINAL | _ADJECTIVE), lemmas, inner
    else:
        can_start, can_end, first, last = np.ones(len(positions), dtype=bool), are(NOMINAL), inner, lemmas
    links = are(_attaches(grammar)) & (joints != HYPHEN) & (shifted(joints, -1) != HYPHEN)
    edges = can_start & ~links, can_end
    return Runs(positions, np.cumsum(opens), *edges, words(FORM), joints, first, inner, last, lemmas, links)


def _attaches(grammar: NounPhrases) -> pl.Expr:
    return has_class("ADP") & FORM_KEY.is_in(grammar.attaching_words)


def _members(batch: Batch, grammar: NounPhrases) -> Mask:
    links = has_class("ADP", "DET") & FORM_KEY.is_in(grammar.linking_words)
    return batch.where(NOMINAL | _ADJECTIVE | links if grammar.linking_words else NOMINAL | _ADJECTIVE)


def plain_runs(batch: Batch, grammar: NounPhrases) -> Runs:
    """The runs of adjectives and nouns, with the language's linking words."""
    return _runs(batch, grammar, _members(batch, grammar))


def _between(batch: Batch, before: Mask, own: Mask, after: Mask) -> Mask:
    inside = ~batch.opens_sentence
    return np.asarray(shifted(before, -1) & own & inside & shifted(after & inside, 1))


def _attributive_verbs(batch: Batch, member: Mask) -> Mask:
    """*the running rein*, *in activated cells*; but after a preposition, *-ing* takes an object."""
    opener = batch.where((has_class("DET", "ADJ") & ~has_role("relative")) | has_role("possessive"))
    participles = batch.where(has_class("VERB") & has_role("participle"))
    others = batch.where(has_class("VERB") & has_role("gerund", ""))
    return _between(batch, opener, participles | others, member) | _between(
        batch, batch.where(has_class("ADP")), participles, member
    )


def term_runs(batch: Batch, grammar: NounPhrases) -> Runs:
    """As `plain_runs`, with participles and *of*.

    Where compounds are written apart, *T-cell*, *T - cell* and *T cell* are alike.
    """
    member = _members(batch, grammar)
    if grammar.verbs_modify_nouns:
        member |= _attributive_verbs(batch, member)
    member |= _between(batch, batch.where(NOMINAL), batch.where(_attaches(grammar)), member)
    if not grammar.open_compounds:
        return _runs(batch, grammar, member)
    wordlike = batch.where(FORM.str.contains(r"[\p{L}\p{N}]"))
    hyphens = batch.where((FORM == "-") & has_role("hyphen")) & ~batch.opens_sentence
    if batch.glued is not None:
        hyphens |= batch.where(FORM == "-") & batch.glued & shifted(batch.glued, -1) & ~batch.opens_sentence
    bridged = wordlike & shifted(hyphens, 1) & shifted(wordlike & ~batch.opens_sentence, 2)
    runs = _split_at_hyphens(batch, _runs(batch, grammar, member | bridged | shifted(bridged, -2), bridged))
    # No term starts or ends inside a hyphenated word.
    inside = runs.joints == HYPHEN
    return replace(runs, can_start=runs.can_start & ~shifted(inside, -1), can_end=runs.can_end & ~inside)


def _split_at_hyphens(batch: Batch, runs: Runs) -> Runs:
    parts = (
        batch.types.select(FORM, LEMMA)
        .with_row_index("type")
        .filter(FORM.str.contains(_HYPHENATED))
        .select("type", form=FORM.str.split("-"), lemma=LEMMA.str.extract(r"([^-]+)$").fill_null(LEMMA))
        .explode("form")
    )
    counts = np.bincount(parts["type"].to_numpy(), minlength=len(batch.types))
    types = batch.tokens.take(runs.positions)
    own = counts.take(types)
    rows, part = ranges((np.cumsum(counts) - counts).take(types), np.maximum(own, 1))
    split = np.flatnonzero(own.take(rows))

    def words(whole: WordIds, word: pl.Expr) -> WordIds:
        result = whole.take(rows)
        result[split] = batch.lexicon.ids(parts.select(word).to_series()).take(part.take(split))
        return result

    keys, lemmas = words(runs.inner_keys, FORM_KEY), words(runs.lemma_keys, LEMMA_KEY)
    joints = np.where(rows == shifted(rows, 1, -1), np.uint32(HYPHEN), runs.joints.take(rows))
    places = runs.positions.take(rows), runs.numbers.take(rows)
    edges = runs.can_start.take(rows), runs.can_end.take(rows)
    return Runs(
        *places, *edges, words(runs.spelled, FORM), joints, keys, keys, lemmas, lemmas, runs.links.take(rows)
    )
