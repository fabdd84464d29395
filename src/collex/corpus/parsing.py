"""Parsing the sentences that have tags and no parse. Their tokens, tags and lemmas stay as they are.

The parser reads only a sentence's words, so it does not matter in which batch that stands. Parses are cached
in runs of sentences. A run ends where its words say so, and not where a block does, so that it is found
again in another block or format. An entry holds heads and labels, and no text.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from collex.core.arrays import Ints, Mask, ranges
from collex.core.errors import CollexError
from collex.core.keys import tie_hash
from collex.corpus.batch import Batch, Parse
from collex.languages import Language
from collex.tagging.entries import Entries
from collex.tagging.parser.tagger import parser_for

SentenceTest = Callable[[Batch], Mask]

_SENTENCES_IN_RUN = 1024  # on average
_LEAST_CACHED_TOKENS = 500  # fewer are parsed in a moment
_LINK = np.dtype([("distance", "<i4"), ("label", "u1")])  # a token's way to its head


class _Run(NamedTuple):
    """Sentences whose parses are cached together."""

    key: str
    sentences: Ints


class _Parsing:
    """The parse of a batch, while its gaps are filled.

    Attributes:
        lacking: Which sentences have no parse yet.
    """

    def __init__(self, batch: Batch, parse: Parse, lacking: Mask, language: Language) -> None:
        self._batch, self._given, self.lacking = batch, parse, lacking
        self._parser, self._entries = parser_for(language), Entries()
        self._heads, self._relations = parse.heads.astype(np.intp), parse.relations.astype(np.intp)

    @cached_property
    def _word_hashes(self) -> Ints:
        return tie_hash(self._batch.types["form"]).take(self._batch.tokens)

    def _positions(self, sentences: Ints) -> Ints:
        return ranges(self._batch.sentence_starts[sentences], self._batch.sentence_sizes[sentences])[1]

    def _runs(self, chosen: Mask) -> Iterator[_Run]:
        sentences = np.flatnonzero(chosen)
        sums = np.add.reduceat(self._word_hashes, self._batch.sentence_starts).take(sentences)
        # Two sentences decide, since a corpus may repeat one very often.
        cuts = np.flatnonzero((sums[1:] + 3 * sums[:-1]) % _SENTENCES_IN_RUN == 1) + 1
        for own in filter(len, np.split(sentences, cuts)):
            digest = hashlib.sha256(self._parser.fingerprint.encode())
            digest.update(self._batch.sentence_sizes[own].astype(np.int64).tobytes())
            digest.update(self._word_hashes[self._positions(own)].tobytes())
            yield _Run(digest.hexdigest()[:40], own)

    def _fill(self, run: _Run, entry: bytes) -> None:
        positions, links = self._positions(run.sentences), np.frombuffer(entry, _LINK)
        self._heads[positions] = positions + links["distance"]
        self._relations[positions] = len(self._given.labels) + links["label"].astype(np.intp)
        self.lacking[run.sentences] = False

    def fill_from_cache(self, chosen: Mask) -> list[_Run]:
        """Give these sentences the parses that are cached, and return the runs that are not."""
        missing = []
        for run in self._runs(chosen):
            if self._entries.touch(run.key) and (entry := self._entries.read(run.key)):
                self._fill(run, entry)
            else:
                missing.append(run)
        return missing

    def fill_by_parsing(self, runs: list[_Run]) -> None:
        """Parse these runs, and cache the result."""
        if not runs:
            return
        batch, sentences = self._batch, np.concatenate([run.sentences for run in runs])
        used, tokens = np.unique(batch.tokens[self._positions(sentences)], return_inverse=True)
        sizes = batch.sentence_sizes[sentences]
        parsed = self._parser.model.parse(batch.types["form"].gather(used), tokens, np.cumsum(sizes) - sizes)
        links = np.empty(len(tokens), _LINK)
        links["distance"], links["label"] = parsed.heads - np.arange(len(tokens)), parsed.labels
        ends = np.cumsum([0, *(batch.sentence_sizes[run.sentences].sum() for run in runs)])
        for run, (start, stop) in zip(runs, pairwise(ends), strict=True):
            self._fill(run, entry := links[start:stop].tobytes())
            if stop - start >= _LEAST_CACHED_TOKENS:
                with suppress(CollexError):  # a tagged corpus can be read without any cache
                    self._entries.create_folder()
                    self._entries.write(run.key, entry)

    def result(self) -> Parse:
        """The parse so far."""
        return Parse(self._heads, self._relations, pl.concat([self._given.labels, self._parser.model.labels]))


def with_missing_parses(batch: Batch, language: Language, only: SentenceTest | None = None) -> Batch:
    """The batch with a parse of each sentence, if the language has a parser. Those that it has are kept.

    Args:
        batch: Read with its own parse, if it has one.
        language: That of the corpus.
        only: Marks the sentences that need a parse, if not all do.
    """
    if not language.has_parser:
        return batch
    parse = batch.parse or Parse.blank(len(batch))
    is_blank = parse.is_blank()
    if not is_blank.any():
        return replace(batch, parse=parse)
    lacking = np.logical_and.reduceat(is_blank, batch.sentence_starts)
    wanted = lacking & only(batch) if only else lacking.copy()
    unparsed = int(is_blank.sum() - batch.sentence_sizes[lacking].sum())
    if wanted.any():
        parsing = _Parsing(batch, parse, lacking, language)
        missing = parsing.fill_from_cache(lacking)
        parsing.fill_by_parsing(parsing.fill_from_cache(wanted & parsing.lacking) if only else missing)
        parse = parsing.result()
    return replace(batch, parse=parse, flaws=replace(batch.flaws, unparsed_tokens=unparsed))
