"""Where a search's hits lie in a corpus, and the text around them: from an index at once, or by one scan."""

from __future__ import annotations

import pickle
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

import numpy as np
import polars as pl

from collex.core.arrays import Ints, Mask, changes, ranges
from collex.corpus import Corpus
from collex.corpus.batch import Batch, concatenated
from collex.corpus.index.lookup import Lookup
from collex.corpus.index.lookup.reading import SentenceBlock
from collex.corpus.parsing import SentenceTest
from collex.running import Runner
from collex.running.scratch import Scratch
from collex.search.phrases import Phrase
from collex.search.sieves import Sieve

_TOKENS_AT_ONCE = 2**19
_USUAL_SENTENCE = 30


class Wanted(Protocol):
    """What a concordance can be of: candidates, a phrase or a query in CQL."""

    @property
    def with_parse(self) -> bool:
        """Whether `hits` needs the parse."""

    @property
    def sieve(self) -> Sieve:
        """Keeps at least the sentences with a hit."""

    def hits(self, batch: Batch) -> pl.DataFrame:
        """In the order of the text, the `candidate` and the `first` and `last` token of each occurrence."""


def sentences_to_parse(wanted: Wanted) -> SentenceTest:
    """Marks at least the sentences whose parse a search reads. Words side by side need none."""
    return (wanted.apart if isinstance(wanted, Phrase) and wanted.apart else wanted).sieve.mask


def _at_corpus_positions(hits: pl.DataFrame, batch: Batch, starts: Ints) -> pl.DataFrame:
    """The hits of a batch, with positions in a text where its sentences start at `starts`."""
    shift = (starts - batch.sentence_starts).take(batch.sentences_at(hits["first"].to_numpy()))
    return hits.with_columns(pl.exclude("candidate") + pl.Series(shift, dtype=pl.Int64))


def hits_in(batch: Batch, wanted: Wanted) -> pl.DataFrame:
    """As `wanted.hits`, but quicker where they are few."""
    kept = wanted.sieve.mask(batch)
    part = batch.with_sentences(kept).without_unused_types()
    return _at_corpus_positions(wanted.hits(part), part, batch.sentence_starts[kept]).select(
        "candidate", "first", "last"
    )


def _hits_in_block(block: SentenceBlock, wanted: Wanted) -> pl.DataFrame:
    batch = block.read(wanted.with_parse)
    return _at_corpus_positions(wanted.hits(batch), batch, block.lookup.bounds(block.sentences)[0])


def looked_up(
    lookup: Lookup, wanted: Wanted, runner: Runner, most: int | None = None
) -> tuple[pl.DataFrame, int] | None:
    """The hits in an index, or at least the first `most`, and how many there are.

    None if that takes a scan.
    """
    if isinstance(wanted, Phrase):
        if wanted.apart is None:
            return wanted.hits_in_index(lookup, None, most)
        apart = looked_up(lookup, wanted.apart, runner)
        return apart and wanted.hits_in_index(lookup, apart[0], most)
    if (sentences := wanted.sieve.sentences_in(lookup)) is None:
        return None
    hits = pl.concat(
        runner.map(_hits_in_block, ((block, wanted) for block in lookup.blocks(sentences, runner)))
    )
    return hits, len(hits)


@dataclass(frozen=True)
class Passages:
    """Sentences in the order of the corpus.

    Attributes:
        batch: Their tokens.
        sentences: For each, the position of its `start` in the corpus, and its document's `number` and `id`.
    """

    batch: Batch
    sentences: pl.DataFrame

    def within_batch(self, positions: Ints) -> Ints:
        """Where these tokens of the corpus stand in the batch."""
        starts = self.sentences["start"].to_numpy()
        own = np.searchsorted(starts, positions, side="right") - 1
        return np.asarray(positions + (self.batch.sentence_starts - starts).take(own))

    def document_bounds(self, at: Ints) -> tuple[Ints, Ints]:
        """Where in the batch the sentences of each of these tokens' documents start and stop."""
        starts = self.batch.sentence_starts[changes(self.sentences["number"].to_numpy())]
        own = np.searchsorted(starts, at, side="right")
        return starts.take(own - 1), np.append(starts, len(self.batch)).take(own)

    def around(self, first: Ints, last: Ints) -> Passages:
        """Only the sentences that reach into one of these stretches, which are in order."""
        starts = self.sentences["start"].to_numpy()
        reach = np.append(-1, np.maximum.accumulate(last))
        kept: Mask = reach.take(np.searchsorted(first, starts + self.batch.sentence_sizes)) >= starts
        return Passages(self.batch.with_sentences(kept).without_unused_types(), self.sentences.filter(kept))


class Found(Protocol):
    """The hits of a search, with positions that count through the corpus, and how many there are in all."""

    hits: pl.DataFrame
    total: int

    def passages(self, hits: pl.DataFrame) -> Iterator[tuple[pl.DataFrame, Passages]]:
        """Some of its hits, which must be in order, piece by piece with the sentences that they need."""


@dataclass
class _InIndex:
    hits: pl.DataFrame
    total: int
    lookup: Lookup
    reach: int

    def passages(self, hits: pl.DataFrame) -> Iterator[tuple[pl.DataFrame, Passages]]:
        lookup, documents = self.lookup, self.lookup.documents
        for some in hits.iter_slices(max(_TOKENS_AT_ONCE // (_USUAL_SENTENCE + 2 * self.reach), 1)):
            first, last = some["first"].to_numpy(), some["last"].to_numpy()
            start, stop = documents.bounds(documents.at(first))
            low = lookup.sentences_at(np.maximum(first - self.reach, start))
            high = lookup.sentences_at(np.minimum(last + self.reach, stop - 1))
            numbers = np.unique(ranges(low, high - low + 1)[1])
            batch, starts = lookup.batch(numbers), lookup.bounds(numbers)[0]
            own = batch.documents_at(batch.sentence_starts)
            ids = pl.Series(batch.document_names).gather(own - 1)
            yield some, Passages(batch, pl.DataFrame({"start": starts, "number": own, "id": ids}))


def _scanned_block(
    batch: Batch, wanted: Wanted, reach: int, scratch: Scratch
) -> tuple[pl.DataFrame, int, Path]:
    """Its hits, its size, and a file with the sentences that they or those of its neighbours may need."""
    hits = hits_in(batch, wanted)
    sentences = pl.DataFrame(
        {"start": batch.sentence_starts, "number": batch.documents_at(batch.sentence_starts)}
    )
    text = Batch(batch.types, batch.tokens, batch.sentence_starts, batch.document_starts[:0], [], batch.glued)
    first, last = (np.r_[-1, hits[end].to_numpy(), len(batch)] for end in ("first", "last"))
    return hits, len(batch), scratch.pickled(Passages(text, sentences).around(first - reach, last + reach))


class _Scanned:
    def __init__(self, corpus: Corpus, wanted: Wanted, reach: int, runner: Runner) -> None:
        self._reach, self._blocks = reach, []
        frames, start = [], 0
        for (hits, size, file), place in corpus.scan(
            runner,
            "Searching",
            _scanned_block,
            wanted,
            reach,
            runner.scratch,
            with_parse=wanted.with_parse,
            parse_only=sentences_to_parse(wanted),
        ):
            frames.append(hits.with_columns(pl.col("first", "last") + start))
            self._blocks.append(
                (file, start, start + size, place.first_document, pl.Series(place.document_names))
            )
            start += size
        self.hits = pl.concat(frames)
        self.total = len(self.hits)

    def passages(self, hits: pl.DataFrame) -> Iterator[tuple[pl.DataFrame, Passages]]:
        earlier: list[Passages] = []
        for file, start, stop, first_document, ids in self._blocks:
            own: Passages = pickle.loads(file.read_bytes())
            sentences = own.sentences.select(
                pl.col("start") + start,
                pl.col("number") + first_document,
                id=ids.gather(own.sentences["number"]),
            )
            parts = [*earlier, replace(own, sentences=sentences)]
            held = Passages(
                concatenated([each.batch for each in parts]), pl.concat(each.sentences for each in parts)
            )
            # A hit whose context goes on in the next block waits for it.
            is_whole = (hits["last"] + self._reach < stop) | (stop == self._blocks[-1][2])
            if is_whole.any():
                yield hits.filter(is_whole), held
            if (hits := hits.filter(~is_whole)).is_empty():
                return
            earlier = [held.around(hits["first"].head(1).to_numpy() - self._reach, np.array([stop]))]


def found_in(
    corpus: Corpus, wanted: Wanted, runner: Runner, reach: int = 0, most: int | None = None
) -> Found:
    """Search a corpus. The result lasts as long as the runner.

    Args:
        corpus: Where to search.
        wanted: What for.
        runner: Runs the tasks.
        reach: The passages have at least so many tokens on either side of a hit, and always its sentence.
        most: The hits may stop after so many.
    """
    if (lookup := corpus.lookup(runner)) and (found := looked_up(lookup, wanted, runner, most)):
        return _InIndex(*found, lookup, reach)
    return _Scanned(corpus, wanted, reach, runner)
