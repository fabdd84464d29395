"""Every occurrence of a word or phrase, in all its forms and whatever its word classes."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

import numpy as np
import polars as pl

from collex.arrays import Ints
from collex.corpus import Corpus
from collex.corpus.batch import FORM_KEY, LEMMA_KEY, Batch
from collex.patterns.stretches import sequence_starts
from collex.running import Runner
from collex.search.hits import Search, anchor_of, excerpt

_SURFACE_KEY = pl.col("surface").str.to_lowercase()


def _starts(batch: Batch, words: tuple[str, ...], lemmas: tuple[str, ...]) -> Ints:
    slots = (
        FORM_KEY.eq(pl.lit(word)) | _SURFACE_KEY.eq(pl.lit(word)) | LEMMA_KEY.is_in([word, lemma])
        for word, lemma in zip(words, lemmas, strict=True)
    )
    return sequence_starts(batch, *map(batch.where, slots))


def _lemma_counts(batch: Batch, words: tuple[str, ...]) -> Counter[tuple[int, str]]:
    """For each place in the phrase, the lemmas of the tokens that stand there. A fused token has none."""
    starts, counts = _starts(batch, words, words), Counter[tuple[int, str]]()
    for slot in range(len(words)):
        tokens = batch.types[batch.tokens.take(starts + slot)]
        plain = tokens.filter(pl.col("surface").is_null(), pl.col("role") != "fused")
        counts.update({(slot, lemma): n for lemma, n in plain.group_by(LEMMA_KEY).len().iter_rows()})
    return counts


@dataclass(frozen=True)
class Phrase:
    """Adjacent tokens with these forms or lemmas, and the occurrences of a candidate that is spelled so.

    The candidate brings those that are not adjacent, as in *stellt sie zur Verfügung*.
    """

    words: tuple[str, ...]
    lemmas: tuple[str, ...]
    candidate: Search | None = None

    @property
    def with_parse(self) -> bool:
        """Whether the search needs the parse."""
        return self.candidate is not None and self.candidate.with_parse

    @property
    def anchors(self) -> set[str]:
        """Words of which each hit has one."""
        return {self.words[-1], self.lemmas[-1], *((self.candidate and self.candidate.anchors) or ())}

    def hits(self, batch: Batch) -> pl.DataFrame:
        """A row for each occurrence: the phrase as `candidate`, and its first and last token."""
        first = _starts(batch, self.words, self.lemmas)
        hits = pl.DataFrame({"first": first, "last": first + len(self.words) - 1}).cast(pl.Int64)
        if self.candidate:
            counted = self.candidate.hits(batch).select("first", "last").cast(pl.Int64)
            # Adjacent words inside one of the candidate's occurrences are that occurrence.
            reach = np.append(-1, counted["last"].cum_max().to_numpy())
            covered = reach.take(np.searchsorted(counted["first"].to_numpy(), first, side="right"))
            hits = pl.concat([counted, hits.filter(covered < hits["last"].to_numpy())])
        return hits.sort("first", "last").with_columns(candidate=pl.lit(" ".join(self.words)))


def phrase_in(corpus: Corpus, text: str, candidate: Search | None, runner: Runner) -> Phrase:
    """The phrase for a text in lower case. A word that is no lemma stands for its commonest one."""
    words = tuple(text.split())
    near = excerpt(corpus, [anchor_of(text)], runner, with_parse=False)
    counts = sum(
        (each for each, _ in near.scan(runner, "Searching", _lemma_counts, words)), Counter[tuple[int, str]]()
    )

    def lemma_at(slot: int, word: str) -> str:
        own = {lemma: count for (place, lemma), count in counts.items() if place == slot}
        # A tagger leaves a few occurrences of many a form unlemmatised.
        if 10 * own.get(word, 0) >= sum(own.values()):
            return word
        return min(own, key=lambda lemma: (-own[lemma], lemma))

    return Phrase(words, tuple(map(lemma_at, range(len(words)), words)), candidate)
