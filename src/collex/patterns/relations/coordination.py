"""Words that are joined by *and* or *or*."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from collex.core.arrays import Ints, Mask, next_mark, previous_mark
from collex.corpus.batch import has_class
from collex.patterns.relations.syntax import Syntax

_LONGEST_CHAIN = 8


class Conjuncts(NamedTuple):
    """The positions of two words and of the conjunction between them."""

    left: Ints
    conjunctions: Ints
    right: Ints


def _partners(syntax: Syntax, positions: Ints) -> Ints:
    """The conjunct on which each token hangs, or itself."""
    assert syntax.parse is not None
    heads = syntax.parse.heads
    partners = np.where(
        syntax.depends_as(*syntax.labels.conjunct).take(positions), heads.take(positions), positions
    )
    # In some schemes it hangs on the conjunction, and that on the conjunct before.
    by_way = syntax.batch.where(has_class("CCONJ")).take(partners) & (partners != positions)
    return np.where(by_way, heads.take(partners), partners)


def first_conjuncts(syntax: Syntax, positions: Ints) -> Ints:
    """For each token the first of its list, whose place in the parse it shares; or the token itself."""
    firsts, open_rows = positions.copy(), np.arange(len(positions))
    for _ in range(_LONGEST_CHAIN):
        partners = _partners(syntax, firsts.take(open_rows))
        moved = partners != firsts.take(open_rows)
        open_rows = open_rows[moved]
        firsts[open_rows] = partners[moved]
    return firsts


def conjuncts(syntax: Syntax, fits: Mask) -> Conjuncts:
    """Pairs of words that fit, with a conjunction between. Of *a, b and c*, that is *b and c*."""
    batch = syntax.batch
    conjunctions = np.flatnonzero(batch.where(has_class("CCONJ")))
    if syntax.parse is None:
        others = np.flatnonzero(~batch.where(has_class("DET")))
        left, right = conjunctions - 1, next_mark(others, conjunctions + 1, -1)
        found = syntax.together(left, right, batch.sentences) & fits.take(left) & fits.take(right)
        return Conjuncts(left[found], conjunctions[found], right[found])
    words = np.flatnonzero(fits)
    firsts = first_conjuncts(syntax, words)
    order = np.argsort(firsts, kind="stable")
    words, firsts = words.take(order), firsts.take(order)
    left, right = words[:-1], words[1:]
    between = previous_mark(conjunctions, right)
    rows = np.flatnonzero((firsts[:-1] == firsts[1:]) & (between > left))
    rows = rows[np.argsort(left.take(rows), kind="stable")]
    return Conjuncts(left.take(rows), between.take(rows), right.take(rows))
