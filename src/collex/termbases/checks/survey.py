"""One scan of one side of a corpus for all terms of its language."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import polars as pl

from collex.corpus import Corpus
from collex.corpus.batch import Batch
from collex.corpus.running_text import running_text, sentence_bounds
from collex.running import Runner
from collex.search.examples import example_ranks
from collex.termbases.checks.compounds import in_compounds
from collex.termbases.checks.matching import find_terms
from collex.termbases.checks.term_list import TermsToFind


@dataclass(frozen=True)
class TermSurvey:
    """What a text has of a list of terms. A `document` is its number in the corpus.

    Attributes:
        faults: The variants and forbidden terms in each `document`: `term`, `finding`, `found`, `f`, the
            document's id as `place`, and for the best in a batch an `example` with its `rank`.
        present: Each `document` and `term` that it has, even inside a longer term or a compound. `counts` is
            true if the term also stands there by itself.
        filled: Each `document` that has any words.
    """

    faults: pl.DataFrame
    present: pl.DataFrame
    filled: pl.DataFrame


def _in_batch(batch: Batch, terms: TermsToFind) -> tuple[pl.DataFrame, ...]:
    found = find_terms(batch, terms)
    finding = pl.when("is_forbidden").then(pl.lit("forbidden")).when("is_variant").then(pl.lit("variant"))
    faults = found.filter("counts").with_columns(finding=finding).drop_nulls("finding")
    tokens = faults["token"].to_numpy()
    faults = faults.with_columns(rank=example_ranks(batch, terms.language, tokens, tokens))
    faults = faults.group_by("term", "finding", "found", "document", maintain_order=True).agg(
        pl.col("token").get(pl.col("rank").arg_min()), pl.min("rank"), f=pl.len()
    )
    best = faults.sort("rank", "token").unique(["term", "found"], keep="first").select("token").unique()
    examples = best.with_columns(
        example=running_text(batch, *sentence_bounds(batch, best["token"].to_numpy()))
    )
    as_parts = in_compounds(batch, terms).with_columns(counts=False)
    present = pl.concat([found.select(as_parts.columns), as_parts], how="vertical_relaxed")
    return (
        faults.join(examples, on="token", how="left", maintain_order="left").drop("token"),
        present.group_by("document", "term").agg(pl.col("counts").any()),
        pl.DataFrame({"document": np.flatnonzero(batch.document_sizes)}),
    )


def survey_of(side: Corpus, terms: TermsToFind, runner: Runner) -> TermSurvey:
    """Read a corpus, or one side of a memory, and note where it has these terms."""
    results = []
    for (faults, *others), place in side.scan(runner, "Checking", _in_batch, terms):
        faults = faults.with_columns(place=pl.Series(place.document_names).gather(faults["document"]))
        number = pl.col("document").cast(pl.Int64) + place.first_document
        results.append([frame.with_columns(number) for frame in (faults, *others)])
    return TermSurvey(*(pl.concat(frames) for frames in zip(*results, strict=True)))
