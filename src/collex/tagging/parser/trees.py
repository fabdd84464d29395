"""Each word picks its head alone, which gives a tree in most sentences. The others are mended here."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from collex.core.arrays import Ints


def tops_of(heads: Ints, longest: int) -> Ints:
    """Where each word's chain of heads ends: at a root, which is its own head, or somewhere in a cycle."""
    for _ in range(longest.bit_length()):
        heads = heads.take(heads)
    return heads


def as_tree(scores: NDArray[np.float32]) -> Ints:
    """The heads of one sentence as a tree, from the score of each word (row) for each head (column).

    The root is the word that gains most by being one. Each cycle is then opened where that costs least.
    """
    size, as_root = len(scores), scores.diagonal().copy()
    scores = np.where(np.eye(size, dtype=bool), -np.inf, scores)
    heads: Ints = scores.argmax(axis=1)
    best = scores.max(axis=1)
    root = np.argmax(as_root - best)
    heads[root] = root
    while not (is_attached := (tops := tops_of(heads, size)) == root).all():
        in_cycles = np.unique(tops[~is_attached])
        gains = np.where(is_attached, scores[in_cycles] - best[in_cycles, None], -np.inf)
        word, head = divmod(int(gains.argmax()), size)
        heads[in_cycles[word]] = head
    return heads
