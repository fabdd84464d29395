"""A corpus that every Python has: the language reference behind `help()`."""

from __future__ import annotations

from pathlib import Path
from pydoc_data.topics import topics

NAME = "Python reference"


def write_sample_corpus(folder: Path) -> None:
    """A file of prose for each topic. Code samples are indented there, and topics repeat each other."""
    folder.mkdir(parents=True, exist_ok=True)
    seen: set[str] = set()
    for name, text in topics.items():
        prose = [each for each in text.split("\n\n") if each[:1].isalpha() and each not in seen]
        seen.update(prose)
        if prose:
            (folder / f"{name}.txt").write_text("\n\n".join(prose), encoding="utf-8")
