"""Regular expressions over tokens, as position automata (Glushkov 1961).

An *atom* is a place in the expression that stands for one token. Sets of atoms are the bits of an integer.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from collex.core.arrays import Ints, Mask

Atom = TypeVar("Atom")


@dataclass(frozen=True)
class Subexpression:
    """A part of an expression: the atoms that can come first and last in it, and those that must come."""

    first: int
    last: int
    required: int
    optional: bool = False

    def or_else(self, other: Subexpression) -> Subexpression:
        """This part or the other."""
        return Subexpression(
            self.first | other.first, self.last | other.last, 0, self.optional or other.optional
        )

    def or_nothing(self) -> Subexpression:
        """This part, or no token at all."""
        return Subexpression(self.first, self.last, 0, optional=True)


class Builder(Generic[Atom]):
    """Gathers an expression's `atoms`, and for each those that may come next, as a parser meets them."""

    def __init__(self) -> None:
        self.atoms: list[Atom] = []
        self.follows: list[int] = []

    def single(self, atom: Atom) -> Subexpression:
        """One token."""
        bit = 1 << len(self.atoms)
        self.atoms.append(atom)
        self.follows.append(0)
        return Subexpression(bit, bit, bit)

    def sequence(self, part: Subexpression, other: Subexpression) -> Subexpression:
        """One part and then the other."""
        self._link(part.last, other.first)
        first = part.first | (other.first if part.optional else 0)
        last = other.last | (part.last if other.optional else 0)
        return Subexpression(first, last, part.required | other.required, part.optional and other.optional)

    def repeated(self, part: Subexpression) -> Subexpression:
        """A part once or more often."""
        self._link(part.last, part.first)
        return part

    def _link(self, before: int, after: int) -> None:
        self.follows = [old | after if before >> atom & 1 else old for atom, old in enumerate(self.follows)]


def shortest_matches(
    whole: Subexpression, follows: list[int], fits: NDArray[np.uint64], opens_sentence: Mask
) -> tuple[Ints, Ints]:
    """The first and last token of the shortest match from each token at which one starts, within a sentence.

    The search goes backwards from all possible ends at once, and visits each atom at most once at each
    token. So it takes linear time, however long the matches are.

    Args:
        whole: The expression.
        follows: As its `Builder` has them.
        fits: For each token, the atoms that it fits.
        opens_sentence: True for the first token of each sentence.
    """
    lengths, unvisited = np.zeros(len(fits), dtype=np.intp), fits.copy()
    at = np.flatnonzero(fits & np.uint64(whole.last))
    states, length = fits.take(at) & np.uint64(whole.last), 1
    while len(at):
        unvisited[at] &= ~states
        lengths[at[(states & np.uint64(whole.first) != 0) & (lengths.take(at) == 0)]] = length
        before = np.zeros(len(at), dtype=np.uint64)
        for atom, following in enumerate(follows):
            before |= (states & np.uint64(following) != 0) * np.uint64(1 << atom)
        before &= unvisited.take(at - 1)
        goes_on = (before != 0) & ~opens_sentence.take(at)
        at, states, length = at[goes_on] - 1, before[goes_on], length + 1
    first = np.flatnonzero(lengths)
    return first, first + lengths.take(first) - 1
