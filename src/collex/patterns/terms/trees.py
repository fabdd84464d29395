"""What a parse says about a run of words. It goes by the heads alone, so any scheme of labels serves."""

from __future__ import annotations

import numpy as np

from collex.core.arrays import Ints, Mask, ranges, shifted
from collex.corpus.batch import Parse
from collex.patterns.terms.words import Words

_MOST_STEPS = 8  # from a word up to the head of its noun phrase


def phrase_edges(words: Words, runs: Ints, parse: Parse) -> Mask:
    """The words that are in another phrase than the word before: *gave the patient | tablets*.

    A word's phrase is that of its highest ancestor in its run. So it does not matter how the parse brackets
    a compound, which it often gets wrong.

    Args:
        words: Those of the runs.
        runs: The number of each word's run.
        parse: Of their batch.
    """
    run_of_token = np.full(len(parse.heads), -1, dtype=np.int32)
    rows, positions = ranges(words.first, words.last - words.first + 1)
    run_of_token[positions] = runs.take(rows)
    tops = ancestors = words.last
    for _ in range(_MOST_STEPS):
        ancestors = parse.heads.take(ancestors)
        tops = np.where(run_of_token.take(ancestors) == runs, ancestors, tops)
    return np.asarray(tops != shifted(tops, -1, -1))
