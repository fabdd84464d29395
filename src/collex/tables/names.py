"""The columns that collex knows, and the other names that they go by."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from collex.measures import MEASURES

COUNTS = ("length", "f", "f1", "f2", "N", "docs", "n_supplements")
TEXTS = ("candidate", "form", "variants", "supplements", "examples")
LABELS = ("label", "b.TP")
DESIGN = "collex_sample"

_KNOWN = {name.lower(): name for name in (*COUNTS, *TEXTS, *LABELS, DESIGN, "annotator", "l1", "l2")}
_ENTRIES = ("candidate", "term", "candidates", "terms")


def folded(name: str | None) -> str:
    return "_".join((name or "").lower().split())


def is_word(name: str) -> bool:
    return re.fullmatch(r"w[1-9]\d?", name) is not None


def is_text(name: str) -> bool:
    return name in TEXTS or name in ("l1", "l2") or is_word(name)


def _usual(name: str | None) -> str | None:
    name = folded(name)
    if word := re.fullmatch(r"(?:w|word)_?([1-9]\d?)", name):
        return f"w{word[1]}"
    return "candidate" if name in _ENTRIES else _KNOWN.get(name)


def known_names(cells: Sequence[str | None]) -> int:
    """How many known columns a row names. None count unless it says where the candidates are."""
    names = {_usual(cell) for cell in cells} - {None}
    if "f1" not in names:
        names.discard("N")  # which may be a word class
    keyed = "candidate" in names or {"w1", "w2"} <= names or {"l1", "l2"} <= names
    return len(names) if keyed or (names & {"form", "w1"} and len(names) > 1) else 0


def word_columns(names: Collection[str]) -> list[str]:
    """w1, w2 and so on, as far as they run without a gap."""
    words: list[str] = []
    while f"w{len(words) + 1}" in names:
        words.append(f"w{len(words) + 1}")
    return words


def usual_names(written: Sequence[str]) -> list[str]:
    """A header with the known columns under their usual names. An exact spelling has first claim."""
    lower = [folded(name) for name in written]
    usual = [_usual(name) for name in written]
    if "w1" not in usual and {"l1", "l2"} <= set(lower):
        usual = [{"l1": "w1", "l2": "w2"}.get(name or "", name) for name in usual]
    if "f1" not in usual:  # without marginals, n is more likely a length or a frequency
        usual = [None if name == "n" else new for name, new in zip(written, usual, strict=True)]
    if "candidate" in lower:
        usual = [None if name in _ENTRIES[1:] else new for name, new in zip(lower, usual, strict=True)]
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
