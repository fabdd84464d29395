"""The distinct pieces of a block of bytes. Only those become strings, which halves the time of reading."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from collex.arrays import Ints, Mask, elected, numbered, shifted
from collex.keys import mix

Bytes = NDArray[np.uint8]
Words = NDArray[np.uint64]

# Pieces are compared as rows of so many bytes. A longer piece counts as distinct, which only costs time.
_WIDTHS = (8, 16, 32, 64, 128)
_SAMPLED = 256
_ROWS_AT_ONCE = 2**14  # what fits in the processor's cache


def _slices(size: int) -> Iterator[slice]:
    return (slice(start, start + _ROWS_AT_ONCE) for start in range(0, size, _ROWS_AT_ONCE))


def _positions(data: Bytes, character: str) -> Ints:
    found = (
        np.flatnonzero(data[at : at + 2**18] == ord(character)) + at for at in range(0, len(data), 2**18)
    )
    return np.concatenate([np.empty(0, dtype=np.intp), *found])


@cache
def _masks(width: int) -> Words:
    """By a piece's size, the bytes that belong to it. One that does not fit gets a NUL, so it equals none."""
    masks = np.tril(np.full((width + 2, width), 255, dtype=np.uint8), -1)
    masks[-1, 0] = masks[-1, 2:] = 0
    return masks.view(np.uint64)


def _hashes(rows: Words, seed: int) -> Words:
    factors = mix(np.arange(1, rows.shape[1] + 1, dtype=np.uint64) + np.uint64(seed << 8)) | np.uint64(1)
    return rows[:, 0] * factors[0] if len(factors) == 1 else rows @ factors


def _differing(rows: Words, chosen: Ints) -> Ints:
    differs, words = np.empty(len(rows), dtype=bool), rows.shape[1]
    for some in _slices(len(rows)):
        unequal = rows.take(chosen[some], axis=0) != rows[some]
        differs[some] = unequal.any(axis=1) if words > 8 else unequal.view(f"u{words}")[:, 0]
    return np.flatnonzero(differs)


def _equals(data: Bytes, starts: Ints, sizes: Ints) -> Ints:
    """For each piece, one that stands for all its equals."""
    sample = np.sort(sizes[:: len(sizes) // _SAMPLED + 1])
    width = next((each for each in _WIDTHS if len(sample) and each >= sample[len(sample) * 3 // 4]), None)
    if width is None:
        return np.arange(len(sizes))
    windows = np.ndarray(len(data) - width + 1, dtype=f"V{width}", buffer=data.data, strides=(1,))
    rows = np.empty((len(starts), width // 8), dtype=np.uint64)
    for some in _slices(len(rows)):
        masks = _masks(width).take(sizes[some], axis=0, mode="clip")
        np.bitwise_and(windows[starts[some]].view(np.uint64).reshape(masks.shape), masks, out=rows[some])
    chosen = elected(rows, _hashes, _differing, lambda rows, which: rows.take(which, axis=0))
    longer = np.flatnonzero(sizes > width)
    chosen[longer] = longer.take(_equals(data, starts.take(longer), sizes.take(longer)))
    return chosen


def distinct_pieces(
    data: Bytes,
    starts: Ints,
    stops: Ints,
    names: list[str],
    separator: str = "\0",
    end: str = "\n",
) -> tuple[Ints, pl.DataFrame]:
    """An id for each piece, and a row of its fields for each id. The pieces are in order, and hold no NUL."""
    inner = np.searchsorted(starts, len(data) - _WIDTHS[-1])  # a row of the rest would reach past the data
    ids, distinct = numbered(_equals(data, starts[:inner], stops[:inner] - starts[:inner]), len(starts))
    # A header of our own keeps Polars from taking the data for a compressed file or dropping empty lines.
    texts = [(separator.join(names) + end).encode()]
    for some in map(distinct.__getitem__, _slices(len(distinct))):
        sizes = stops.take(some) - starts.take(some) + 1
        ends = np.cumsum(sizes)
        text = data.take(np.repeat(starts.take(some) - ends + sizes, sizes) + np.arange(sizes.sum()))
        text[ends - 1] = ord(end)
        texts.append(text.tobytes())
    return ids, pl.read_csv(
        b"".join(texts),
        separator=separator,
        eol_char=end,
        quote_char=None,
        schema=dict.fromkeys(names, pl.String),
        empty_string_is_null=False,
    ).rechunk()


def distinct_items(data: bytes, end: str) -> tuple[Ints, pl.DataFrame]:
    """The pieces that each `end` closes: an id for each, and the distinct ones as "item"."""
    block = np.frombuffer(data, dtype=np.uint8)
    edges = _positions(block, end)
    starts = np.zeros_like(edges)
    np.add(edges[:-1], 1, out=starts[1:])
    return distinct_pieces(block, starts, edges, ["item"], end=end)


def spaced_items(data: bytes) -> tuple[Ints, pl.DataFrame]:
    """As `distinct_items`, split at white space. Each line end is an item."""
    for space in (b"\r", b"\t"):
        if space in data:
            data = data.replace(space, b" ")
    ids, types = distinct_items(data.replace(b"\n", b" \n "), " ")
    spaced = types["item"].filter(types["item"].str.contains(r"[\s&&[^\n]]"))
    if spaced.is_empty():
        return ids, types
    for rare in spaced.str.extract_all(r"\s").explode().unique():
        data = data.replace(rare.encode(), b" ")
    return spaced_items(data)


class Lines:
    """Lines of tab-separated fields, up to the field `last`. A field that a line lacks is empty."""

    def __init__(self, data: bytes, last: int) -> None:
        self.data = np.frombuffer(data.replace(b"\r", b"") if b"\r" in data else data, dtype=np.uint8)
        line_ends = _positions(self.data, "\n")
        # For each field, where the separator before it stands in each line.
        self._edges = np.empty((last + 2, len(line_ends)), dtype=np.int32)
        self._edges[0] = shifted(line_ends, -1, -1)
        for some in _slices(len(line_ends)):
            edges = self._edges[:, some]
            offset = int(edges[0, 0]) + 1
            part = self.data[offset : line_ends[some][-1] + 1]
            separators = np.flatnonzero(part - np.uint8(ord("\t")) < 2)  # tabs and line ends
            ends = np.flatnonzero(part.take(separators) == ord("\n"))
            fields = np.minimum(shifted(ends, -1, -1) + np.arange(1, last + 2)[:, None], ends)
            np.add(separators.take(fields), offset, out=edges[1:], casting="unsafe")

    def __len__(self) -> int:
        return self._edges.shape[1]

    def bytes_at(self, offset: int, rows: Ints) -> Bytes:
        """The byte so far into each of these lines."""
        return np.asarray(self.data.take(self._edges[0].take(rows) + (offset + 1), mode="clip"))

    def has(self, field: int, least_bytes: int = 1) -> Mask:
        return np.asarray(self._edges[field + 1] - self._edges[field] > least_bytes)

    def distinct(self, fields: dict[str, int], rows: Ints | None = None) -> tuple[Ints, pl.DataFrame]:
        """An id for each line, or each of `rows`, and these fields for each id."""
        first, last = min(fields.values()), max(fields.values())
        before, stops = self._edges[first], self._edges[last + 1]
        if rows is not None:
            before, stops = before.take(rows), stops.take(rows)
        names = [str(at) for at in range(first, last + 1)]
        starts = np.minimum(before + 1, stops, dtype=np.intp)
        ids, distinct = distinct_pieces(self.data, starts, stops, names, "\t")
        return ids, pl.DataFrame({name: distinct[str(at)].fill_null("") for name, at in fields.items()})
