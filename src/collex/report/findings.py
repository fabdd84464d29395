"""The sentences that open a report."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from collex.evaluation.scope import Scope
from collex.evaluation.significance import LEVEL
from collex.evaluation.study import Study
from collex.evaluation.verdict import FEWEST_OF_EACH_LABEL, REFERENCE, Verdict, leaders
from collex.messages import counted, some
from collex.report.exhibits import Sentence
from collex.report.numbers import decimal, p_clause, percent

STATISTICS = {"cohen_kappa": "Cohen's κ", "krippendorff_alpha": "Krippendorff's α"}
RULE_WORDS = {"any": "any of them accepts", "all": "all of them accept", "majority": "more than half accept"}


def listed(names: Sequence[str]) -> str:
    return some(list(names)) if not 1 < len(names) <= 5 else f"{', '.join(names[:-1])} and {names[-1]}"


def findings(study: Study) -> list[Sentence]:
    sentences = scope_findings(study.whole) if study.whole.rankings else []
    if study.labels["bias"]:
        sentences.insert(0, ["", "No verdict and no p-values: ", study.labels["bias"]])
    elif judged := [(length, scope.verdict) for length, scope in study.lengths.items() if scope.verdict]:
        bests = [f"{verdict.best} for {counted(length, 'word')}" for length, verdict in judged]
        sentences.append(
            [f"Taking each length alone, the highest average precision goes to {listed(bests)}."]
        )
    if study.sampled:
        pool = f"{study.sampled.pool} ({study.sampled.population:,} in all)"
        drawn = f"The labels are a random sample of {study.sampled.size:,} from {pool}"
        sentences.insert(
            0, [f"{drawn}, so they give an ", "estimated precision", " of each list, with an interval."]
        )
    about = _about_labels(study.labels, study.whole, study.base["rows"]) + _about_base(study.base)
    return [*sentences, [" ".join(about)]]


def _about_base(base: dict[str, Any]) -> list[str]:
    if not (base.get("types") and {"tokens", "hapaxes", "passed"} <= set(base)):
        return []
    return [
        f"The corpus gave {base['tokens']:,} occurrences of {counted(base['types'], 'candidate')}: "
        f"{percent(base['hapaxes'] / base['types'])} were seen once, "
        f"and {base['passed']:,} passed the cut-off."
    ]


def _about_labels(labels: dict[str, Any], whole: Scope, rows: int) -> list[str]:
    true = f"{whole.positives:,} {'is' if whole.positives == 1 else 'are'} true"
    share = f"{true}, a baseline of {percent(whole.baseline)}."
    if whole.size < rows:
        told = [
            f"The figures on labelled rows describe only those {whole.size:,}, not all "
            f"{counted(rows, 'candidate')} of the table. Of them {share}"
        ]
    else:
        told = [f"Of {counted(rows, 'candidate')}, {share}"]
    if labels["kind"] != "column":
        source = "gold list" if labels["kind"] == "gold" else "labels"
        entries = counted(labels["entries"], "entry", "entries")
        told.append(f"{labels['matched']:,} of {entries} in the {source} matched.")
    if agreed := labels.get("agreement"):
        value = "undefined" if agreed["value"] is None else decimal(agreed["value"])
        told.append(
            f"With {len(labels['annotators'])} annotators, a candidate is true if "
            f"{RULE_WORDS[labels['rule']]} it. {STATISTICS[agreed['statistic']]} is {value} "
            f"on the {agreed['shared']:,} that several judged."
        )
    return told


def scope_findings(scope: Scope) -> list[Sentence]:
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
    sentences = [_best(scope, scope.verdict), _where(scope), _against_frequency(scope, scope.verdict)]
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
