"""What the page shows of all annotators together: their disputes, and the glossary that they make."""

from __future__ import annotations

from typing import Any

import polars as pl

from collex.glossary.entries import glossary, repeated_terms
from collex.labels.matching import Matcher
from collex.labels.store import Store
from collex.labels.summary import summarise
from collex.labels.votes import counting, form_clashes, form_of_vote, votes_of

_DISPUTES_SHOWN = 1_000
_TERMS_PREVIEWED = 500


def disputes(store: Store, matcher: Matcher, annotator: str) -> dict[str, Any]:
    """Counts and agreement, and under `terms` those with opposite labels or different corrections.

    Each term has the `key` by which this annotator judges it, its `votes`, and the correction that `counts`.
    """
    summary = summarise(store, matcher)
    clashes = {each["candidate"]: each["forms"][-1] for each in summary["form_clashes"]}
    disputed = (each["candidate"] for each in summary["disagreements"])
    keys = list(dict.fromkeys([*clashes, *disputed]))[:_DISPUTES_SHOWN]
    votes = counting(votes_of(store.current(), matcher)).filter(pl.col("key").is_in(keys)).sort("annotator")
    own_key = pl.col("candidate").filter(pl.col("annotator") == annotator, ~pl.col("in_table")).first()
    terms = votes.group_by("key").agg(
        own_key=own_key, form=form_of_vote().first(), votes=pl.struct("annotator", "decision", "form", "note")
    )
    by_key = terms.rows_by_key("key", named=True, unique=True)
    return {
        "annotators": summary["annotators"],
        "agreement": summary["agreement"],
        "clashes": len(clashes),
        "terms": [
            by_key[key] | {"key": by_key[key]["own_key"] or key, "counts": clashes.get(key)} for key in keys
        ],
    }


def glossary_preview(
    store: Store, matcher: Matcher, you: str, rule: str, annotator: str | None
) -> dict[str, Any]:
    """What an export with this rule, and with this annotator's labels or everyone's, will hold."""
    current = store.current()
    votes = votes_of(current if annotator is None else current.filter(annotator=annotator), matcher)
    terms = glossary(matcher, votes, rule, store.examples())
    accepted = counting(votes).filter("label")
    return {
        "annotators": current["annotator"].unique().sort().to_list(),
        "terms": len(terms),
        "yours": int(terms["key"].is_in(accepted.filter(annotator=you)["key"].implode()).sum()),
        "left_out": accepted["key"].n_unique() - len(terms),
        "without_row": int((~terms["in_table"]).sum()),
        "clashes": int(form_clashes(votes)["key"].is_in(terms["key"].implode()).sum()),
        "repeated": repeated_terms(terms),
        "first": terms.select("term", "note", "accepted_by").head(_TERMS_PREVIEWED).to_dicts(),
    }
