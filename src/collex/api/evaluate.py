"""How well measures rank the true candidates of a table."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

import polars as pl

from collex import limits
from collex.api.judgements import Judgements, judgements, source_name
from collex.api.result import Evaluation
from collex.errors import CollexError, unknown_name
from collex.evaluation.annotators import RULES
from collex.evaluation.sampling import SampledCurves, sampled_curves
from collex.evaluation.scope import Plan, compares_across, scopes_of, usual_sizes
from collex.evaluation.significance import TESTS
from collex.evaluation.strata import parse_strata
from collex.evaluation.study import Study, base_data
from collex.measures import add_measures, default_measures, parse_measure
from collex.messages import log, some
from collex.privacy import without_folders
from collex.table import settings_of
from collex.tables import load_table
from collex.tables.names import COUNTS
from collex.version import __version__

LEARNED = "learned"


def evaluate(
    table: Any,
    *,
    gold: Any = None,
    labels: Any = None,
    label_column: str | None = None,
    measures: str | Sequence[str] | None = None,
    n: int | Sequence[int] | None = None,
    strata: str | Iterable[str | tuple[int, int | None]] | None = None,
    compare: str | Sequence[str | tuple[str, str]] | None = None,
    test: str = "fisher",
    rule: str = "any",
    seed: int = 0,
    lang: str | None = None,
    encoding: str | None = None,
) -> Evaluation:
    """Compare the rankings of a table's measures with what is known to be true.

    `table` is a path, or a Polars or pandas frame. The truth comes from one of `gold` (a list of the
    true candidates, or its path), `labels` (a label file, sample sheet, store, frame or dict, or a list
    of them, one for each annotator) and `label_column`; without any, from a column `label` or `b.TP`.
    `measures` may name any numeric column, as "NAME:asc" if low scores rank first. `compare` holds pairs
    of measures whose n-best lists are tested against each other, and `strata` reads "3,4-9,10-".
    """
    for kind, name, known in (("test", test, TESTS), ("rule for several annotators", rule, RULES)):
        if name not in known:
            raise unknown_name(kind, name, known)
    sizes, pairs, ranges = _sizes(n), _pairs(compare), None if strata is None else parse_strata(strata)
    frame: pl.DataFrame = load_table(table, encoding=encoding)
    recorded = settings_of(frame)
    if frame.is_empty():
        raise CollexError(
            f"{source_name(table) or 'The table'} has no candidates. Extract with a lower --min-freq."
        )
    if ranges and "f" not in frame.columns:
        raise CollexError("--strata needs each candidate's frequency, and the table has no column f.")
    judged = judgements(frame, gold, labels, label_column, rule, lang, encoding)
    names = _measure_names(frame, measures, pairs, label_column)
    about = dict(judged.about)
    if LEARNED in (parse_measure(name)[0] for name in names):
        if LEARNED not in frame.columns:
            frame = frame.with_columns(_learned(frame, judged.labels, label_column, seed))
        elif (recorded.get(LEARNED) or {}).get("biased") and not about["bias"]:
            about["bias"] = "the measure learned was trained on biased labels. To test the others, name them."
    frame = add_measures(frame, names)
    plan = Plan(sizes or usual_sizes(judged.labels.count()), ranges, pairs, test, seed, not about["bias"])
    sampled = _sampled(frame, judged, names)
    settings = {
        "collex": __version__,
        "table": source_name(table),
        "gold": source_name(gold),
        "labels": list(
            filter(None, map(source_name, labels if isinstance(labels, list | tuple) else [labels]))
        ),
        "label_column": label_column,
        "measures": names,
        "n": list(plan.n),
        "strata": [list(each) for each in ranges or []],
        "compare": [",".join(pair) for pair in pairs],
        "test": test,
        "rule": about.get("rule"),
        "seed": seed,
        "lang": lang,
        "encoding": encoding,
        "sample": judged.design,
        "table_settings": recorded,
    }
    settings = without_folders(settings)
    whole, lengths = scopes_of(frame, judged.labels, names, plan)
    sampled_n = sizes or usual_sizes(sampled.reach if sampled else 1)
    return Evaluation(Study(whole, lengths, about, base_data(frame, recorded), sampled, sampled_n, settings))


def _sizes(n: int | Sequence[int] | None) -> list[int]:
    sizes: list[Any] = [] if n is None else list(n) if isinstance(n, Iterable) else [n]
    for size in sizes:
        if not (isinstance(size, Integral) and 0 < int(size) < 2**63):
            raise CollexError(f"--n is the length of a list, such as 500, not {size!r}.")
    return sorted(set(map(int, sizes)))


def _pairs(compare: str | Sequence[str | tuple[str, str]] | None) -> list[tuple[str, str]]:
    pairs = []
    for given in [compare] if isinstance(compare, str) else compare or []:
        names = [name.strip() for name in given.split(",")] if isinstance(given, str) else list(given)
        if len(names) != 2 or not all(names):
            raise CollexError(f"--compare takes two measures, such as mi,t_score, not {given!r}.")
        pairs.append((names[0], names[1]))
    return list(dict.fromkeys(pairs))


def usual_measures(frame: pl.DataFrame, label_column: str | None = None) -> list[str]:
    """The known measures that a table holds or gives. If that is at most frequency, its own columns too."""
    known = default_measures(frame)
    skipped = {name.lower() for name in (*COUNTS, *known, "label", "id", label_column or "")}
    own = [
        column.name
        for column in frame
        if column.dtype.is_numeric()
        and column.count()
        and column.name.lower() not in skipped
        and column.name[:2] != "b."
    ]
    names = known + (own if set(known) <= {"frequency"} else [LEARNED] * (LEARNED in own))
    if not names:
        raise CollexError("The table has neither counts (f, f1, f2, N) nor a column of scores. Add either.")
    return names


def _measure_names(
    frame: pl.DataFrame,
    named: str | Sequence[str] | None,
    pairs: list[tuple[str, str]],
    label_column: str | None,
) -> list[str]:
    chosen = [named] if isinstance(named, str) else named or usual_measures(frame, label_column)
    names = list(dict.fromkeys([*chosen, *(name for pair in pairs for name in pair)]))
    if len(names) > limits.MAX_MEASURES:
        raise CollexError(
            f"{len(names):,} measures ({some(names)}) are more than the limit of {limits.MAX_MEASURES}. "
            "Choose some with --measure."
        )
    return names


def _learned(frame: pl.DataFrame, labels: pl.Series, label_column: str | None, seed: int) -> pl.Series:
    from collex.labels.learner import cross_validated

    features = frame.drop(name for name in frame.columns if name.lower() == (label_column or "").lower())
    return cross_validated(features, labels, seed).alias(LEARNED)


def _sampled(frame: pl.DataFrame, judged: Judgements, names: list[str]) -> SampledCurves | None:
    design = judged.design
    if design is None:
        return None
    if judged.about["entries"] < design["size"]:
        log.warning("There are no estimated curves until every row of the sample has a label.")
        return None
    try:
        frame = add_measures(frame, design.get("measures", []))
    except CollexError:  # the sample's lists were ranked by a column that this table lacks
        curves = None
    else:
        curves = sampled_curves(
            frame, judged.labels, [name for name in names if compares_across(frame, name)], design
        )
    if curves is None:
        log.warning(
            "The sample was drawn from other candidates than this table's, so there are no estimated curves."
        )
    return curves
