"""The tables of a report. The terminal shows some of them too."""

from __future__ import annotations

import json
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from collex.evaluation.ranking import Ranking
from collex.evaluation.sampling import SampledCurves
from collex.evaluation.scope import Scope
from collex.evaluation.significance import LEVEL
from collex.evaluation.study import Study, comparisons
from collex.evaluation.verdict import REFERENCE
from collex.labels.matching import shown_form
from collex.messages import counted
from collex.report import numbers
from collex.report.exhibits import Column, Grid
from collex.report.numbers import count_column, decimal_column, p_column, percent_column, share_column

MEASURE = Column("measure")
CRITERIA = {
    "1": "1. true kept up",
    "2": "2. false kept down",
    "3": "3. false demoted",
    "4": "4. true promoted",
}
TEST_NAMES = {
    "fisher": "Fisher's exact test on the members that only one list has",
    "chi_squared": "The χ² test on the whole lists",
    "mcnemar": "McNemar's exact test on the candidates that only one list gets right",
}
TOP_SHOWN, LONGEST_SHOWN = 20, 60


def forms(scope: Scope, rows: Any) -> list[str]:
    """How these `rows` of a scope are shown, cut to a length that fits a table."""
    chosen = scope.rows[rows]
    written = chosen.select(shown_form(chosen)).to_series()
    return [text if len(text) <= LONGEST_SHOWN else text[: LONGEST_SHOWN - 1] + "…" for text in written]


def size_of(scope: Scope) -> str:
    """A scope in brief: "200 candidates, 50 true (25.0%)"."""
    share = f" ({numbers.percent(scope.baseline)})" if scope.size else ""
    return f"{counted(scope.size, 'candidate')}, {scope.positives:,} true{share}"


def shown_sizes(scope: Scope) -> list[int]:
    """Every n past the end of the list means the same, so one of those is enough."""
    return list(scope.plan.n[: bisect_left(scope.plan.n, scope.size) + 1])


def _by_measure(scope: Scope, values: Mapping[Column, Mapping[str, Any]]) -> tuple[list[Column], list[Any]]:
    """A row for each measure, with the columns that hold anything."""
    filled = {column: cells for column, cells in values.items() if cells}
    rows = [[name, *(cells.get(name) for cells in filled.values())] for name in scope.standings]
    return [MEASURE, *filled], rows


def _at_sizes(scope: Scope, precision_at: Sequence[int], recall_at: Sequence[int]) -> dict[Column, Any]:
    return {
        share_column(f"{letter}@{n}"): {
            name: float(figure(each, n)) for name, each in scope.standings.items()
        }
        for letter, figure, sizes in (
            ("P", Ranking.precision, precision_at),
            ("R", Ranking.recall, recall_at),
        )
        for n in sizes
    }


def _average_precisions(scope: Scope) -> dict[Column, Any]:
    return {decimal_column("AP"): {name: each.average_precision for name, each in scope.standings.items()}}


def _against_frequency(scope: Scope, gain_label: str, p_label: str) -> dict[Column, Any]:
    if not (verdict := scope.verdict):
        return {}
    gains = {
        name: verdict.bootstrap.difference(name, REFERENCE).value for name in verdict.p_against_frequency
    }
    return {
        Column("gain over frequency", numbers.signed_decimal, "number", gain_label): gains,
        p_column("p vs frequency", p_label): verdict.p_against_frequency,
    }


def _unscored(scope: Scope) -> dict[Column, Any]:
    return {
        count_column("unscored"): {
            name: each.unscored for name, each in scope.standings.items() if each.unscored
        }
    }


def standings(scope: Scope) -> Grid:
    """The table of the measures by their average precision."""
    values = _average_precisions(scope)
    caption = "AP is the mean of the precision at each true candidate."
    if verdict := scope.verdict:
        caption += " Its 95% interval and the Holm-corrected p-values come from the paired bootstrap."
        estimates = {name: verdict.bootstrap.average_precision(name) for name in scope.standings}
        values[decimal_column("from")] = {name: each.low for name, each in estimates.items()}
        values[decimal_column("to")] = {name: each.high for name, each in estimates.items()}
        values |= _against_frequency(scope, "vs frequency", "p vs frequency")
        values[p_column("p vs best")] = verdict.p_against_best
    return Grid(
        "measures", "The measures, best first", caption, *_by_measure(scope, values | _unscored(scope))
    )


def n_best(scope: Scope) -> Grid:
    """The table of each measure's precision and recall on short lists."""
    n = shown_sizes(scope)
    caption = "P@n and R@n are the precision and recall of the n best."
    return Grid("n-best", "The n-best lists", caption, *_by_measure(scope, _at_sizes(scope, n, n)))


def summary(scope: Scope, title: str) -> Grid:
    """The standings and the n-best lists in one, for a terminal."""
    n = shown_sizes(scope)
    values = _average_precisions(scope) | _at_sizes(scope, n, n[-1:] if len(n) < 4 else [])
    values |= _against_frequency(scope, "vs freq", "p")
    return Grid("summary", f"{title}: {size_of(scope)}", "", *_by_measure(scope, values))


def lengths_overview(study: Study) -> Grid:
    """The table of each measure's average precision for each length."""
    scopes = {counted(length, "word"): scope for length, scope in study.lengths.items() if scope.positives}
    names = dict.fromkeys(name for scope in (study.whole, *scopes.values()) for name in scope.standings)
    rows = [
        [
            name,
            *(
                scope.standings[name].average_precision if name in scope.standings else None
                for scope in scopes.values()
            ),
        ]
        for name in names
    ]
    rows.append(["(baseline)", *(scope.baseline for scope in scopes.values())])
    return Grid(
        "lengths", "Average precision at each length", "", [MEASURE, *map(decimal_column, scopes)], rows
    )


def top_candidates(scope: Scope, measure: str, name: str) -> Grid:
    """The table of a measure's best candidates. `name` is that of its files."""
    top = scope.rankings[measure].order[:TOP_SHOWN]
    columns = [
        count_column("rank", ""),
        Column("true", lambda true: "✓" if true else "✗", "mark", ""),
        Column("candidate"),
    ]
    rows = list(zip(range(1, TOP_SHOWN + 1), scope.labels[top].tolist(), forms(scope, top), strict=False))
    return Grid(name, measure, "", columns, rows)


def list_tests(scope: Scope) -> Grid:
    """The table of significance tests between the n-best lists of two measures."""
    columns = [Column("A"), Column("B")]
    for n in shown_sizes(scope):
        columns += [count_column(f"A@{n}"), count_column(f"B@{n}"), p_column(f"p@{n}")]
    rows: dict[tuple[str, str], list[Any]] = {pair: list(pair) for pair in scope.pairs}
    for each in comparisons(scope):
        if each["n"] in shown_sizes(scope):
            rows[each["a"], each["b"]] += [each["true_a"], each["true_b"], each["p"]]
    caption = (
        f"A@n and B@n are the true candidates among the n best. {TEST_NAMES[scope.plan.test]}, uncorrected."
    )
    return Grid("list-tests", "Pairs of n-best lists", caption, columns, list(rows.values()), grouped=True)


def stratum_figures(scope: Scope) -> Grid:
    """The table of the measures within one range of frequencies."""
    n = scope.top_tenth
    columns = [MEASURE, decimal_column("AP"), share_column(f"P@{n}")]
    rows: list[list[Any]] = [
        [name, each.average_precision, float(each.precision(n))] for name, each in scope.standings.items()
    ]
    caption = ""
    if scope.baseline_tests:
        caption = f"The top tenth (n = {n:,}) against the baseline: hypergeometric, Holm-corrected."
        columns += [p_column("p"), Column("against the baseline")]
        for row in rows:
            p, hits = scope.baseline_tests[row[0]], scope.rankings[row[0]].real_hits(np.array(n))
            row += [
                p,
                "could be chance" if p >= LEVEL else "better" if hits > n * scope.baseline else "worse",
            ]
    return Grid("measures", "The measures and the baseline", caption, columns, rows)


def strata_overview(scope: Scope) -> Grid:
    """The table of the ranges of frequencies, each with its best measure."""
    parts = {str(stratum): part for stratum, part in scope.strata.items()}
    columns = [
        Column("stratum"),
        count_column("candidates"),
        count_column("true"),
        percent_column("baseline"),
    ]
    columns += [Column("highest AP"), decimal_column("AP")]
    rows = []
    for name, part in parts.items():
        best, ranking = next(iter(part.standings.items())) if part.can_differ else (None, None)
        rows.append(
            [name, part.size, part.positives, part.baseline, best, ranking and ranking.average_precision]
        )
    return Grid("strata", "Frequency strata", "", columns, rows)


def criteria_shares(counts: dict[str, Any]) -> list[float | None]:
    """The share of each criterion's group that ends in the half where it belongs."""
    wanted = {"1": slice(3), "2": slice(3, 6), "3": slice(3, 6), "4": slice(3)}
    return [
        sum(counts[key][half]) / sum(counts[key]) if any(counts[key]) else None
        for key, half in wanted.items()
    ]


def criteria_overview(scope: Scope) -> Grid:
    """The table of how far each measure meets the four criteria."""
    columns = [MEASURE, *map(percent_column, CRITERIA.values()), Column("net gain", numbers.signed, "number")]
    rows = [[name, *criteria_shares(counts), counts["net"]] for name, counts in scope.criteria.items()]
    caption = (
        "The share of each group that ends in the right half. A random ranking scores 50% on criteria 3 "
        "and 4, so read them with the net gain: how many more true candidates the upper half holds than "
        f"under {REFERENCE}."
    )
    return Grid("criteria", "The four criteria and the net gain", caption, columns, rows)


def criteria_sixths(scope: Scope) -> Grid:
    """The table of where each criterion's candidates land, by sixths of the list."""
    columns = [Column("criterion"), MEASURE]
    for sixth in ("1st", "2nd", "3rd", "4th", "5th", "6th"):
        columns += [count_column(sixth), Column(f"{sixth} share", numbers.percent, "number share", "")]
    rows = [
        [
            criterion,
            name,
            *(cell for count in counts[key] for cell in (count, count / (sum(counts[key]) or np.nan))),
        ]
        for key, criterion in CRITERIA.items()
        for name, counts in scope.criteria.items()
    ]
    caption = "How many of each group fall into each sixth of a measure's list, and their share of the group."
    return Grid("criteria-sixths", "The four criteria in sixths", caption, columns, rows, grouped=True)


def supplement_bins(supplements: dict[str, Any]) -> list[str]:
    """The headings of the ranges in which supplements are counted, such as "3–4" and "9+"."""
    starts = supplements["from"]
    closed = [f"{a}–{b - 1}" if b > a + 1 else str(a) for a, b in pairwise(starts)]
    return [*closed, f"{starts[-1]}+"]


def supplement_counts(supplements: dict[str, Any]) -> Grid:
    """The table of true and false triples by their number of distinct supplements."""
    columns = [Column("distinct supplements"), count_column("true triples"), count_column("false triples")]
    rows = list(zip(supplement_bins(supplements), supplements["true"], supplements["false"], strict=True))
    return Grid("supplement-counts", "The same in numbers", "", columns, rows)


def estimates(sampled: SampledCurves, n: Sequence[int]) -> Grid:
    """The table of the precision that a sample estimates for the `n` best."""
    columns = [
        MEASURE,
        *map(count_column, ("n", "true", "sampled")),
        *map(share_column, ("precision", "from", "to")),
    ]
    rows = [
        [name, *row]
        for name, curve in sampled.standings(n[-1]).items()
        for row in zip(n, *(values.tolist() for values in curve.at(n)), strict=True)
    ]
    caption = (
        "The share of true candidates among a list's sampled members, with its exact 95% interval. "
        "It is empty where a list has no sampled member or reaches outside the pool."
    )
    return Grid("estimates", "Estimated precision of the n best", caption, columns, rows, grouped=True)


def at_a_glance(study: Study) -> list[tuple[str, str]]:
    """The base data as a few figures, each with its caption. What the table does not record is left out."""
    base, whole = study.base, study.whole
    types = base.get("types") or (base["rows"] if base.get("lowest_f") == 1 else None)
    hapaxes = base.get("hapaxes", base.get("row_hapaxes"))
    cut_off = f", f ≥ {base['lowest_f']:,}" if "lowest_f" in base else ""
    figures = [
        ("tokens" in base and f"{base['tokens']:,}", "occurrences"),
        (types and types != base["rows"] and f"{types:,}", "types"),
        (types and hapaxes is not None and numbers.percent(hapaxes / types), "seen once"),
        (f"{base['rows']:,}", f"in the table{cut_off}"),
        (whole.size < base["rows"] and f"{whole.size:,}", "labelled"),
        (f"{whole.positives:,}", "true"),
        (numbers.percent(whole.baseline), "baseline"),
    ]
    return [(figure, caption) for figure, caption in figures if isinstance(figure, str)]


def base_data(study: Study) -> Grid:
    """The table of the corpus's size and its numbers of candidates."""
    base, whole = study.base, study.whole
    types = base.get("types")
    # A table that starts above f = 1 says nothing about the candidates seen once.
    hapaxes = base.get("hapaxes", base["row_hapaxes"] if base.get("lowest_f") == 1 else None)
    lines = [
        ("Documents", base.get("documents"), None),
        ("Sentences", base.get("sentences"), None),
        ("Corpus tokens", base.get("corpus_tokens"), None),
        ("Candidate tokens (all occurrences)", base.get("tokens"), None),
        ("Candidate types", types, None),
        ("Types seen once", hapaxes, types or base["rows"]),
        ("Types that pass the cut-off", base.get("passed"), types),
        ("Types in the table", base["rows"], types),
        ("Their occurrences", base.get("row_tokens"), base.get("tokens")),
        ("Their lowest frequency", base.get("lowest_f"), None),
        ("Labelled", whole.size, base["rows"]),
        ("True, of the labelled", whole.positives, whole.size),
    ]
    rows = [
        [name, count, count / of if of and count <= of else None]
        for name, count, of in lines
        if count is not None
    ]
    caption = "" if types else "The table does not record the candidates below its cut-off."
    return Grid(
        "base-data",
        "The base data",
        caption,
        [Column("what", label=""), count_column("count"), percent_column("share")],
        rows,
    )


def settings(study: Study) -> Grid:
    """The table of the options that made the evaluation and its candidates."""

    def shown(value: Any) -> str:
        if isinstance(value, list):
            return ", ".join(map(shown, value[:50])) + (
                f" and {len(value) - 50:,} more" if value[50:] else ""
            )
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    own = {name: value for name, value in study.settings.items() if name != "table_settings"}
    rows = [
        [step, name, shown(value)]
        for step, chosen in (("evaluation", own), ("table", study.settings["table_settings"]))
        for name, value in chosen.items()
        if name != "base" and value not in (None, [], "") and len(chosen) > 1
    ]
    return Grid(
        "settings", "Settings", "", [Column("of the"), Column("setting"), Column("value")], rows, grouped=True
    )


def terminal_grids(study: Study, lengths_in_full: bool) -> Iterator[Grid]:
    """The main tables, narrow enough for a terminal. Strata and tests come where they were asked for."""
    if study.sampled:
        yield estimates(study.sampled, study.sampled_n)
        if (
            study.sampled.pool.top
        ):  # precision among such labels alone would only be mistaken for the estimate
            return
    lengths = ((counted(length, "word"), scope) for length, scope in study.lengths.items())
    everything = "Labelled" if study.whole.size < study.base["rows"] else "All"
    for name, scope in ((everything, study.whole), *lengths):
        if scope.standings and (scope is study.whole or (lengths_in_full and scope.positives)):
            yield summary(scope, name)
        for stratum, part in scope.strata.items() if scope.plan.strata else ():
            yield replace(stratum_figures(part), title=f"{name}, {stratum}: {size_of(part)}")
        if scope.plan.compare and scope.pairs:
            yield replace(list_tests(scope), title=f"{name}: {scope.plan.test} test at single n")
    if study.lengths and study.whole.positives and not lengths_in_full:
        yield lengths_overview(study)
