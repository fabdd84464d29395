"""How often the verdict of `collex evaluate` sees a difference between measures that are equally good.

python bench/evaluation_errors.py [RUNS]
"""

import sys

import numpy as np

from collex.evaluation import Ranking
from collex.evaluation.verdict import REFERENCE, verdict_on

NAMES = [REFERENCE, "a", "b", "c", "d", "e"]
# Candidates and true ones: the fewest that get a verdict, and each way in which the bootstrap works.
SHAPES = [(50, 10), (250, 70), (2000, 200), (20_000, 100), (20_000, 2000)]


def false_claims(size: int, positives: int, seed: int) -> tuple[bool, bool]:
    random = np.random.default_rng(seed)
    labels = np.arange(size) < positives
    shared = 2 * labels + random.normal(size=size)
    rankings = {name: Ranking.by(shared + random.normal(size=size), labels) for name in NAMES}
    best_first = dict(sorted(rankings.items(), key=lambda item: -item[1].average_precision))
    verdict = verdict_on(best_first, rankings[REFERENCE], seed)
    return any(map(verdict.beats_frequency, NAMES)), len(verdict.rivals) < len(NAMES) - 1


def main() -> None:
    runs = int(sys.argv[1]) if sys.argv[1:] else 100
    print("| Candidates | True | One beats frequency | The best leads another |\n|--:|--:|--:|--:|")
    for size, positives in SHAPES:
        beats, leads = np.mean([false_claims(size, positives, seed) for seed in range(runs)], axis=0)
        print(f"| {size:,} | {positives:,} | {beats:.1%} | {leads:.1%} |", flush=True)


if __name__ == "__main__":
    main()
