"""How many judgements the learner saves. Rewrites its table in the manual, and fails on a missed target.

python bench/learning.py DATA
"""

import argparse
import math
from pathlib import Path

import numpy as np
from pages import rewrite

import collex
from collex.tables import column_labels, gold_labels

BATCH = 10
FIRST = 500
MOST_SIMULATED = 4_000
KRENN_SEEDS, KRENN_TARGET = 5, 750
DOMAINS = [(domain, lang) for lang in ("en", "nl") for domain in ("corp", "equi", "wind")]
# Name, corpus, gold list, and the options of `extract`.
TERM_SETS = [
    ("MEDLINE", "medline.vrt.xz", "mesh-terms.txt", {"length": "2-4", "min_freq": 5}),
    ("GENIA", "genia.vrt.xz", "genia-terms.txt", {"length": "2-4", "min_freq": 3}),
    *(
        (f"ACTER {domain}-{lang}", f"acter/{domain}-{lang}", f"acter-{domain}-{lang}.tsv", {"lang": lang})
        for domain, lang in DOMAINS
    ),
]


def found_by(table, truth, seed, *, learn, budget):
    """After each judgement, how many are accepted. It ends at the budget, or with 80 % of the true ones."""
    learner, labels = collex.Learner(table, seed), dict(zip(table["candidate"], truth, strict=True))
    if not learn:
        return np.cumsum([labels[key] for key in learner.next(len(table))])
    judged = []
    while len(judged) < min(FIRST, len(table)) or (len(judged) < budget and sum(judged) < goal(truth)):
        batch = {key: labels[key] for key in learner.next(BATCH)}
        learner.teach(batch)
        judged += batch.values()
    return np.cumsum(judged)


def goal(truth):
    return math.ceil(0.8 * truth.sum())


def row(name, table, truth, seeds=1, target=math.inf):
    """A line of the table, and whether the learner beats the ranking and meets the target."""
    # Where 80 % is days of judging away, only the first stretch is simulated.
    budget = len(table) if goal(truth) <= MOST_SIMULATED else 0
    early, needed = [], []
    for learn in (False, True):
        runs = [found_by(table, truth, seed, learn=learn, budget=budget) for seed in range(seeds)]
        early.append(np.mean([run[:FIRST][-1] for run in runs]))
        needed.append(np.mean([np.searchsorted(run, goal(truth)) + 1 for run in runs]))
    cells = [
        name,
        f"{len(table):,}",
        f"{truth.sum():,}",
        f"`{collex.Learner(table).measure}`",
        *(f"{count:,.0f}" for count in early),
        *(f"{count:,.0f}" if budget else "–" for count in needed),
    ]
    print(line := f"| {' | '.join(cells)} |", flush=True)
    beats = needed[1] < needed[0] if budget else early[1] > early[0]
    return line, beats and needed[1] <= target


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of reference data")
    data = parser.parse_args().data
    krenn = collex.load_table(data / "tables" / "krenn_pp_verb.ds")
    rows = [row("Krenn's PP–verb pairs", krenn, column_labels(krenn), KRENN_SEEDS, KRENN_TARGET)]
    header = [
        f"| Data | Candidates | True | Default ranking | True in {FIRST}: ranking | learner "
        "| Judgements to 80 %: ranking | learner |",
        "|---|--:|--:|---|--:|--:|--:|--:|",
    ]
    for name, corpus, gold, options in TERM_SETS:
        table = collex.extract(data / "corpora" / corpus, pattern="terms", **options)
        rows.append(row(name, table, gold_labels(table, data / "gold" / gold).labels))
    rewrite("learner", "\n".join([*header, *(line for line, _ in rows)]))
    if missed := [line for line, met in rows if not met]:
        raise SystemExit("\n".join(["Missed:", *missed]))


if __name__ == "__main__":
    main()
