"""Array routines that reading, matching and counting share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Item = TypeVar("Item")


def factorize(frame: pl.DataFrame) -> tuple[Ints, pl.DataFrame]:
    """An id for each row, and the distinct rows in the order of those ids.

    Rows that hash to one slot elect one of them; those that differ from it try again with
    another seed. That takes half the time of a cast to Categorical, and a third of that of `over`.
    """
    frame = frame.rechunk()
    chosen, wrong = _elect(frame, seed=0)
    seed = 0
    while len(wrong):
        seed += 1
        among, still_wrong = _elect(frame[wrong], seed)
        chosen[wrong] = wrong[among]
        wrong = wrong[still_wrong]
    distinct = np.flatnonzero(chosen == np.arange(len(chosen), dtype=np.uint32))
    ids = np.empty(len(chosen), dtype=np.intp)
    ids[distinct] = np.arange(len(distinct))
    return ids.take(chosen), frame[distinct]


def _elect(frame: pl.DataFrame, seed: int) -> tuple[Ints, Ints]:
    bits = min(len(frame).bit_length() + 1, 20)
    hashes = frame.hash_rows(seed) if frame.width > 1 else frame.to_series().hash(seed)
    slots = (hashes.to_numpy() >> np.uint64(64 - bits)).view(np.int64)
    winners = np.empty(2**bits, dtype=np.uint32)
    winners[slots] = np.arange(len(frame), dtype=np.uint32)
    chosen = winners.take(slots)
    differs = pl.any_horizontal(pl.all().ne_missing(pl.all().gather(pl.Series(chosen))))
    return chosen, frame.select(pl.arg_where(differs)).to_series().to_numpy()


def _bits(ids: Ints) -> int:
    return int(ids.max(initial=0)).bit_length()


def _sorted(keys: NDArray[np.uint64]) -> NDArray[np.uint64]:
    # NumPy's AVX-512 sort is four times slower than this on AMD's Zen 4.
    return pl.Series(keys).sort(multithreaded=False).to_numpy()


def _packed(columns: Sequence[Ints], room: int) -> Iterator[NDArray[np.uint64]]:
    """The columns side by side in as few integers of `room` bits as will hold them."""
    packed, used = columns[0], _bits(columns[0])
    for column in columns[1:]:
        bits = _bits(column)
        if used + bits > room:
            yield packed.astype(np.uint64, copy=False)
            packed, used = column, bits
        else:
            packed = np.left_shift(packed, bits, dtype=np.uint64, casting="unsafe")
            np.bitwise_or(packed, column, out=packed, dtype=np.uint64, casting="unsafe")
            used += bits
    yield packed.astype(np.uint64, copy=False)


class Groups:
    """Rows grouped by their values in columns of 32-bit ids. A group keeps the order of its rows."""

    def __init__(self, columns: Sequence[Ints]) -> None:
        size = len(columns[0])
        index_bits = np.uint64(size.bit_length())
        keys = list(_packed(columns, 64 - int(index_bits)))
        order: Ints | None = None
        for key in keys:
            # With the row number in the low bits, a plain sort is stable and yields the order too.
            tagged = (key if order is None else key.take(order)) << index_bits
            tagged |= np.arange(size, dtype=np.uint64)
            tagged = _sorted(tagged)
            step = (tagged & np.uint64(2 ** int(index_bits) - 1)).view(np.int64)
            order = step if order is None else order.take(step)
        assert order is not None
        opens = changes(tagged >> index_bits)
        for key in keys[:-1]:
            opens |= changes(key.take(order))
        self.order: Ints = order
        self.opens: Mask = opens
        self.starts: Ints = np.flatnonzero(opens)
        self.firsts: Ints = order.take(self.starts)
        self.sizes: Ints = np.diff(self.starts, append=size)

    def sum_sorted(self, values: NDArray[Any]) -> Ints:
        """Each group's sum of values that are already in the order of the groups."""
        totals = np.cumsum(values, dtype=np.int64).take(self.starts + self.sizes - 1)
        return np.diff(totals, prepend=0)

    def sum(self, values: NDArray[Any]) -> Ints:
        """Each group's total of `values`, which has one for each row."""
        return self.sum_sorted(values.take(self.order))

    def union(self, bits: Ints) -> Ints:
        """For each group, the bits that any of its rows has set."""
        return np.asarray(np.bitwise_or.reduceat(bits.take(self.order), self.starts))

    def of_rows(self) -> Ints:
        """The number of each row's group."""
        numbers = np.empty(len(self.order), dtype=np.intp)
        numbers[self.order] = np.cumsum(self.opens) - 1
        return numbers


def tally(columns: Sequence[Ints]) -> tuple[list[Ints], Ints]:
    """The distinct rows of columns of ids, in no particular order, and how often each occurs."""
    key, *more = _packed(columns, 64)
    if more:
        groups = Groups(columns)
        return [column.take(groups.firsts) for column in columns], groups.sizes
    key = _sorted(key)
    starts = np.flatnonzero(changes(key))
    key, counts = key.take(starts), np.diff(starts, append=len(key))
    rows: list[Ints] = []
    for column in reversed(columns):
        bits = _bits(column)
        rows.insert(0, (key & np.uint64(2**bits - 1)).astype(np.uint32))
        key >>= np.uint64(bits)
    return rows, counts


def changes(values: NDArray[Any]) -> Mask:
    """True for the first value, and for each that differs from the one before."""
    changed = np.ones(len(values), dtype=bool)
    np.not_equal(values[1:], values[:-1], out=changed[1:])
    return changed


def shifted(values: NDArray[Any], by: int, fill: Any = False) -> NDArray[Any]:
    """For each position, the value `by` places to its right (to its left if negative)."""
    result = np.full_like(values, fill)
    if 0 <= by < len(values):
        result[: len(values) - by] = values[by:]
    elif -len(values) < by < 0:
        result[-by:] = values[:by]
    return result


def mask_at(positions: Ints, size: int) -> Mask:
    """A mask that is true at those of the positions that lie inside it."""
    mask = np.zeros(size, dtype=bool)
    mask[positions if positions.max(initial=0) < size else positions[positions < size]] = True
    return mask


def ranges(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """All ranges one after the other: for each member, which range it is in and its value."""
    owners = np.repeat(np.arange(len(starts)), sizes)
    return owners, np.arange(len(owners)) + (starts - (np.cumsum(sizes) - sizes)).take(owners)


def next_mark(marks: Ints, positions: Ints, end: int) -> Ints:
    """For each position the first of the sorted marks at or after it, or else `end`."""
    return np.append(marks, end).take(np.searchsorted(marks, positions))


def previous_mark(marks: Ints, positions: Ints) -> Ints:
    """For each position the last of the sorted marks at or before it, or else −1."""
    return np.append(-1, marks).take(np.searchsorted(marks, positions, side="right"))


def joined_by_owner(pieces: pl.Series, owners: Ints, count: int, separator: str) -> pl.Series:
    """For each of `count` owners, in order, its adjacent pieces as one string."""
    frame = pl.DataFrame({"owner": owners, "text": pieces}).set_sorted("owner")
    texts = frame.group_by("owner", maintain_order=True).agg("text")
    rows = np.zeros(count, dtype=np.intp)
    rows[texts["owner"].to_numpy()] = np.arange(1, len(texts) + 1)
    return pl.concat([pl.Series("text", [""]), texts["text"].list.join(separator)]).gather(rows)


def grouped_to_size(
    items: Iterable[Item], size_of: Callable[[Item], int], size: float
) -> Iterator[tuple[Item, ...]]:
    """Adjacent items together, until they reach the size."""
    pack: list[Item] = []
    filled = 0
    for item in items:
        pack.append(item)
        filled += size_of(item)
        if filled >= size:
            yield tuple(pack)
            pack, filled = [], 0
    if pack:
        yield tuple(pack)
