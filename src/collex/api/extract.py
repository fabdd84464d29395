"""From a corpus to a ranked table."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Unpack

import polars as pl

from collex.api.measure_plan import plan_measures
from collex.api.options import CorpusOptions, opened, require_at_least
from collex.candidates import examples as sentences
from collex.candidates.choice import Choice
from collex.candidates.counting import Counts, Request, count
from collex.candidates.filters import without_stop_words
from collex.candidates.occurrences import Query
from collex.candidates.reference import comparable, reference_corpus, with_reference
from collex.candidates.search import Search
from collex.corpus import Corpus, CorpusLike
from collex.files import PathLike, is_path
from collex.measures import (
    ranked,
    ranks_each_length,
)
from collex.messages import counted, log
from collex.table import Table, with_settings

WordList = PathLike | Iterable[str]


def extract(
    corpus: CorpusLike,
    pattern: str | None = None,
    *,
    length: int | str | Iterable[int] | None = None,
    pairing: str | None = None,
    node: str | None = None,
    span: str | int | Iterable[int] | None = None,
    min_freq: int = 2,
    min_docs: int = 1,
    stoplist: WordList | None = None,
    known: WordList | None = None,
    reference: CorpusLike | None = None,
    measures: str | Iterable[str] | None = None,
    examples: int = 0,
    top: int | None = None,
    seed: int = 0,
    **options: Unpack[CorpusOptions],
) -> Table:
    """Count a pattern's candidates in a corpus, score them and rank them, best first.

    `corpus` is a file, a folder, an index, a list of those, or spaCy Docs. The other arguments
    are the options of `collex extract`.
    """
    require_at_least(0, min_freq=min_freq, min_docs=min_docs, examples=examples)
    require_at_least(1, top=top)
    with opened(corpus, options) as (source, runner):
        stop_words, known_terms = _entries(stoplist, source.lang), _entries(known, source.lang)
        query = Choice(pattern, length, pairing, node, span).query(source)
        other = None if reference is None else reference_corpus(reference, source, query)
        if other:
            query = comparable(query, other, pairing is not None)
        plan = plan_measures(measures, query, with_reference=other is not None)
        [counts] = count(source, [Request(query, min_freq, frozenset(plan.inputs))], runner)
        rows = plan.applied(
            with_reference(counts.rows, source, other, query, runner) if other else counts.rows
        )
        rows = _filtered(rows, query, min_docs, stop_words, known_terms)
        filtered, rows = (
            len(rows) < len(counts.rows),
            _top(ranked(rows, plan.ranking, seed), plan.ranking, top),
        )
        if examples:
            [found] = sentences.examples(source, [Search(query, rows["candidate"])], runner, examples)
            rows = rows.join(found, on="candidate", how="left", maintain_order="left")
    _announce(counts, source, query, min_freq)
    given = {
        "min_docs": min_docs > 1 and min_docs,
        "examples": examples,
        "reference": other and other.settings["corpus"],
    }
    given |= {"stoplist": _recorded(stoplist, stop_words), "known": _recorded(known, known_terms)}
    settings = source.settings | query.settings | {name: value for name, value in given.items() if value}
    settings |= {
        "min_freq": min_freq,
        "top": top,
        "seed": seed,
        "measures": plan.names,
        "ranked_by": plan.ranking,
    }
    return with_settings(rows, settings | {"filtered": filtered, "base": _base_data(counts, source)})


def _entries(source: WordList | None, lang: str | None) -> list[str]:
    if source is None:
        return []
    from collex.tables import read_word_list

    return read_word_list(source, lang=lang)


def _recorded(source: WordList | None, entries: list[str]) -> Any:
    return str(source) if is_path(source) else entries


def _filtered(
    rows: pl.DataFrame, query: Query, min_docs: int, stop_words: list[str], known: list[str]
) -> pl.DataFrame:
    if min_docs > 1:
        rows = rows.filter(pl.col("docs") >= min_docs)
    if stop_words:
        rows = without_stop_words(rows, stop_words, query)
    if known:
        from collex.tables.matching import matches

        found = matches(with_settings(rows, query.settings), pl.Series(known), query.lang)["row"]
        rows = rows.filter(~pl.int_range(pl.len()).is_in(found.cast(pl.Int64).implode()))
    return rows


def _top(rows: pl.DataFrame, ranking: str, top: int | None) -> pl.DataFrame:
    if top is None:
        return rows
    return (
        rows.filter(pl.int_range(pl.len()).over("length") < top)
        if ranks_each_length(rows, ranking)
        else rows.head(top)
    )


def _base_data(counts: Counts, source: Corpus) -> dict[str, int]:
    totals = source.totals
    sizes = {"corpus_tokens": totals.tokens, "sentences": totals.sentences, "documents": totals.documents}
    return sizes | counts.base | {"passed": len(counts.rows)}


def _announce(counts: Counts, source: Corpus, query: Query, min_freq: int) -> None:
    size = f"{counted(source.totals.tokens, 'token')} in {counted(source.totals.documents, 'document')}"
    what = f"{query.name}, {query.pairing} pairing" if query.pairing else query.name
    types = counted(counts.base["types"], "candidate")
    log.info(f"{size}: {types} ({what}), {len(counts.rows):,} with f ≥ {min_freq}.")
    if query.node and not counts.base["types"]:
        log.warning(f"No word stands near {query.node!r}. Check that it occurs, and give it as its lemma.")
    elif counts.rows.is_empty():
        log.warning(
            "No candidate occurs that often. Try a lower --min-freq."
            if counts.base["types"]
            else "Nothing in the corpus fits the pattern."
        )
