"""An evaluation laid out as the sections of a report."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from collex.evaluation.criteria import criteria_groups
from collex.evaluation.ranking import Counts, Floats, Ranking
from collex.evaluation.sampling import SampledCurves
from collex.evaluation.scope import Scope
from collex.evaluation.significance import chi_squared_band, stretches
from collex.evaluation.study import Study
from collex.evaluation.verdict import REFERENCE, Verdict
from collex.messages import counted
from collex.report import charts, grids
from collex.report.charts import finished
from collex.report.curves import MOST_LINES, Styles, curves, drawn_sizes, styles_of, with_stretches
from collex.report.exhibits import Chart, Grid, Section
from collex.report.findings import findings, listed, scope_findings
from collex.report.numbers import signed

MOST_PANELS = 30  # the measures that get a chart or list of their own
OPEN_LISTS = 6
SCATTER_POINTS = 40_000  # in the whole report
LEGEND_HINT = "Click names in the legend to show only those lines."


def layout(study: Study) -> Section:
    """The whole report. Its exhibits have distinct names that are safe as file names."""
    scopes = [study.whole, *study.lengths.values()]
    styles = styles_of([name for scope in scopes for name in scope.standings] + study.settings["measures"])
    points = min(SCATTER_POINTS // sum(min(len(scope.standings), MOST_PANELS) or 1 for scope in scopes), 1000)
    sections = []
    if study.sampled and study.sampled.standings(1):
        sections.append(_estimates(study.sampled, study.sampled_n, study.whole.baseline, styles))
    estimated = len(sections)
    sections += _scope_sections(study.whole, styles, points)
    if study.sampled and study.whole.standings:
        sections[
            estimated
        ].introduction = (
            "From here on, the lists hold the labelled candidates alone, and n counts only those."
        )
    lengths: list[Section | Grid] = []
    for length, scope in study.lengths.items():
        title = f"{counted(length, 'word')}: {grids.size_of(scope)}"
        parts = _scope_sections(scope, styles, points)
        section = Section(title, "", parts, scope_findings(scope), folded=bool(study.whole.standings))
        lengths.append(_named(f"length-{length}", section))
    if lengths:
        lengths[:0] = [grids.lengths_overview(study)] if study.whole.positives else []
        introduction = "Each length as a list of its own. Scores such as lpm compare only within one length."
        sections.insert(estimated + 1, Section("By length", introduction, lengths))
    sections.append(Section("Data and settings", "", [grids.base_data(study), grids.settings(study)]))
    return Section("Which measure ranks best?", "", sections, findings(study, with_counts=False))


def _named(prefix: str, section: Section) -> Section:
    for exhibit in section.exhibits():
        exhibit.name = f"{prefix}-{exhibit.name}"
    return section


def _slug(at: int, name: str) -> str:
    return f"{at}-{re.sub('[^a-z0-9_]+', '-', name.lower())[:40]}".strip("-")


def _drawn(scope: Scope) -> dict[str, Ranking]:
    """As many of the best as lines can be told apart, with frequency and those asked to be compared."""
    asked = {REFERENCE, *(name for pair in scope.plan.compare for name in pair)}
    best = next(iter(scope.standings))
    chosen = sorted(scope.standings, key=lambda name: name != best and name not in asked)[:MOST_LINES]
    return {name: ranking for name, ranking in scope.standings.items() if name in chosen}


def _scope_sections(scope: Scope, styles: Styles, points: int) -> list[Section]:
    if not scope.standings:
        return []
    if not scope.can_differ:
        return [Section("Precision and recall", "", [grids.n_best(scope)]), _top_candidates(scope)]
    intervals = [_intervals(scope, scope.verdict, styles)] if scope.verdict else []
    figures: list[Grid | Chart] = [_precision(scope, styles), *intervals, grids.standings(scope)]
    figures += [_recall(scope, styles), grids.n_best(scope)]
    sections = [Section("Precision and recall", "", figures), _top_candidates(scope)]
    if scope.plan.tested:
        sections.append(_tests(scope))
    if scope.strata:
        sections.append(_strata(scope, styles))
    if scope.frequency and len(scope.criteria) > 1:
        sections.append(_criteria(scope, scope.frequency, points))
    if scope.supplements:
        sections.append(_supplements(scope.supplements))
    return sections


def _top_candidates(scope: Scope) -> Section:
    names = list(scope.standings)[:MOST_PANELS]
    lists = {
        name: grids.top_candidates(scope, name, f"top-{_slug(at, name)}") for at, name in enumerate(names, 1)
    }
    shown = sorted(names, key=lambda name: name != REFERENCE)[:OPEN_LISTS]
    parts: list[Section | list[Grid]] = [[lists[name] for name in names if name in shown]]
    if rest := [name for name in names if name not in shown]:
        parts.append(Section(listed(rest), "", [[lists[name] for name in rest]], folded=True))
    return Section("Top candidates", "The top of each measure's list: ✓ is true and ✗ is false.", parts)


def _intervals(scope: Scope, verdict: Verdict, styles: Styles) -> Chart:
    estimates = {
        name: verdict.bootstrap.average_precision(name) for name in list(scope.standings)[:MOST_PANELS]
    }
    spec = charts.interval_dots(estimates, {name: styles[name].colour for name in estimates}, scope.baseline)
    caption = (
        "With 95% intervals. Two measures can differ by more than chance although their intervals overlap, "
        "since both rank the same candidates."
    )
    return Chart("average-precision", "Average precision", caption, finished(spec))


def _ceiling(n: Counts, lines: Mapping[str, Floats]) -> float:
    """The first few candidates swing between 0 and 100%, and must not flatten the rest of the chart."""
    settled = n >= min(20, n[-1] // 20)
    return float(min(1.1 * max(np.nan_to_num(line[settled]).max() for line in lines.values()), 1)) or 1.0


def _precision(scope: Scope, styles: Styles, small: bool = False) -> Chart:
    n, drawn = drawn_sizes(scope.size), _drawn(scope)
    lines = {name: ranking.precision(n) for name, ranking in drawn.items()}
    best, banded = next(iter(lines)), scope.plan.tested and not small
    spec = curves(
        n,
        lines,
        styles,
        title="Precision",
        top=_ceiling(n, lines),
        baseline=np.full(len(n), scope.baseline),
        band=chi_squared_band(lines[best], n) if banded else None,
        small=small,
    )
    caption = ["The share of true candidates among the n best.", LEGEND_HINT]
    if len(drawn) < len(scope.standings):
        caption.append(
            f"{len(drawn)} of {len(scope.standings)} measures are drawn; --measure chooses others."
        )
    if banded:
        caption.insert(1, f"A χ² test could not tell a precision inside the grey band from that of {best}.")
    if banded and (pairs := [pair for pair in scope.pairs if set(pair) <= set(drawn)][:MOST_LINES]):
        found = {(a, b): stretches(drawn[a], drawn[b], n, scope.plan.test) for a, b in pairs}
        spec = with_stretches(spec, found, scope.size)
        caption.insert(2, "The bars are tests at single points, so some appear by chance alone.")
    return Chart("precision", "Precision", "" if small else " ".join(caption), finished(spec))


def _recall(scope: Scope, styles: Styles, small: bool = False) -> Chart:
    n = drawn_sizes(scope.size)
    lines = {name: ranking.recall(n) for name, ranking in _drawn(scope).items()}
    spec = curves(n, lines, styles, title="Recall", baseline=n / scope.size, small=small)
    caption = "" if small else "The share of all true candidates that the n best hold."
    return Chart("recall", "Recall", caption, finished(spec))


def _tests(scope: Scope) -> Section:
    introduction = (
        "These tests look at one list size at a time. Two equally good rankings often differ at some n "
        "by chance, so the verdict rests on the bootstrap of average precision instead."
    )
    parts = [grids.list_tests(scope)] if scope.pairs else []
    return Section(
        "Tests on n-best lists",
        introduction,
        [*parts, replace(grids.stratum_figures(scope), name="baseline")],
    )


def _strata(scope: Scope, styles: Styles) -> Section:
    parts: list[Section | Grid] = [grids.strata_overview(scope)]
    for stratum, part in scope.strata.items():
        if part.can_differ:
            pair = [_precision(part, styles, small=True), _recall(part, styles, small=True)]
            section = Section(f"{stratum}: {grids.size_of(part)}", "", [pair, grids.stratum_figures(part)])
            parts.append(
                _named(
                    f"f-{stratum.min_freq}-{'up' if stratum.max_freq is None else stratum.max_freq}", section
                )
            )
    introduction = (
        "A measure that is good for frequent candidates may be no use for rare ones. "
        "A stratum keeps its candidates' scores, and has a baseline of its own."
    )
    return Section("Frequency strata", introduction, parts)


def _criteria(scope: Scope, frequency: Ranking, points: int) -> Section:
    groups = criteria_groups(frequency.ranks, scope.labels)
    members = [frequency.order[groups[key][frequency.order]] for key in "34"]
    rows = np.concatenate(
        [group[np.linspace(0, len(group) - 1, min(len(group), points // 2)).astype(int)] for group in members]
    )
    words, scatters = grids.forms(scope, rows), []
    for at, name in enumerate([name for name in scope.standings if name != REFERENCE][:MOST_PANELS], 1):
        _, _, *shares = grids.criteria_shares(scope.criteria[name])
        moves = [
            f"{verb} {share:.0%}"
            for verb, share in zip(("demotes", "promotes"), shares, strict=True)
            if share is not None
        ]
        caption = ", ".join([*moves, f"net {signed(scope.criteria[name]['net'])}"])
        spec = charts.rank_scatter(
            words, frequency.ranks[rows] + 1, scope.rankings[name].ranks[rows] + 1, name, scope.size
        )
        scatters.append(Chart(f"ranks-{_slug(at, name)}", name, caption, finished(spec)))
    all_members = sum(map(len, members))
    plots = (
        "A good measure moves the frequent false candidates (criterion 3) into the lower left, and the "
        "rare true ones (criterion 4) into the upper right. The diagonal is frequency's order."
    ) + (
        f" {len(rows):,} of the {all_members:,} are drawn, evenly spread." if len(rows) < all_members else ""
    )
    introduction = (
        "Wermter & Hahn (2006) split the list by frequency into a frequent and a rare half, "
        "and ask where a measure moves the true and the false candidates of each."
    )
    parts = [grids.criteria_overview(scope), grids.criteria_sixths(scope)]
    return Section(
        "The four criteria", introduction, [*parts, Section("Rank against rank", plots, [scatters])]
    )


def _supplements(supplements: dict[str, Any]) -> Section:
    counts = {label: supplements[label] for label in ("true", "false")}
    spec = charts.paired_bars(grids.supplement_bins(supplements), counts, "Distinct supplements")
    introduction = (
        "A supplement is what stands between the preposition and the noun. The measure lsm assumes that "
        "collocations allow few different ones. A frequent triple has had more chances to show many."
    )
    chart = Chart("supplements", "Distinct supplements of true and false triples", "", finished(spec))
    return Section("Supplements", introduction, [chart, grids.supplement_counts(supplements)])


def _estimates(sampled: SampledCurves, sizes: Sequence[int], share: float, styles: Styles) -> Section:
    n = drawn_sizes(sampled.reach)
    baseline = (
        None if sampled.pool.top else np.full(len(n), share)
    )  # the tops of the lists tell of no baseline
    estimates = {
        name: curve.at(n) for name, curve in list(sampled.standings(sizes[-1]).items())[:MOST_PANELS]
    }
    lines = {name: estimate.precision for name, estimate in estimates.items()}

    def chart(names: Sequence[str], **more: Any) -> dict[str, Any]:
        chosen = {name: lines[name] for name in names}
        return finished(
            curves(
                n, chosen, styles, title="Estimated precision", in_percent=False, baseline=baseline, **more
            )
        )

    together = Chart(
        "estimated-precision",
        "All measures",
        LEGEND_HINT,
        chart(list(lines)[:MOST_LINES], top=_ceiling(n, lines)),
    )
    each = [
        Chart(
            f"estimated-{_slug(at, name)}",
            name,
            "",
            chart([name], band=(estimate.low, estimate.high), small=True),
        )
        for at, (name, estimate) in enumerate(estimates.items(), 1)
    ]
    intervals = Section("With intervals", "The grey band is the exact 95% interval at each single n.", [each])
    introduction = (
        f"These curves stand for the whole lists, labelled or not. The sample is from {sampled.pool}."
    )
    return Section(
        "Estimated precision", introduction, [together, intervals, grids.estimates(sampled, sizes)]
    )
