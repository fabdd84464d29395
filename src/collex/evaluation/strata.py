"""Ranges of frequency: as users write them, and as the report picks them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from collex.core.errors import CollexError
from collex.evaluation.ranking import Flags

ROUND_NUMBERS = [2, 3, *(step * 10**power for power in range(12) for step in (5, 10, 20, 30))]
# The share of rows below each cut, and the fewest rows that may stay above it.
CUTS = ((0.5, 20), (0.85, 20), (0.97, 300))


class FrequencyRange(NamedTuple):
    """The frequencies from `min_freq` to `max_freq`, which is None for no bound."""

    min_freq: int
    max_freq: int | None

    def holds(self, f: NDArray[Any]) -> Flags:
        """Which of the frequencies `f` lie in it."""
        return np.asarray((f >= self.min_freq) & (self.max_freq is None or f <= self.max_freq))

    def __str__(self) -> str:
        if self.max_freq is None:
            return f"f ≥ {self.min_freq:,}"
        return f"f = {self.min_freq:,}" + (f"–{self.max_freq:,}" if self.max_freq > self.min_freq else "")


def parse_strata(strata: str | Iterable[str | tuple[int, int | None]]) -> list[FrequencyRange]:
    """The ranges in "3,4-9,10-", in a list of such parts, or in pairs such as (10, None)."""
    parts = re.split("[,;]", strata.strip(",; ")) if isinstance(strata, str) else strata
    ranges = []
    for part in parts:
        text = part if isinstance(part, str) else f"{part[0]}-{'' if part[1] is None else part[1]}"
        found = re.fullmatch(r"(?=.*\d)(\d{0,18})([-–](\d{0,18}))?", text.replace(" ", ""))
        if found:
            high = found[3] if found[2] else found[1]
            ranges.append(FrequencyRange(int(found[1] or min(1, int(high))), int(high) if high else None))
        if not found or (high and int(high) < ranges[-1].min_freq):
            raise CollexError(
                "{text!r} is not a range of frequencies.", "Write {--strata} like 3,4-9,10-", text=text
            )
    return list(dict.fromkeys(ranges))


def default_strata(f: NDArray[Any]) -> list[FrequencyRange]:
    """The rarer half, the next third and the frequent rest, cut at round numbers. None if f hardly varies."""
    ordered = np.sort(f[f >= 0])
    below = np.searchsorted(ordered, ROUND_NUMBERS)
    starts, passed = ordered[:1].astype(np.int64).tolist(), 0
    for share, fewest in CUTS:
        allowed = np.flatnonzero((below >= passed + 20) & (len(ordered) - below >= fewest))
        if len(allowed):
            cut = allowed[np.abs(below[allowed] - share * len(ordered)).argmin()]
            starts.append(ROUND_NUMBERS[cut])
            passed = int(below[cut])
    ends = [start - 1 for start in starts[1:]]
    return list(map(FrequencyRange, starts, [*ends, None])) if ends else []
