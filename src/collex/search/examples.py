"""Which sentences show a candidate best, after GDEX (Kilgarriff et al. 2008). All examples are chosen here.

A rank depends on the sentence and the occurrence alone, so the choice is the same however a corpus is cut
into batches. docs/profiles.md lists the penalties.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from collex.core.arrays import Ints, mask_at
from collex.core.keys import LIST_SEPARATOR, tie_hash
from collex.corpus import Corpus
from collex.corpus.batch import FORM, FORM_KEY, LEMMA_KEY, Batch, has_class
from collex.corpus.running_text import running_text, sentence_bounds
from collex.documents.characters import OMITTED
from collex.languages import Language
from collex.languages.frequencies import zipf_frequencies
from collex.running import Runner
from collex.search.concordance import first_of_each
from collex.search.hits import Search, excerpt

# In tokens.
_SHORTEST_GOOD, _LONGEST_GOOD = 8, 25
LONGEST_EXAMPLE = 200  # a longer one would fill a page
WIDEST_OCCURRENCE = 64  # a profile has a bit for each token, to mark it
_FREE_DISTANCE = 4  # from an occurrence's first token to its last

# Penalties.
_FRAGMENT, _POINTS_BACK, _OPEN_QUOTE, _OPENING_PRONOUN = 15, 14, 8, 7
_PER_DEMONSTRATIVE, _PER_NAME, _PER_RARE_WORD, _PER_SYMBOL, _PER_PRONOUN = 4, 3, 2, 2, 1
_PER_MISSING_TOKEN, _PER_TOKEN_APART = 3, 2

HASH_BITS = np.uint64(32)  # the low bits of a rank, below the penalty
UNFIT = np.iinfo(np.uint64).max  # the rank of an occurrence that can be no example


def sentence_hashes(batch: Batch) -> Ints:
    """A 32-bit hash of each sentence's words in lower case. It breaks ties, and tells repeated sentences."""

    def hashes() -> Ints:
        of_types = tie_hash(batch.types["form_key"]).astype(np.uint32)
        return np.add.reduceat(of_types.take(batch.tokens), batch.sentence_starts, dtype=np.uint32)

    return batch.once("sentence hashes", hashes)


@cache
def _common_words(language: Language) -> pl.Series:
    return pl.Series(list(zipf_frequencies(language)), dtype=pl.String)


def _is_rare(batch: Batch, language: Language) -> pl.Expr:
    """Whether a type is missing from the language's list of common words. False if there is no list."""
    if (common := _common_words(language)).is_empty():
        return pl.lit(False)
    forms = batch.types["form_key"].clone()
    # The list is case-folded, which Polars cannot do. Only outside ASCII is that more than lower case.
    others = forms.str.contains(r"[^\x00-\x7f]").arg_true()
    forms.scatter(others, pl.Series([form.casefold() for form in forms.gather(others)], dtype=pl.String))
    return pl.lit(~forms.is_in(common.implode()))


def _type_features(batch: Batch, language: Language) -> dict[str, NDArray[np.uint8]]:
    """For each type its penalty `anywhere` and `as_opener` of a sentence, and some flags."""

    def flag(condition: pl.Expr) -> pl.Expr:
        return condition.fill_null(False).cast(pl.UInt8)

    is_word, is_pronoun = FORM.str.contains(r"^\p{L}"), flag(has_class("PRON"))
    references = language.definitions.back_references
    refers_back = FORM_KEY.is_in(references) | LEMMA_KEY.is_in(references)
    points_back = refers_back | has_class("CCONJ")
    points_back |= FORM_KEY.is_in(language.clauses.pointing_adverbs if language.clauses else ())
    features = batch.types.select(
        anywhere=_FRAGMENT * flag(FORM.eq(OMITTED[0]))
        + _PER_DEMONSTRATIVE * flag(refers_back & has_class("DET"))
        + _PER_NAME * flag(has_class("PROPN"))
        + _PER_RARE_WORD * flag(is_word & _is_rare(batch, language))
        + _PER_SYMBOL * flag(FORM.str.contains(r"[^\p{L}\p{M},.'’-]"))
        + _PER_PRONOUN * is_pronoun,
        as_opener=pl.max_horizontal(_POINTS_BACK * flag(points_back), _OPENING_PRONOUN * is_pronoun),
        is_word=flag(is_word),
        is_verb=flag(has_class("VERB", "AUX")),
        is_quote=flag(FORM.str.contains('^["“”„«»()]$')),
        has_capital=flag(FORM.str.contains(r"^\p{Lu}")),
        is_full_stop=flag(FORM.is_in(list(".!?"))),
    )
    return {column.name: column.to_numpy() for column in features}


def _sentence_penalties(batch: Batch, language: Language) -> Ints:
    """The sum of each sentence's penalties."""
    starts, sizes, features = batch.sentence_starts, batch.sentence_sizes, _type_features(batch, language)

    def total(name: str) -> Ints:
        return np.add.reduceat(features[name].take(batch.tokens), starts, dtype=np.int64)

    def at(positions: Ints, name: str) -> Ints:
        return features[name].take(batch.tokens.take(positions)).astype(np.int64)

    openers = starts + ((at(starts, "is_word") == 0) & (sizes > 1))  # a quotation mark may come first
    return np.asarray(
        _PER_MISSING_TOKEN * np.maximum(_SHORTEST_GOOD - sizes, 0)
        + np.maximum(sizes - _LONGEST_GOOD, 0)
        + _FRAGMENT * (2 - at(starts, "has_capital") - at(starts + sizes - 1, "is_full_stop"))
        + _FRAGMENT * (total("is_verb") == 0)
        + _OPEN_QUOTE * (total("is_quote") % 2)
        + at(openers, "as_opener")
        + total("anywhere")
    )


def example_ranks(batch: Batch, language: Language, first: Ints, last: Ints) -> NDArray[np.uint64]:
    """For occurrences with these first and last tokens, a number that is lowest for the best example.

    It is the penalty followed by the sentence's hash, or `UNFIT`. Ties go by the order of the corpus.
    """
    if not len(first):
        return np.empty(0, dtype=np.uint64)
    sentences, distance = batch.sentences.take(first), last - first
    of_sentences = batch.once("example penalties", partial(_sentence_penalties, batch, language))
    penalties = of_sentences.take(sentences) + _PER_TOKEN_APART * np.maximum(distance - _FREE_DISTANCE, 0)
    ranks = penalties.astype(np.uint64) << HASH_BITS | sentence_hashes(batch).take(sentences)
    ranks[(distance >= WIDEST_OCCURRENCE) | (batch.sentence_sizes.take(sentences) > LONGEST_EXAMPLE)] = UNFIT
    return np.asarray(ranks)


def ranked_hits(batch: Batch, search: Search) -> pl.DataFrame:
    """The hits that can be examples: `candidate`, `first`, `last`, `rank`, and the `document`'s number."""
    hits = search.hits(batch)
    # The tokens that count may reach further than the match, as a verb's particle does.
    first, last = hits["tokens"].list.min().to_numpy(), hits["tokens"].list.max().to_numpy()
    # Only the sentences with a hit need a score, and most have none.
    sentences = batch.sentences_at(first)
    has_hit = mask_at(sentences, len(batch.sentence_starts))
    left_out = np.cumsum(np.where(has_hit, 0, batch.sentence_sizes)).take(sentences)
    scored = replace(batch, parse=None).with_sentences(has_hit).without_unused_types()
    ranks = example_ranks(scored, search.query.language, first - left_out, last - left_out)
    hits = hits.select(
        "candidate", "first", "last", rank=ranks, document=batch.documents_at(hits["first"].to_numpy())
    )
    return hits.filter(ranks != UNFIT)


def best_examples(hits: pl.DataFrame, most: int) -> pl.DataFrame:
    """Each candidate's `most` best of these hits, the best first, and no sentence twice."""
    sentence = pl.struct("candidate", pl.col("rank") % 2 ** int(HASH_BITS))
    best_first = hits.sort("rank", maintain_order=True)
    return best_first.filter(sentence.is_first_distinct()).filter(first_of_each(most))


def with_sentences(hits: pl.DataFrame, batch: Batch) -> pl.DataFrame:
    """The hits with their sentence as `text`."""
    return hits.with_columns(text=running_text(batch, *sentence_bounds(batch, hits["first"].to_numpy())))


def with_document_names(hits: pl.DataFrame, names: list[str]) -> pl.DataFrame:
    """The hits of one batch, with each `document`'s name in place of its number."""
    return hits.with_columns(document=pl.Series(names, dtype=pl.String).gather(hits["document"]))


def _examples_in_batch(batch: Batch, searches: Sequence[Search], most: int) -> list[pl.DataFrame]:
    return [with_sentences(best_examples(ranked_hits(batch, search), most), batch) for search in searches]


def examples(
    corpus: Corpus, searches: Sequence[Search], runner: Runner, most: int, with_document: bool = False
) -> list[pl.DataFrame]:
    """For each search: `candidate`, its best `examples` in one cell, and perhaps the first's `document`."""
    kept: list[list[pl.DataFrame]] = [[] for _ in searches]
    with_parse = any(search.query.with_parse for search in searches)
    near = excerpt(corpus, searches[0].sieve if len(searches) == 1 else None, runner, with_parse)
    scan = near.scan(runner, "Choosing examples", _examples_in_batch, searches, most, with_parse=with_parse)
    for found, place in scan:
        for frames, new, search in zip(kept, found, searches, strict=True):
            frames.append(with_document_names(new, place.document_names))
            if sum(map(len, frames)) > 2 * most * len(search.candidates):
                frames[:] = [best_examples(pl.concat(frames), most)]
    columns = [pl.col("text").str.join(LIST_SEPARATOR).alias("examples")]
    columns += [pl.col("document").first()] if with_document else []
    return [best_examples(pl.concat(frames), most).group_by("candidate").agg(columns) for frames in kept]
