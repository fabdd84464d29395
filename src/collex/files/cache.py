"""The folder in which collex keeps things between runs: showing it, clearing it and letting entries expire.

$COLLEX_CACHE may name a folder that holds the user's own files, even in subfolders of the same names. So
only what is named like an entry is ever counted or removed.
"""

from __future__ import annotations

import os
import re
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from collex.core.errors import CollexError

DAYS_KEPT = 30
TAGGED, REPLACED = "tagged", "replaced"
_ENTRY_NAMES = {
    # 0.1.0 wrote Parquet, and a killed run may leave a draft.
    TAGGED: re.compile(r"[0-9a-f]{40}\.(tokens|parquet)|\.collex-[0-9a-f]{12}\.(tokens|parquet)"),
    REPLACED: re.compile(r"collex-[0-9a-f]{12}"),
}


@dataclass(frozen=True)
class CacheSummary:
    """Entries of the cache in `folder`: how many of each kind, and their `size` in bytes."""

    folder: Path
    tagged: int  # documents, or pieces of long ones
    replaced: int  # folders with copies of files that a command replaced
    size: int


def cache_folder() -> Path:
    """The cache's root: $COLLEX_CACHE, or else the system's place for a user's caches. It may not exist."""
    import platformdirs

    return Path(os.environ.get("COLLEX_CACHE") or platformdirs.user_cache_dir("collex", appauthor=False))


def new_folder_for_copies() -> Path:
    """An empty entry for copies of files that are about to be replaced. It may raise an OSError."""
    remove_unused()
    parent = cache_folder() / REPLACED
    parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = parent / f"collex-{secrets.token_hex(6)}"
    folder.mkdir(mode=0o700)
    return folder


def cache_summary() -> CacheSummary:
    """Say where the cache is and how much it holds, once the entries that have expired are gone."""
    remove_unused()
    try:
        return _summary()
    except OSError as error:
        raise _failure("read", error) from None


def clear_cache() -> CacheSummary:
    """Remove all tagged text and all copies of replaced files from the cache, and say what that was."""
    try:
        summary = _summary()
        for kind in _ENTRY_NAMES:
            for entry in _entries(kind):
                _remove(entry)
    except OSError as error:
        raise _failure("cleared", error) from None
    return summary


def remove_tagged(names: Iterable[str]) -> None:
    """Remove the entries of tagged text that have these file names. It may raise an OSError."""
    unwanted = set(names)
    for entry in _entries(TAGGED):
        if entry.name in unwanted:
            _remove(entry)


def remove_unused() -> None:
    """Remove the entries that were last used more than DAYS_KEPT days ago, as far as that is permitted."""
    oldest = time.time() - DAYS_KEPT * 24 * 3600
    for kind in _ENTRY_NAMES:
        with suppress(OSError):
            for entry in _entries(kind):
                with suppress(OSError):
                    if entry.stat().st_mtime < oldest:
                        _remove(entry)


def _entries(kind: str) -> Iterator[os.DirEntry[str]]:
    with suppress(FileNotFoundError), os.scandir(cache_folder() / kind) as listing:
        for entry in listing:
            is_of_kind = entry.is_dir if kind == REPLACED else entry.is_file
            if _ENTRY_NAMES[kind].fullmatch(entry.name) and is_of_kind(follow_symlinks=False):
                yield entry


def _summary() -> CacheSummary:
    tagged, replaced = ([_size(entry) for entry in _entries(kind)] for kind in (TAGGED, REPLACED))
    return CacheSummary(cache_folder(), len(tagged), len(replaced), sum(tagged) + sum(replaced))


def _size(entry: os.DirEntry[str]) -> int:
    try:
        if entry.is_dir():
            return sum(copy.lstat().st_size for copy in Path(entry).iterdir())
        return entry.stat().st_size
    except FileNotFoundError:  # another run has just removed it
        return 0


def _remove(entry: os.DirEntry[str]) -> None:
    with suppress(FileNotFoundError):
        if entry.is_dir():
            shutil.rmtree(entry)
        else:
            Path(entry).unlink()


def _failure(done: str, error: OSError) -> CollexError:
    return CollexError(
        "The cache {folder} cannot be {done}: {cause}. Check its permissions, or set COLLEX_CACHE to "
        "another folder.",
        folder=cache_folder(),
        done=done,
        cause=error.strerror,
    )
