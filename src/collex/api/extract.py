"""From a corpus to a ranked table."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Unpack

import polars as pl

from collex.api.filtering import WordList, WordLists, in_enough_documents, without_known, without_stopped
from collex.api.measure_plan import plan_measures
from collex.api.options import CorpusOptions, opened, require_at_least
from collex.candidates import examples as sentences
from collex.candidates.choice import Choice
from collex.candidates.counting import Counts, Request, count
from collex.candidates.occurrences import Query
from collex.candidates.population import with_population
from collex.candidates.reference import comparable, reference_corpus, with_reference
from collex.candidates.search import Search
from collex.corpus import Corpus, CorpusLike
from collex.measures import (
    ranked,
    ranks_each_length,
)
from collex.messages import counted, log
from collex.outputs import paths_among
from collex.table import Table, with_settings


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
        stop_lists, known_lists = WordLists(stoplist, source.lang), WordLists(known, source.lang)
        query = Choice(pattern, length, pairing, node, span).query(source)
        other = None if reference is None else reference_corpus(reference, source, query)
        if other:
            query = comparable(query, other, pairing is not None)
        measures = measures if measures is None or isinstance(measures, str) else list(measures)
        plan_measures(measures, query, with_reference=other is not None)  # a wrong name fails at once
        query = with_population(query, source, runner)
        plan = plan_measures(measures, query, with_reference=other is not None)
        [counts] = count(source, [Request(query, min_freq, frozenset(plan.inputs))], runner)
        rows = plan.applied(
            with_reference(counts.rows, source, other, query, runner) if other else counts.rows
        )
        _announce(counts, source, query, min_freq)
        rows = in_enough_documents(rows, min_docs, source.totals.documents)
        for listed in stop_lists.lists:
            rows = without_stopped(rows, listed, query)
        for listed in known_lists.lists:
            rows = without_known(rows, listed, query)
        filtered, rows = (
            len(rows) < len(counts.rows),
            _top(ranked(rows, plan.ranking, seed), plan.ranking, top),
        )
        if examples:
            [found] = sentences.examples(source, [Search(query, rows["candidate"])], runner, examples)
            rows = rows.join(found, on="candidate", how="left", maintain_order="left")
    given = {
        "min_docs": min_docs > 1 and min_docs,
        "examples": examples,
        "reference": other and other.settings["corpus"],
    }
    given |= {"stoplist": stop_lists.recorded, "known": known_lists.recorded}
    settings = source.settings | query.settings | {name: value for name, value in given.items() if value}
    settings |= {
        "min_freq": min_freq,
        "top": top,
        "seed": seed,
        "measures": plan.names,
        "ranked_by": plan.ranking,
    }
    inputs = [
        *source.inputs,
        *(other.inputs if other else ()),
        *paths_among(stop_lists.paths, known_lists.paths),
    ]
    return with_settings(rows, settings | {"filtered": filtered, "base": _base_data(counts, source)}, inputs)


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
