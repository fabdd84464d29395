"""Scored bigrams with f ≥ 3, or counted noun chunks, written to Parquet as each peer's users would.

python bench/speed/peers.py nltk|gensim|counter|noun_chunks CORPUS OUTPUT
"""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise
from pathlib import Path

import polars as pl

MIN_FREQ = 3


def sentences(path: str) -> Iterator[list[str]]:
    with Path(path).open(encoding="utf-8") as lines:
        yield from map(str.split, lines)


def nltk(path: str) -> pl.DataFrame:
    from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder

    finder = BigramCollocationFinder.from_documents(sentences(path))
    finder.apply_freq_filter(MIN_FREQ)
    scored = finder.score_ngrams(BigramAssocMeasures.likelihood_ratio)
    return pl.DataFrame([(*pair, score) for pair, score in scored], ["w1", "w2", "score"], orient="row")


def gensim(path: str) -> pl.DataFrame:
    """Phrases has no log-likelihood, so it gets away with its own, cheaper score."""
    from gensim.models.phrases import Phrases

    phrases = Phrases(sentences(path), min_count=MIN_FREQ, threshold=-1, scoring="npmi", delimiter=" ")
    scored = pl.DataFrame(list(phrases.export_phrases().items()), ["pair", "score"], orient="row")
    return scored.sort("score", descending=True)


def counter(path: str) -> pl.DataFrame:
    import pandas as pd
    from association_measures import frequencies, measures

    pairs = Counter(chain.from_iterable(map(pairwise, sentences(path))))
    firsts, seconds = Counter(), Counter()
    for (first, second), f in pairs.items():
        firsts[first] += f
        seconds[second] += f
    rows = [(a, b, f, firsts[a], seconds[b]) for (a, b), f in pairs.items() if f >= MIN_FREQ]
    table = pl.DataFrame(rows, ["w1", "w2", "f", "f1", "f2"], orient="row").with_columns(N=pairs.total())
    counts = pd.DataFrame({name: table[name].cast(pl.Int64).to_numpy() for name in ("f", "f1", "f2", "N")})
    cells = frequencies.expected_frequencies(counts, observed=True)
    return table.with_columns(score=measures.log_likelihood(cells).to_numpy()).sort("score", descending=True)


def noun_chunks(listing: str) -> pl.DataFrame:
    """Of the raw English files that are listed a line each, on all cores."""
    import spacy

    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    paths = map(Path, Path(listing).read_text("utf-8").splitlines())
    texts = (text for path in paths for text in path.read_text("utf-8").split("\n\n"))
    docs = nlp.pipe(texts, n_process=os.cpu_count(), batch_size=64)
    counts = Counter(chunk.lemma_.lower() for doc in docs for chunk in doc.noun_chunks)
    return pl.DataFrame(counts.most_common(), ["chunk", "f"], orient="row")


if __name__ == "__main__":
    peer, corpus, output = sys.argv[1:]
    {each.__name__: each for each in (nltk, gensim, counter, noun_chunks)}[peer](corpus).write_parquet(output)
