"""Paths as values: telling one from other objects, and printing it."""

from __future__ import annotations

import os
from pathlib import Path, PureWindowsPath
from typing import TypeGuard

PathLike = str | os.PathLike[str]


def is_path(source: object) -> TypeGuard[PathLike]:
    """Whether this is a string or a path, and not a frame, list or other object."""
    return isinstance(source, str | os.PathLike)


def readable(path: PathLike) -> str:
    """A path as text that can be printed and stored, even if its bytes are in another encoding."""
    return os.fsencode(path).decode(errors="replace")


def last_name(path: PathLike) -> str:
    """A file's or folder's own name, whichever system wrote the path."""
    name = PureWindowsPath(path).name
    return Path(path).resolve().name if name in ("", "..") else readable(name)
