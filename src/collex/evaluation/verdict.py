"""Which measure is best, where, and whether its lead is more than chance."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from collex.evaluation.bootstrap import Bootstrap, bootstrap_rankings, holm
from collex.evaluation.ranking import Ranking
from collex.evaluation.significance import LEVEL

FEWEST_OF_EACH_LABEL = 10
REFERENCE = "frequency"
PARTS_OF_THE_LIST = (0.01, 0.05, 0.1, 0.25, 0.5)
NEAR_ENOUGH = 0.99  # of the highest precision: measures that rank almost alike must not take turns


@dataclass(frozen=True)
class Verdict:
    """The p-values are Holm-corrected."""

    best: str
    bootstrap: Bootstrap
    p_against_frequency: dict[str, float]
    p_against_best: dict[str, float]

    @property
    def rivals(self) -> list[str]:
        """The measures that cannot be told from the best."""
        return [name for name, p in self.p_against_best.items() if p >= LEVEL]

    def beats_frequency(self, name: str) -> bool:
        """Whether this measure's AP is significantly above that of frequency."""
        p = self.p_against_frequency.get(name, 1.0)
        return p < LEVEL and self.bootstrap.difference(name, REFERENCE).value > 0


def verdict_on(rankings: Mapping[str, Ranking], frequency: Ranking | None, seed: int) -> Verdict:
    """`rankings` come best first."""
    best, *others = rankings
    bootstrap = bootstrap_rankings({**rankings, **({REFERENCE: frequency} if frequency else {})}, seed)
    p, names = bootstrap.p_values(), bootstrap.names
    against_frequency = {}
    if frequency:
        challengers = [name for name in rankings if name != REFERENCE]
        raw = np.delete(p[names.index(REFERENCE)], names.index(REFERENCE))
        against_frequency = dict(zip(challengers, holm(raw).tolist(), strict=True))
    # The best was picked after the fact, so any pair might have been the one reported: correct for all.
    against_best = dict(zip(others, holm(p[np.triu_indices(len(rankings), 1)]).tolist(), strict=False))
    # Frequency was fixed beforehand, and a pair must not have two p-values.
    for name in others:
        if frequency and REFERENCE in (best, name):
            against_best[name] = against_frequency[name if best == REFERENCE else best]
    return Verdict(best, bootstrap, against_frequency, against_best)


def leaders(rankings: Mapping[str, Ranking]) -> list[tuple[str, int, int]]:
    """Who has the highest mean precision in each part of the list's upper half: name, first n, last n.

    `rankings` come best first, and a near draw goes to the better.
    """
    size = next(iter(rankings.values())).size
    ends = sorted({round(share * size) for share in PARTS_OF_THE_LIST if share * size >= 20})
    parts = []
    for start, end in pairwise([0, *ends]):
        n = np.arange(start + 1, end + 1)
        means = {name: ranking.precision(n).mean() for name, ranking in rankings.items()}
        enough = NEAR_ENOUGH * max(means.values())
        parts.append((next(name for name, mean in means.items() if mean >= enough), start + 1, end))
    runs = (list(run) for _, run in groupby(parts, key=lambda part: part[0]))
    return [(run[0][0], run[0][1], run[-1][2]) for run in runs]
