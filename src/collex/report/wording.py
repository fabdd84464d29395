"""The words for the two kinds of candidate.

What a gold list lacks may well be true, and is not called false.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from collex.evaluation.scope import Scope

MOST_NAMED = 10


class LabelWords(NamedTuple):
    """`true` and `false` stand before a noun, `is_true` and `is_false` after "is" or alone."""

    true: str
    false: str
    is_true: str
    is_false: str
    false_mark: str
    precision: str


_CERTAIN = LabelWords("true", "false", "true", "false", "✗", "Precision")
_PARTIAL = LabelWords("listed", "unlisted", "in the list", "not in the list", "·", "Precision (lower bound)")


def wording_of(scope: Scope) -> LabelWords:
    """The words that fit the labels of a scope."""
    return _PARTIAL if scope.plan.partial else _CERTAIN


def listed(names: Sequence[str]) -> str:
    """Names for a sentence: "a, b and c". Many are cut short."""
    if len(names) > MOST_NAMED:
        names = [*names[: MOST_NAMED - 1], f"{len(names) - MOST_NAMED + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
