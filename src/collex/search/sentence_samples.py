"""A few sentences for each candidate, from an index that is too large to be searched while someone waits."""

from __future__ import annotations

import re
from collections.abc import Iterable

import numpy as np

from collex.core.arrays import Ints
from collex.corpus import Corpus
from collex.running import Runner
from collex.search.sieves import Sieve, TokenTest

LEAST_TOKENS = 5_000_000
_SENTENCES_FOR_EACH = 250


def is_large_index(corpus: Corpus, runner: Runner) -> bool:
    """Whether the corpus is an index of at least `LEAST_TOKENS`."""
    return bool((lookup := corpus.lookup(runner)) and lookup.totals.tokens >= LEAST_TOKENS)


def sample_sentences(corpus: Corpus, spellings: Iterable[Iterable[str]], runner: Runner) -> Corpus:
    """For each candidate, sentences from all over an index that have the words of one of its `spellings`.

    They hold occurrences of nearly every candidate, but not all occurrences.
    """
    lookup = corpus.lookup(runner)
    assert lookup is not None
    chosen: list[Ints] = [np.empty(0, dtype=np.intp)]
    for own in spellings:
        words = {frozenset(re.findall(r"\S+", text.lower())) for text in own}
        found = Sieve([[TokenTest.for_words([word]) for word in each] for each in words]).sentences_in(lookup)
        if found is not None:
            chosen.append(found[:: len(found) // _SENTENCES_FOR_EACH + 1])
    return corpus.with_blocks(lookup.blocks(np.unique(np.concatenate(chosen)), runner))
