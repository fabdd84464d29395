"""`collex measures`."""

from __future__ import annotations

import shutil
import textwrap

_NOTATION = (
    "Higher is better. f counts the candidate, f1 the occurrences that share all but its last word, f2 those "
    "that share its last word, and N all occurrences. Oij and Eij are the observed and expected cells of "
    "that 2×2 table, and E = f1 · f2 / N."
)


def command() -> None:
    """List the measures: each one's formula, and when to use it."""
    from collex.measures import MEASURES
    from collex.patterns import PATTERNS

    weights = dict.fromkeys(f"for {each.ranking.kind}, {each.ranking}" for each in PATTERNS.values())
    width = min(shutil.get_terminal_size().columns, 100) - 1
    print(textwrap.fill(_NOTATION, width))
    for measure in sorted(MEASURES.values(), key=lambda measure: measure.part):
        print(f"\n{measure.name}{' (a part of combined)' if measure.part else ''}")
        formula = "; ".join(weights) if measure.name == "combined" else measure.formula
        for label, text in (("Formula:", formula), ("Use:", measure.use)):
            print(
                textwrap.fill(
                    text,
                    width,
                    initial_indent=f"  {label:9}",
                    subsequent_indent=" " * 11,
                    break_on_hyphens=False,
                )
            )
