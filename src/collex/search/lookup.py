"""From a phrase as a user types it to the pattern and the key that it stands for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np
import polars as pl

from collex.core.keys import as_key, normalised
from collex.corpus import Corpus
from collex.corpus.batch import Batch
from collex.patterns.declaration import Query
from collex.patterns.occurrences import Spellings, key_texts
from collex.running import Runner
from collex.search.hits import anchor_of, excerpt

Meaning = tuple[int, str]  # the number of a query, and a key
_LONGEST_ENDING, _SHORTEST_STEM = 2, 4


def _meanings(batch: Batch, queries: Sequence[Query], text: str) -> Counter[Meaning]:
    meanings = Counter[Meaning]()
    for number, query in enumerate(queries):
        for found in query.find(batch):
            rows = np.arange(len(found.first)) if found.listed is None else np.flatnonzero(found.listed)
            keyed = Spellings.spaced(*(key.take(rows) for key in found.keys))
            ways = [keyed, found.spellings(rows), *([found.headwords(rows)] if found.headword else [])]
            words = batch.lexicon.words()
            in_text = (
                pl.select(pl.lit(text).str.contains(normalised(pl.lit(words)), literal=True))
                .to_series()
                .to_numpy()
            )
            fits = np.zeros(len(rows), dtype=bool)
            for way in ways:
                possible = np.flatnonzero(
                    np.logical_and.reduce([in_text.take(piece) for piece in way.pieces])
                )
                texts = way.at(possible).texts(words)
                fits[possible] |= pl.select(normalised(pl.lit(texts)) == text).to_series().to_numpy()
            meanings.update((number, key) for key in key_texts(keyed.at(np.flatnonzero(fits)).pieces, words))
    return meanings


def identify(
    corpus: Corpus, queries: Sequence[Query], phrase: str, runner: Runner
) -> tuple[Query, str] | None:
    """The first query with a candidate that has the phrase as its key, spelling or headword, and that key.

    A query that has not learned from the corpus yet learns from the sentences with the phrase's last word.
    """
    found, text = Counter[Meaning](), as_key(corpus.language.casing.lower(phrase))
    with_parse = any(query.with_parse for query in queries)
    last = anchor_of(text)
    # The text may lack the ending that a headword has.
    anchors = {last, last[: max(len(last) - _LONGEST_ENDING, _SHORTEST_STEM)]}
    anchors |= {word for query in queries if query.learned for word in query.learned.sources_of(text)}
    near = excerpt(corpus, anchors, runner, with_parse)
    queries = [query.fitted(near, runner) for query in queries]
    for meanings, _ in near.scan(runner, "Searching", _meanings, queries, text, with_parse=with_parse):
        found += meanings
    if not found:
        return None
    number, key = min(
        found, key=lambda each: (each[0], each[1] != phrase, each[1] != text, -found[each], each[1])
    )
    return queries[number], key


def _keys_by_spelling(batch: Batch, query: Query, forms: pl.Series) -> Counter[tuple[str, str]]:
    pairs = Counter[tuple[str, str]]()
    for found in query.find(batch):
        spellings = found.spellings(np.arange(len(found.first)))
        words = batch.lexicon.words()
        each = pl.DataFrame({"form": spellings.texts(words), "key": key_texts(found.keys, words)})
        pairs.update(each.filter(pl.col("form").is_in(forms.implode())).iter_rows())
    return pairs


def keys_of_spellings(corpus: Corpus, query: Query, forms: pl.Series, runner: Runner) -> dict[str, str]:
    """For each of these spellings that occurs, the key that it most often has."""
    scanned = corpus.scan(runner, "Searching", _keys_by_spelling, query, forms, with_parse=query.with_parse)
    pairs = sum((each for each, _ in scanned), Counter[tuple[str, str]]())
    return dict(sorted(pairs, key=lambda pair: (pairs[pair], pair)))  # the commonest comes last
