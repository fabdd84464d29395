"""From a phrase as a user types it to the pattern and the key that it stands for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np
import polars as pl

from collex.arrays import Ints, Mask
from collex.corpus import Corpus
from collex.corpus.batch import FORM_KEY, Batch
from collex.keys import normalised
from collex.patterns.declaration import Query
from collex.patterns.occurrences import key_texts
from collex.running import Runner
from collex.search.hits import anchor_of, excerpt

Meaning = tuple[int, str]  # the number of a query, and a key


def _meanings(batch: Batch, queries: Sequence[Query], text: str) -> Counter[Meaning]:
    meanings = Counter[Meaning]()
    for number, query in enumerate(queries):
        for found in query.find(batch):
            rows = np.arange(len(found.first)) if found.listed is None else np.flatnonzero(found.listed)
            pieces = found.spellings(rows).pieces
            words = batch.lexicon.words()
            in_text = (
                pl.select(pl.lit(text).str.contains(pl.lit(words).str.to_lowercase(), literal=True))
                .to_series()
                .to_numpy()
            )
            rows = rows[_all(in_text, pieces) | _all(in_text, [key.take(rows) for key in found.keys])]
            keys = key_texts([key.take(rows) for key in found.keys], words)
            forms = pl.select(normalised(pl.lit(found.spellings(rows).texts(words)))).to_series()
            meanings.update((number, key) for key in keys.filter((keys == text) | (forms == text)))
    return meanings


def _all(fits: Mask, columns: Sequence[Ints]) -> Mask:
    return np.asarray(np.logical_and.reduce([fits.take(column) for column in columns]))


def identify(
    corpus: Corpus, queries: Sequence[Query], text: str, runner: Runner
) -> tuple[Query, str, Corpus] | None:
    """The first query with a candidate keyed or spelled as the text, its key, and where to look for it."""
    found = Counter[Meaning]()
    with_parse = any(query.with_parse for query in queries)
    near = excerpt(corpus, [anchor_of(text)], runner, with_parse)
    for meanings, _ in near.scan(runner, "Searching", _meanings, queries, text, with_parse=with_parse):
        found += meanings
    if not found:
        return None
    number, key = min(
        found, key=lambda meaning: (meaning[0], meaning[1] != text, -found[meaning], meaning[1])
    )
    return queries[number], key, near if anchor_of(key) == anchor_of(text) else corpus


def _lemmas(batch: Batch, form: str) -> Counter[str]:
    return Counter(batch.types["lemma"].gather(batch.tokens[batch.where(FORM_KEY.eq(pl.lit(form)))]))


def commonest_lemma(corpus: Corpus, form: str, runner: Runner) -> str | None:
    """The lemma that this spelling most often has in the corpus, or None if it does not occur."""
    lemmas = sum((each for each, _ in corpus.scan(runner, "Searching", _lemmas, form)), Counter[str]())
    return min(lemmas, key=lambda lemma: (-lemmas[lemma], lemma), default=None)
