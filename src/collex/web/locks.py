"""A lock between processes. It is SQLite's, which ends with its process on any system."""

from __future__ import annotations

import sqlite3
from pathlib import Path

from collex.core.errors import CollexError, remedy_for


def try_lock(path: Path, seconds: float) -> sqlite3.Connection | None:
    """The lock, to be closed, or None if another still holds it after so long."""
    lock = None
    try:
        lock = sqlite3.connect(path, timeout=seconds, isolation_level=None, check_same_thread=False)
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if lock:
            lock.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            return None
        raise CollexError("The project cannot be locked: {error}.", remedy_for(error), error=error) from None
    return lock
