"""What a glossary quotes from a corpus: an example and a definition for each term, with their documents."""

from __future__ import annotations

import numpy as np
import polars as pl

from collex.core.keys import tie_hash
from collex.corpus import Corpus
from collex.corpus.batch import Batch
from collex.running import Runner
from collex.search.concordance import running_text, sentence_bounds
from collex.search.definitions import definition_rank
from collex.search.examples import LONGEST_EXAMPLE, penalties
from collex.search.hits import Search, excerpt

_RANK, _TEXT = pl.col("rank"), pl.col("text")
_MOST_TOKENS_BESIDE = 8  # a term that is defined stands so near the start or the end of its sentence


def _sentences(batch: Batch, search: Search) -> pl.DataFrame:
    """A row for each hit with its sentence, how poor an example that is, and its `rank` as a definition."""
    hits = search.hits(batch)
    start, end = sentence_bounds(batch, hits["first"].to_numpy())
    hits = hits.with_columns(start=start, end=end, stop=pl.col("last") + 1)
    hits = hits.filter(pl.col("end") - pl.col("start") <= LONGEST_EXAMPLE).with_row_index("hit")
    start, first, stop, end = (
        hits[name].to_numpy().astype(np.intp) for name in ("start", "first", "stop", "end")
    )
    starts, once, place = np.unique(start, return_index=True, return_inverse=True)
    texts, ends = running_text(batch, starts, end.take(once)), end.take(once)
    sentences = pl.DataFrame(
        {"text": texts, "penalty": penalties(batch, starts, ends), "order": tie_hash(texts)}
    )
    at_edge = np.flatnonzero(np.minimum(first - start, end - stop) <= _MOST_TOKENS_BESIDE)
    bounds = {"left": (start, first), "match": (first, stop), "right": (stop, end)}
    parts = {name: running_text(batch, a.take(at_edge), b.take(at_edge)) for name, (a, b) in bounds.items()}
    ranks = pl.DataFrame(parts).with_columns(rank=definition_rank(search.query.language))["rank"]
    return sentences[place].with_columns(
        hits["candidate"],
        document=batch.documents_at(first),
        rank=ranks.clear(len(hits)).scatter(at_edge, ranks),
    )


def _example_order() -> list[pl.Expr]:
    # Another sentence than the definition shows more.
    return [~pl.col("is_given"), _RANK.is_not_null(), pl.col("penalty"), pl.col("order")]


def _best(sentences: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each candidate's best example and best definition. Of equal definitions, the text's first counts."""
    examples = sentences.sort(_example_order(), maintain_order=True)
    definitions = sentences.drop_nulls("rank").sort("rank", maintain_order=True)
    return (
        examples.unique("candidate", keep="first", maintain_order=True),
        definitions.unique("candidate", keep="first", maintain_order=True),
    )


def _quotable(batch: Batch, search: Search, given: pl.Series) -> pl.DataFrame:
    is_given = (pl.col("candidate") + "\n" + _TEXT).is_in(given.implode())
    return pl.concat(_best(_sentences(batch, search).with_columns(is_given=is_given)))


def quotations(corpus: Corpus, search: Search, runner: Runner, given: pl.DataFrame) -> pl.DataFrame:
    """For each `candidate` that occurs: `example`, `example_source`, `definition` and `definition_source`.

    `given` has a `candidate` and an `example` that was chosen before. It stays if the corpus has it.
    """
    pairs = (given["candidate"] + "\n" + given["example"]).drop_nulls()
    near = excerpt(corpus, search.sieve, runner, search.with_parse)
    kept: list[pl.DataFrame] = []
    for found, place in near.scan(runner, "Quoting", _quotable, search, pairs, with_parse=search.with_parse):
        kept.append(
            found.with_columns(
                document=pl.Series(place.document_names, dtype=pl.String).gather(found["document"])
            )
        )
        if sum(map(len, kept)) > 4 * len(search.candidates):
            kept = list(_best(pl.concat(kept)))
    examples, definitions = _best(pl.concat(kept))
    return examples.select("candidate", example=_TEXT, example_source="document").join(
        definitions.select("candidate", definition=_TEXT, definition_source="document"),
        on="candidate",
        how="left",
    )
