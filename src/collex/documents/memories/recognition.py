"""Telling whether a file is a translation memory."""

from __future__ import annotations

from pathlib import Path

from collex.documents.kinds import TMX, Markup
from collex.documents.memories.memory import Memory
from collex.documents.memories.tmx import Tmx

_READERS: dict[Markup | None, type[Memory]] = {TMX: Tmx}


def memory_of_kind(kind: Markup | None, path: Path, encoding: str | None) -> Memory | None:
    """The memory in a file of this kind of markup, if it is one."""
    return _READERS[kind](path, encoding) if kind in _READERS else None
