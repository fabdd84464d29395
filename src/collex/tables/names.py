"""A file's header, with the known columns under their usual names."""

from __future__ import annotations

import re
from collections.abc import Sequence

from collex.core.columns import ENTRY_NAMES, folded, usual_name
from collex.measures import MEASURES


def usual_names(written: Sequence[str]) -> list[str]:
    """A header with the known columns under their usual names. An exact spelling has first claim."""
    lower = [folded(name) for name in written]
    usual = [usual_name(name) for name in written]
    if "w1" not in usual and {"l1", "l2"} <= set(lower):
        usual = [{"l1": "w1", "l2": "w2"}.get(name or "", name) for name in usual]
    if "f1" not in usual:  # without marginals, n is more likely a length or a frequency
        usual = [None if name == "n" else new for name, new in zip(written, usual, strict=True)]
    if "candidate" in lower:
        usual = [None if name in ENTRY_NAMES[1:] else new for name, new in zip(lower, usual, strict=True)]
    # Someone's own "MI" need not be our mi. It is taken so only where the whole header has capitals.
    if not any(name.islower() for name in written):
        usual = [name if name in MEASURES else new for name, new in zip(lower, usual, strict=True)]
    # Polars would read such a name as a pattern for other columns.
    usual = [
        f"{name}_" if re.fullmatch(r"\*|\^.*\$", name) else new
        for name, new in zip(written, usual, strict=True)
    ]
    names, taken = [], set(written)
    for name, new in zip(written, usual, strict=True):
        names.append(new if new and new not in taken else name)
        taken.add(names[-1])
    return names
