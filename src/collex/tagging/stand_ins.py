"""Common words that take the place of others in a sentence.

HanTa cannot be told which tags a word may have, and it analyses a word that it does not know anew at each
occurrence. So it is given a word that it knows, and whose tags are about as likely as the wanted ones.
"""

from __future__ import annotations

import math
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from collex.tagging.model import HantaModel, Weights

_CANDIDATES = 5_000  # of the commonest words. More give no better tags.
# For the tags that no common word has.
_MARKS = (*'.,;:?!"()[]-*%', "in-", "1990")
# Probabilities are compared at this power, so that an unlikely tag counts too: the context may call for it.
_FLATTENING = 0.3


class StandIns:
    """Finds stand-ins. Those without `cased` serve at a sentence's start, where HanTa ignores a capital."""

    def __init__(self, model: HantaModel, *, cased: bool) -> None:
        words = [word for word in (*_MARKS, *model.common_words[:_CANDIDATES]) if model.knows(word)]
        self._words = words + [word.capitalize() for word in words if cased]
        self._profiles: dict[str, NDArray[np.float64]] = defaultdict(lambda: np.zeros(len(self._words)))
        self._unambiguous: dict[str, str] = {}
        for index, word in enumerate(self._words):
            weights = model.weights(word, cased=cased)
            for tag, share in _profile(weights).items():
                self._profiles[tag][index] = share
                if len(weights) == 1:
                    self._unambiguous.setdefault(tag, word)

    def always(self, tag: str) -> str | None:
        """A word that has this tag and no other, if there is one."""
        return self._unambiguous.get(tag)

    def nearest(self, weights: Weights) -> str:
        """The word whose own weights are most like these, by the cosine."""
        likeness = sum(share * self._profiles[tag] for tag, share in _profile(weights).items())
        return self._words[int(np.argmax(likeness))]


def _profile(weights: Weights) -> dict[str, float]:
    """The flattened probabilities, as a vector of length 1."""
    best = max(weights.values(), default=0)
    shares = {tag: math.exp(_FLATTENING * (weight - best)) for tag, weight in weights.items()}
    length = math.hypot(*shares.values())
    return {tag: share / length for tag, share in shares.items()}
