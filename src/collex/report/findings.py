"""The sentences that open a report."""

from __future__ import annotations

from collections.abc import Sequence
from math import isnan
from typing import Any

from collex.evaluation.sampling import SampledCurves
from collex.evaluation.scope import Scope
from collex.evaluation.significance import LEVEL
from collex.evaluation.study import Study
from collex.evaluation.verdict import FEWEST_OF_EACH_LABEL, REFERENCE, Verdict, leaders
from collex.messages import counted
from collex.report.exhibits import Sentence
from collex.report.numbers import decimal, p_clause, percent

MOST_NAMED = 10
STATISTICS = {"cohen_kappa": "Cohen's κ", "krippendorff_alpha": "Krippendorff's α"}
RULE_WORDS = {"any": "any of them accepts", "all": "all of them accept", "majority": "more than half accept"}


def listed(names: Sequence[str]) -> str:
    """Names for a sentence: "a, b and c". Many are cut short."""
    if len(names) > MOST_NAMED:
        names = [*names[: MOST_NAMED - 1], f"{len(names) - MOST_NAMED + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def findings(study: Study, with_counts: bool = True) -> list[Sentence]:
    """A page shows the counts as figures of their own, and needs no sentence for them."""
    sentences = scope_findings(study.whole) if study.whole.rankings else []
    if study.labels["bias"]:
        sentences.insert(0, ["", "No verdict and no p-values: ", study.labels["bias"]])
    bests: dict[str, list[str]] = {}
    for length, scope in study.lengths.items():
        if scope.verdict:
            bests.setdefault(scope.verdict.best, []).append(str(length))
    if bests:
        winners = "; ".join(f"{name} at length {listed(lengths)}" for name, lengths in bests.items())
        sentences.append([f"Taking each length alone, average precision is highest for {winners}."])
    if caveats := _about_unscored(study) + _about_barren_lengths(study):
        sentences.append([" ".join(caveats)])
    if study.sampled:
        sentences[:0] = _estimated(study.sampled, study.sampled_n)
    about = _about_coverage(study) + _about_truth(study.whole) * with_counts + _about_labels(study.labels)
    about += _about_base(study.base) * with_counts
    return [*sentences, [" ".join(about)]] if about else sentences


def _estimated(sampled: SampledCurves, sizes: Sequence[int]) -> list[Sentence]:
    pool = f"{sampled.pool} ({sampled.population:,} in all)"
    drawn = f"The labels are a random sample of {sampled.size:,} from {pool}"
    sentences = [[f"{drawn}, so they give an ", "estimated precision", " of each list, with an interval."]]
    n, figures = sizes[-1], {}
    for name, curve in sampled.standings(n).items():
        _, _, value, low, high = map(float, curve.at(n))
        if not isnan(value):
            figures[name] = f"{percent(value)} (95% interval {percent(low)} to {percent(high)})"
    if figures:
        best = next(iter(figures))
        against = (
            f", against {figures[REFERENCE]} for frequency" if REFERENCE in set(figures) - {best} else ""
        )
        sentences.append([f"Among the {n:,} best it is highest for ", best, f": {figures[best]}{against}."])
    return sentences


def _about_unscored(study: Study) -> list[str]:
    """Putting a whole class of candidates last can make or break a measure, whatever its scores are worth."""
    whole = study.whole
    gaps = {name: ranking.unscored for name, ranking in whole.standings.items() if ranking.unscored}
    if not gaps:
        return []
    one, words = len(gaps) == 1, study.lengths.get(1)
    subject = f"{listed(list(gaps))} {'gives' if one else 'give'} no score to"
    if words and all(name not in words.standings and gap == words.size for name, gap in gaps.items()):
        subject = subject if len(gaps) < 4 else f"{len(gaps)} of the measures give no score to"
        return [
            f"{subject} the {counted(words.size, 'single word')}, which tie last. "
            f"To compare {'it' if one else 'them'} fairly, take each length alone."
        ]
    most = f"{'up to ' if len(set(gaps.values())) > 1 else ''}{counted(max(gaps.values()), 'candidate')}"
    return [f"{subject} {most}. Unscored candidates tie last."]


def _about_barren_lengths(study: Study) -> list[str]:
    sizeable = {
        length: scope for length, scope in study.lengths.items() if scope.size >= study.whole.size / 20
    }
    barren = [str(length) for length, scope in sizeable.items() if not scope.positives]
    if not (barren and study.whole.positives):
        return []
    return [f"No candidate of length {listed(barren)} is true, which favours measures that rank those low."]


def _about_base(base: dict[str, Any]) -> list[str]:
    if not (base.get("types") and {"tokens", "hapaxes", "passed"} <= set(base)):
        return []
    return [
        f"The corpus gave {base['tokens']:,} occurrences of {counted(base['types'], 'candidate')}: "
        f"{percent(base['hapaxes'] / base['types'])} were seen once, "
        f"and {base['passed']:,} passed the cut-off."
    ]


def _about_coverage(study: Study) -> list[str]:
    labelled, rows = study.whole.size, study.base["rows"]
    figures = "other figures" if study.sampled else "figures"
    told = f"The {figures} describe only the {counted(labelled, 'labelled candidate')}, not all {rows:,}."
    return [told] if labelled < rows else []


def _about_truth(whole: Scope) -> list[str]:
    true = f"{whole.positives:,} {'is' if whole.positives == 1 else 'are'} true"
    return [f"Of {counted(whole.size, 'candidate')}, {true}, a baseline of {percent(whole.baseline)}."]


def _about_labels(labels: dict[str, Any]) -> list[str]:
    told = []
    if labels["kind"] != "column":
        source = "gold list" if labels["kind"] == "gold" else "labels"
        entries = counted(labels["entries"], "entry", "entries")
        told.append(f"In the {source}, {labels['matched']:,} of {entries} matched.")
    if agreed := labels.get("agreement"):
        value = "undefined" if agreed["value"] is None else decimal(agreed["value"])
        told.append(
            f"With {len(labels['annotators'])} annotators, a candidate is true if "
            f"{RULE_WORDS[labels['rule']]} it. {STATISTICS[agreed['statistic']]} is {value} "
            f"on the {agreed['shared']:,} that several judged."
        )
    return told


def scope_findings(scope: Scope) -> list[Sentence]:
    """The sentences that sum up how the measures did on these candidates."""
    if not scope.standings:
        return [["No measure has a score for these candidates."]]
    if not scope.can_differ:
        which = "Every" if scope.positives else "No"
        return [[f"{which} labelled candidate is true, so no ranking is better than another."]]
    if not scope.plan.tested:
        return []
    if scope.verdict is None:
        needs = f"a test of average precision needs {FEWEST_OF_EACH_LABEL} true and as many false candidates."
        return [["", "Too few labels for a verdict: ", needs]]
    where = _where(scope)
    if where and len(scope.verdict.rivals) == len(scope.standings) - 1:
        where[-1] += " That could be chance too."
    sentences = [_best(scope, scope.verdict), where, _against_frequency(scope, scope.verdict)]
    return [sentence for sentence in sentences if sentence]


def _best(scope: Scope, verdict: Verdict) -> Sentence:
    value, low, high = map(decimal, verdict.bootstrap.average_precision(verdict.best))
    figure = f"an average precision of {value} (95% interval {low} to {high})."
    if len(scope.standings) == 1:
        return ["", verdict.best, f" has {figure}"]
    if not verdict.rivals:
        return [
            "",
            verdict.best,
            f" ranks best, with {figure} It leads every other measure by more than chance.",
        ]
    rivals = listed(verdict.rivals)
    return ["", verdict.best, f" ranks best, with {figure} Its lead over {rivals} could be chance."]


def _where(scope: Scope) -> Sentence:
    runs = leaders(scope.standings) if len(scope.standings) > 1 else []
    if not runs:
        return []
    if len(runs) == 1:
        return ["Throughout the upper half of the list, ", runs[0][0], " is the most precise."]
    sentence = ["Along the list, the most precise is "]
    for at, (name, _, last) in enumerate(runs):
        reach = f"{last / scope.size:.0%}"
        stretch = f" down to {reach}" if at else f" in the top {reach} ({last:,} candidates)"
        sentence += [name, stretch + ("." if at == len(runs) - 1 else ", then ")]
    return sentence


def _against_frequency(scope: Scope, verdict: Verdict) -> Sentence:
    if scope.frequency is None:
        return ["The table has no frequencies (a column f), so there is no test against frequency."]
    if not verdict.p_against_frequency:
        return []
    name = next(name for name in scope.standings if name != REFERENCE)
    p, (gain, _, _) = verdict.p_against_frequency[name], verdict.bootstrap.difference(name, REFERENCE)
    values = (decimal(ranking.average_precision) for ranking in (scope.standings[name], scope.frequency))
    evidence = f" ({' against '.join(values)}; {p_clause(p)}, paired bootstrap with Holm's correction)."
    winners = [each for each in scope.standings if each != name and verdict.beats_frequency(each)]
    if verdict.beats_frequency(name):
        others = f" So {'does' if len(winners) == 1 else 'do'} {listed(winners)}." if winners else ""
        return [f"{name} ", "beats frequency by more than chance", evidence + others]
    if winners:
        steadier = f" The smaller but steadier lead of {listed(winners)} is more than chance."
        return [f"The lead of {name} over frequency ", "could be chance", evidence + steadier]
    standing = "is behind it" if p < LEVEL and gain < 0 else "cannot be told from it"
    return ["", "No measure beats frequency by more than chance", f": {name} {standing}{evidence}"]


def bound_findings(bound: dict[str, Any]) -> list[str]:
    """The result of `collex.estimate` in words."""
    pool = f" ({bound['settings']['pool']})" if "pool" in bound["settings"] else ""
    return [
        f"True in the sample: {bound['hits']:,} of {bound['sample']:,} ({bound['proportion']:.2%}).",
        f"That suggests about {bound['expected_count']:,.0f} among all {bound['population']:,}{pool}.",
        f"With {bound['confidence'] * 100:.10g}% confidence "
        f"there are at most {bound['upper_count']:,} ({bound['upper']:.2%}).",
    ]
