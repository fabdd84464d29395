"""The first pass, map side: a batch to partial counts, and those to buckets by the hash of their keys."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from collex.arrays import Groups, Ints, Mask, changes, tally
from collex.corpus.batch import Batch
from collex.corpus.lexicon import WordIds
from collex.counting.request import Request
from collex.patterns.occurrences import NEIGHBOUR_CLASSES, Occurrences, Spellings
from collex.running.scratch import Scratch, Stored, loaded

KEYS, SPELLINGS = "keys", "spellings"
LISTED = "listed"


class Stream(NamedTuple):
    """One kind of partial table. Its first `length` columns are the key.

    KEYS goes on with f, docs, the first and the last document, and the `sums`.
    Spellings and notes go on with their pieces, the joints and f.
    """

    request: int
    length: int
    name: str
    sums: tuple[str, ...] = ()


@dataclass(frozen=True)
class Partial:
    """Word ids are the batch's own, and so are document numbers."""

    words: pl.Series
    tables: dict[Stream, Stored]


@dataclass(frozen=True)
class Bucketed:
    rows: Stored
    bounds: Ints  # where each bucket starts, and the last one ends

    def buckets(self, start: int, stop: int) -> Stored:
        return self.rows.part(int(self.bounds[start]), int(self.bounds[stop]))


def pooled(groups: Groups, name: str, values: NDArray[Any]) -> Ints:
    return groups.union(values) if name == NEIGHBOUR_CLASSES else groups.sum(values)


def _key_counts(batch: Batch, found: Occurrences, summed: Mapping[str, Ints | Mask]) -> list[Ints]:
    filled = np.flatnonzero(batch.document_sizes)
    if len(filled) == 1 and not summed:  # nothing to follow through the sort, which is then quicker
        counts = tally(found.keys)
        return [*counts, *(np.broadcast_to(each, len(counts[0])) for each in (1, filled[0], filled[0]))]
    groups = Groups(found.keys)
    documents = batch.documents.take(found.first).take(groups.order)
    return [
        *(key.take(groups.firsts) for key in found.keys),
        groups.sizes,
        groups.sum_sorted(changes(documents) | groups.opens),
        documents.take(groups.starts),
        documents.take(groups.starts + groups.sizes - 1),
        *(pooled(groups, *each) for each in summed.items()),
    ]


def _detail_counts(found: Occurrences, rows: Ints, details: Spellings) -> list[Ints]:
    return tally([*(key.take(rows) for key in found.keys), *details.pieces, details.joints])


def _other_spellings(found: Occurrences, rows: Ints) -> tuple[Ints, Spellings]:
    """Most occurrences are spelled as their key. Those need no counting: they are the rest of f."""
    spellings = found.spellings(rows)
    if len(spellings.pieces) != len(found.keys):
        return rows, spellings
    differs = spellings.joints != 0
    for piece, key in zip(spellings.pieces, found.keys, strict=True):
        differs |= piece != key.take(rows)
    other = np.flatnonzero(differs)
    return rows.take(other), Spellings(
        [piece.take(other) for piece in spellings.pieces], spellings.joints.take(other)
    )


def _tables(batch: Batch, number: int, request: Request) -> Iterator[tuple[Stream, list[Ints]]]:
    for found in request.query.find(batch):
        length = len(found.keys)
        listed = request.focus.on(batch, found) if request.focus else found.listed
        summed = {name: make() for name, make in found.evidence.items() if name in request.evidence}
        summed |= {} if listed is None else {LISTED: listed}
        yield Stream(number, length, KEYS, tuple(summed)), _key_counts(batch, found, summed)
        if not request.with_spellings:
            continue
        if found.spell:
            rows: Ints = np.arange(len(found.first)) if listed is None else np.flatnonzero(listed)
            yield Stream(number, length, SPELLINGS), _detail_counts(found, *_other_spellings(found, rows))
        for name, make_notes in found.notes.items():
            rows, words = make_notes()
            yield Stream(number, length, name), _detail_counts(found, rows, Spellings.spaced(words))


def count_batch(batch: Batch, requests: Sequence[Request], scratch: Scratch) -> Partial:
    tables = {
        stream: scratch.keep(np.stack(columns, dtype=np.uint32, casting="unsafe"), briefly=True)
        for number, request in enumerate(requests)
        for stream, columns in _tables(batch, number, request)
    }
    return Partial(batch.lexicon.words(), tables)


def scatter(
    tables: dict[Stream, Stored], word_ids: WordIds, first_document: int, bucket_bits: int, scratch: Scratch
) -> dict[Stream, Bucketed]:
    """Put the corpus's ids in place of the batch's, and sort the rows into buckets."""
    result = {}
    for stream, stored in tables.items():
        local, length = loaded([stored]), stream.length
        word_columns = length if stream.name == KEYS else len(local) - 2
        columns = [word_ids.take(column) for column in local[:word_columns]] + list(local[word_columns:])
        hashes = np.zeros(len(stored), dtype=np.uint32)
        for key in columns[:length]:
            hashes = (hashes + key) * np.uint32(0x9E3779B1)
        buckets = (hashes >> np.uint32(32 - bucket_bits)).astype(np.min_scalar_type(2**bucket_bits - 1))
        order = np.argsort(buckets, kind="stable")  # a radix sort, at this width
        table = np.empty_like(local)
        for column, target in zip(columns, table, strict=True):
            column.take(order, out=target, mode="clip")  # "raise" would copy through a buffer
        if stream.name == KEYS:
            table[length + 2 : length + 4] += np.uint32(first_document)
        bounds = np.searchsorted(buckets.take(order), np.arange(2**bucket_bits, dtype=buckets.dtype))
        result[stream] = Bucketed(scratch.keep(table), np.append(bounds, len(order)).astype(np.uint32))
    return result
