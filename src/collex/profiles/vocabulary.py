"""The words of a corpus as relations count them, each with its classes and forms."""

from __future__ import annotations

import numpy as np
import polars as pl

from collex.core.arrays import Ints
from collex.corpus import Corpus
from collex.corpus.batch import FORM_KEY, LEMMA, LEMMA_KEY, Batch, has_class, has_role
from collex.patterns import Query
from collex.patterns.relations.compounds import with_whole_words
from collex.patterns.relations.modifiers import ADJECTIVE
from collex.patterns.relations.syntax import Syntax
from collex.patterns.relations.wording import adjective_key
from collex.running import Runner

# `form` and `word` are keys. `is_adverbial` marks an adjective in the form that also serves as an adverb.
_ENTRY = ("form", "word", "pos", "lemma", "is_adverbial")


def _entries_of_types(
    types: pl.DataFrame, word: pl.Expr, pos: pl.Expr, f: Ints | int = 1, form: pl.Expr = FORM_KEY
) -> pl.DataFrame:
    is_adverbial = has_role("predicative").fill_null(False)
    columns = {"form": form, "word": word, "pos": pos, "lemma": LEMMA, "is_adverbial": is_adverbial}
    return (
        types.with_columns(**columns, f=pl.lit(f).cast(pl.Int64)).select(*_ENTRY, "f").filter(pl.col("f") > 0)
    )


def _merge_entries(frames: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(frames).group_by(_ENTRY).agg(pl.sum("f"))


def _words_in(batch: Batch, relation: Query | None) -> pl.DataFrame:
    def frequencies(tokens: Ints) -> Ints:
        return np.bincount(tokens, minlength=len(batch.types))

    if relation is None:  # the corpus has no tags
        return _entries_of_types(batch.types, LEMMA_KEY, pl.lit(""), frequencies(batch.tokens))

    # For these three kinds of token, the sentence decides the word or its class.
    batch = with_whole_words(batch, relation)
    syntax = Syntax.of(batch, relation)
    phrasal, particles = syntax.particles
    auxiliaries = np.flatnonzero(syntax.is_full_verb & syntax.is_auxiliary)
    participles = auxiliaries[:0]
    if syntax.parse:
        is_attribute = batch.where(has_class("VERB")) & syntax.depends_as("amod")
        participles = np.flatnonzero(is_attribute & (syntax.particle_of < 0))
    special = [batch.tokens.take(at) for at in (phrasal, auxiliaries, participles)]
    with_particle = FORM_KEY + " " + pl.lit(batch.types["form_key"].gather(batch.tokens.take(particles)))
    whole_verbs = syntax.verb_keys(phrasal)
    verb, adjective = pl.lit("VERB"), pl.lit("ADJ")
    frames = [
        _entries_of_types(
            batch.types[special[0]], pl.lit(batch.lexicon.words().gather(whole_verbs)), verb, 1, with_particle
        ),
        _entries_of_types(batch.types[special[1]], LEMMA_KEY, verb),
        _entries_of_types(batch.types[special[2]], adjective_key(relation), adjective),
        _entries_of_types(
            batch.types,
            pl.when(ADJECTIVE).then(adjective_key(relation)).otherwise(LEMMA_KEY),
            pl.when(ADJECTIVE).then(adjective).otherwise(pl.col("upos").fill_null("")),
            frequencies(batch.tokens) - frequencies(np.concatenate(special)),
        ),
    ]
    return pl.concat(frames).filter(pl.col("form") != "")


def vocabulary_of(corpus: Corpus, relations: list[Query], runner: Runner) -> pl.DataFrame:
    """A row for each `form` of each `word` in each class (`pos`), with its `lemma` as written and its `f`."""
    relation = next((query for query in relations if query.pattern.follows_parse), None)
    with_parse = bool(relation and relation.with_parse)
    frames: list[pl.DataFrame] = []
    for words, _ in corpus.scan(runner, "Listing words", _words_in, relation, with_parse=with_parse):
        frames.append(words)
        if sum(map(len, frames)) > 3 * len(frames[0]):
            frames = [_merge_entries(frames)]
    return _merge_entries(frames)
