"""Which sentences show a collocation best, after GDEX (Kilgarriff et al. 2008), and their marked text.

The rule looks at one sentence alone, so it chooses the same however a corpus is cut into batches.
"""

from __future__ import annotations

from functools import cache, partial

import numpy as np
import polars as pl

from collex.core.arrays import Ints
from collex.core.keys import tie_hash
from collex.corpus.batch import FORM, FORM_KEY, LEMMA_KEY, Batch, has_class
from collex.counting.places import Preference
from collex.counting.streams import Places
from collex.languages import Language
from collex.languages.frequencies import zipf_frequencies
from collex.patterns.occurrences import Occurrences
from collex.search.concordance import running_text
from collex.search.examples import LONGEST_EXAMPLE, penalties

MOST_EXAMPLES = 5
_WIDEST = 64  # tokens from the first that counts to the last: each has a bit
_NEAR = 4
_POINTS_BACK, _OPENING_PRONOUN, _OPEN_QUOTE = 14, 7, 8
_PER_DEMONSTRATIVE, _PER_NAME, _PER_RARE_WORD, _PER_PRONOUN, _PER_TOKEN_APART = 4, 3, 2, 1, 2


def sentence_hashes(batch: Batch) -> Ints:
    """For each sentence a number that its words decide."""

    def hashes() -> Ints:
        of_types = tie_hash(batch.types["form_key"]).astype(np.uint32)
        return np.add.reduceat(of_types.take(batch.tokens), batch.sentence_starts, dtype=np.uint32)

    return batch.once("sentence hashes", hashes)


@cache
def _common_words(language: Language) -> pl.Series:
    return pl.Series(list(zipf_frequencies(language)), dtype=pl.String)


def _sentence_penalties(batch: Batch, language: Language) -> Ints:
    starts = batch.sentence_starts

    def total(of_types: Ints) -> Ints:
        return np.add.reduceat(of_types.astype(np.uint8).take(batch.tokens), starts, dtype=np.int64)

    def flags(condition: pl.Expr) -> Ints:
        return batch.of_types(condition.fill_null(False)).astype(np.uint8)

    is_word = FORM.str.contains(r"^\p{L}")
    folded = pl.Series([form.casefold() for form in batch.types["form_key"].to_list()], dtype=pl.String)
    is_rare = is_word & pl.lit(~folded.is_in(_common_words(language).implode()))
    references = language.definitions.back_references
    refers_back = FORM_KEY.is_in(references) | LEMMA_KEY.is_in(references)
    of_words = _PER_NAME * flags(has_class("PROPN")) + _PER_PRONOUN * flags(has_class("PRON"))
    of_words += _PER_DEMONSTRATIVE * flags(refers_back & has_class("DET"))
    of_words += _PER_RARE_WORD * flags(is_rare & bool(len(_common_words(language))))

    opens_later = ~flags(is_word).astype(bool).take(batch.tokens.take(starts)) & (batch.sentence_sizes > 1)
    openers = batch.tokens.take(starts + opens_later)  # a quotation mark may come first
    points_back = refers_back | has_class("CCONJ")
    points_back |= FORM_KEY.is_in(language.clauses.pointing_adverbs if language.clauses else ())
    of_openers = np.maximum(_POINTS_BACK * flags(points_back), _OPENING_PRONOUN * flags(has_class("PRON")))
    quotes = total(flags(FORM.str.contains('^["“”„«»()]$')))
    whole = penalties(batch, starts, starts + batch.sentence_sizes)
    return np.asarray(whole + total(of_words) + of_openers.take(openers) + _OPEN_QUOTE * (quotes % 2))


def _rated(language: Language, batch: Batch, found: Occurrences, rows: Ints) -> Places:
    tokens = [each.take(rows) for each in found.tokens or (found.first, found.last)]
    tokens = [np.where(each >= 0, each, found.first.take(rows)) for each in tokens]
    first: Ints = np.minimum.reduce(tokens)
    last: Ints = np.maximum.reduce(tokens)
    one, apart, sentences = np.uint64(1), last - first, batch.sentences.take(first)
    if found.tokens:
        marks = np.bitwise_or.reduce([one << (each - first).astype(np.uint64) for each in tokens])
    else:
        marks = (np.uint64(2) << apart.astype(np.uint64)) - one
    of_sentences = batch.once("example penalties", partial(_sentence_penalties, batch, language))
    places = Places(
        [key.take(rows) for key in found.keys],
        penalty=of_sentences.take(sentences) + _PER_TOKEN_APART * np.maximum(apart - _NEAR, 0),
        text_hash=sentence_hashes(batch).take(sentences),
        sentence=sentences,
        start=first - batch.sentence_starts.take(sentences),
        marks=marks.astype(np.uint32),
        later_marks=(marks >> np.uint64(32)).astype(np.uint32),
    )
    can_serve = (apart < _WIDEST) & (batch.sentence_sizes.take(sentences) <= LONGEST_EXAMPLE)
    return places.at(np.flatnonzero(can_serve))


def good_examples(language: Language) -> Preference:
    """The rule by which counting keeps the places of examples."""
    return Preference(partial(_rated, language), MOST_EXAMPLES)


def marked_texts(batch: Batch, sentences: Ints, places: pl.DataFrame) -> pl.DataFrame:
    """For places in these sentences of a batch: `text`, and as `marks` each counted token's characters."""
    starts = batch.sentence_starts.take(sentences)
    bits = places["marks"].to_numpy()[:, None] >> np.arange(_WIDEST, dtype=np.uint64) & np.uint64(1)
    owners, offsets = np.nonzero(bits)
    tokens = (starts + places["start"].to_numpy()).take(owners) + offsets
    stop, size = (
        running_text(batch, begin, tokens + 1).str.len_chars().cast(pl.Int64)
        for begin in (starts.take(owners), tokens)
    )
    spans = pl.DataFrame({"owner": owners, "start": stop - size, "stop": stop})
    # The second word of a fused token has no characters of its own.
    marks = pl.struct("start", "stop").filter(pl.col("start") < pl.col("stop"))
    return (
        spans.group_by("owner", maintain_order=True)
        .agg(marks=marks)
        .select(
            text=running_text(batch, starts, starts + batch.sentence_sizes.take(sentences)), marks="marks"
        )
    )
