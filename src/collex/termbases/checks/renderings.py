"""What a translation has in the place of the approved term: the phrase that goes best with such units."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import polars as pl

from collex.core.arrays import next_mark
from collex.core.keys import mix
from collex.corpus import Corpus
from collex.corpus.batch import FORM, LEMMA_KEY, Batch
from collex.corpus.running_text import running_text
from collex.corpus.totals import BatchPosition
from collex.corpus.word_types import is_function_word
from collex.languages import Language
from collex.patterns.stretches import sequence_starts
from collex.running import Runner

_MOST_WORDS, _MOST_CHARACTERS = 3, 6
_UNITS_SAMPLED = 100  # for each term
_RENDERINGS_KEPT = 10
_LEAST_DICE = 0.25
# Two paragraphs share many words by chance, so there a rendering must occur nowhere else.
_LEAST_UNITS, _DICE_OF_TWO = 3, 1


def _whole(batch: Batch) -> Batch:
    return batch


def _excerpts(side: Corpus, units: pl.Series, runner: Runner) -> Iterator[tuple[Batch, BatchPosition]]:
    """The batches with only these units. A task does not know its units' numbers, so they are chosen here."""
    wanted = units.unique().sort().to_numpy()
    for batch, place in side.scan(runner, "Checking", _whole):
        numbers = place.first_document + np.arange(len(batch.document_sizes))
        yield batch.with_documents(next_mark(wanted, numbers, -1) == numbers), place


def _texts(batch: Batch, place: BatchPosition) -> pl.DataFrame:
    own = np.flatnonzero(batch.document_sizes)
    stops = np.cumsum(batch.document_sizes).take(own)
    texts = running_text(batch, stops - batch.document_sizes.take(own), stops)
    places = pl.Series(place.document_names).gather(own)
    return pl.DataFrame({"document": own + place.first_document, "place": places, "text": texts})


def unit_texts(side: Corpus, units: pl.Series, runner: Runner) -> pl.DataFrame:
    """For the units with these numbers: `document`, its id as `place`, and its `text` on this side."""
    texts = pl.concat(_texts(*excerpt) for excerpt in _excerpts(side, units, runner))
    return texts.group_by("document").agg(pl.col("place").first(), pl.col("text").str.join(" "))


def _phrases(batch: Batch, language: Language) -> pl.DataFrame:
    """Each `document` with each `phrase` in it, as a hash of its lemmas, and its `start` and `length`."""
    is_word = batch.where(FORM.str.contains(r"\p{L}"))
    is_edge = is_word & ~batch.where(is_function_word(language))
    lemmas, frames = batch.of_types(LEMMA_KEY.hash()).take(batch.tokens), []
    for length in range(1, (_MOST_WORDS if language.writing.spaces else _MOST_CHARACTERS) + 1):
        starts = sequence_starts(batch, *[is_word] * length)
        starts = starts[is_edge.take(starts) & is_edge.take(starts + length - 1)]
        hashes = np.zeros(len(starts), np.uint64)
        for offset in range(length):
            hashes = mix(hashes ^ lemmas.take(starts + offset))
        columns = {"document": batch.documents_at(starts), "phrase": hashes, "start": starts}
        frames.append(pl.DataFrame(columns).with_columns(length=length))
    return pl.concat(frames).unique(["document", "phrase"], keep="first").cast({"document": pl.Int64})


def _unit_counts(batch: Batch, language: Language, wanted: pl.DataFrame) -> pl.DataFrame:
    return _phrases(batch, language).join(wanted, on="phrase", how="semi").group_by("phrase").len("units")


def _phrases_in(side: Corpus, pairs: pl.DataFrame, runner: Runner) -> Iterator[tuple[Batch, pl.DataFrame]]:
    """For each batch, each `term` with the phrases of the units that `pairs` names for it."""
    for batch, place in _excerpts(side, pairs["document"], runner):
        phrases = _phrases(batch, side.language).with_columns(pl.col("document") + place.first_document)
        yield batch, phrases.join(pairs, on="document")


def _likely_phrases(side: Corpus, pairs: pl.DataFrame, runner: Runner) -> pl.DataFrame:
    """Each `term` with its best few of `phrase`, and their `dice`. One unit alone shows nothing."""
    sizes = pairs.group_by("term").len("size")
    sample = pairs.filter(pl.col("document").hash().rank("ordinal").over("term") <= _UNITS_SAMPLED)
    counts = [each.group_by("term", "phrase").len("shared") for _, each in _phrases_in(side, sample, runner)]
    shared = pl.concat(counts).group_by("term", "phrase").sum().filter(pl.col("shared") > 1)
    scan = side.scan(runner, "Checking", _unit_counts, side.language, shared.select("phrase").unique())
    units = pl.concat(each for each, _ in scan).group_by("phrase").sum()
    in_all = pl.col("shared") * (pl.col("size") / _UNITS_SAMPLED).clip(1)
    scored = shared.join(sizes, on="term").join(units, on="phrase")
    scored = scored.select("term", "phrase", dice=2 * in_all / (pl.col("size") + pl.col("units")))
    is_best = pl.col("dice").rank("min", descending=True).over("term") <= _RENDERINGS_KEPT
    return scored.filter(is_best, pl.col("dice") >= _LEAST_DICE)


def renderings(side: Corpus, pairs: pl.DataFrame, runner: Runner) -> pl.DataFrame:
    """Those pairs of a source `term` and a `document` whose target has a likely rendering, as `found`.

    All inflections of a rendering are given as its commonest.
    """
    likely, frames = _likely_phrases(side, pairs, runner), []
    for batch, phrases in _phrases_in(side, pairs.join(likely, on="term", how="semi"), runner):
        best = phrases.join(likely, on=["term", "phrase"])
        best = best.sort("dice", "length", "start", descending=[True, True, False])
        best = best.unique(["term", "document"], keep="first", maintain_order=True)
        starts = best["start"].to_numpy()
        texts = running_text(batch, starts, starts + best["length"].to_numpy())
        frames.append(best.select("term", "document", "phrase", "dice", found=texts))
    chosen, rendering = pl.concat(frames).unique(["term", "document"], keep="first"), ("term", "phrase")
    chosen = chosen.filter((pl.len().over(rendering) >= _LEAST_UNITS) | (pl.col("dice") >= _DICE_OF_TWO))
    return chosen.select("term", "document", found=pl.col("found").mode().sort().first().over(rendering))
