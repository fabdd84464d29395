"""The parts of `combined` that tell from all uses of an adjective or a verb whether it collocates."""

from __future__ import annotations

from polars import Expr

from collex.measures.registry import measure

# Added to a word's uses, so that a rare word counts as an ordinary one.
_ADJECTIVE_PRIOR, _PRIOR = 20, 10
# Added to a share, so that in a language without such uses all words score alike.
_FLOOR = 0.02


def _log_share(count: Expr, uses: Expr) -> Expr:
    return ((count + 1) / (uses + _PRIOR) + _FLOOR).log()


def _described(count: str, uses: str) -> str:
    return f"ln(({count} + 1) / ({uses} + {_PRIOR}) + {_FLOOR})"


@measure(
    "(2 ln(uses of its adjective after a degree adverb + ⅕) + ln(compared uses + ⅕)) / 3 − ln(all uses + "
    f"{_ADJECTIVE_PRIOR})",
    "An adjective that collocates names a degree: very heavy, heavier. One that classifies, as fiscal does, "
    "has none.",
    part=True,
)
def gradability(intensified_uses: Expr, compared_uses: Expr, adjective_uses: Expr) -> Expr:
    graded = (2 * (intensified_uses + 0.2).log() + (compared_uses + 0.2).log()) / 3
    return graded - (adjective_uses + _ADJECTIVE_PRIOR).log()


@measure(
    _described("uses of its adjective or verb with an indefinite noun", "uses with any noun"),
    "A collocate describes or introduces its noun (a heavy blow, take a look). Same, next and include pick "
    "out a known one.",
    part=True,
)
def indefiniteness(indefinite_uses: Expr, uses_with_noun: Expr) -> Expr:
    return _log_share(indefinite_uses, uses_with_noun)


@measure(
    "− ln(uses of its adjective with any noun + 1)",
    "An adjective that goes with everything says little about this noun.",
    part=True,
)
def selectiveness(uses_with_noun: Expr) -> Expr:
    return -(uses_with_noun + 1).log()


@measure(
    "− " + _described("uses of its verb with a plural object", "uses with any noun"),
    "The noun of a support verb names one act, and is not counted.",
    part=True,
)
def singularity(plural_uses: Expr, uses_with_noun: Expr) -> Expr:
    return -_log_share(plural_uses, uses_with_noun)


@measure(
    "− " + _described("uses of its verb with a clause", "all uses"),
    "Verbs of saying, seeing and wanting take a clause, and so any noun as well.",
    part=True,
)
def nominality(uses_with_clause: Expr, verb_uses: Expr) -> Expr:
    return -_log_share(uses_with_clause, verb_uses)
