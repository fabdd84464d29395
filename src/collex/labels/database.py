"""The label store's file: its format, and opening it without harm to a file that is something else."""

from __future__ import annotations

import sqlite3
from pathlib import Path

from collex.errors import CollexError
from collex.files import check_writable

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"clex")
_SQLITE_MAGIC = b"SQLite format 3\0"
_SECONDS_TO_WAIT_FOR_A_LOCK = 10

_SCHEMA = (
    """CREATE TABLE judgements (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    annotator TEXT NOT NULL,
    candidate TEXT NOT NULL,
    decision TEXT NOT NULL CHECK (decision IN ('accepted', 'rejected', 'skipped', 'open')),
    drawn TEXT NOT NULL CHECK (drawn IN ('list', 'learner', 'random', 'import')),
    form TEXT NOT NULL,
    note TEXT NOT NULL,
    sample TEXT,
    source TEXT,
    replaces TEXT,
    time TEXT NOT NULL
)""",
    "CREATE INDEX by_candidate ON judgements (candidate, annotator, time, id)",
    """CREATE TABLE samples (
    id TEXT PRIMARY KEY,
    annotator TEXT NOT NULL,
    time TEXT NOT NULL,
    design TEXT NOT NULL,
    members TEXT NOT NULL
)""",
    "CREATE TABLE examples (candidate TEXT PRIMARY KEY, example TEXT NOT NULL)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)


def _header(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            return stream.read(72)
    except FileNotFoundError:
        raise CollexError(f"{path} does not exist. Check the name and the folder.") from None
    except OSError as error:
        raise CollexError(f"{path} cannot be read: {error.strerror}. Name a label store.") from None


def is_database(path: Path) -> bool:
    return path.is_file() and _header(path).startswith(_SQLITE_MAGIC)


def _check_format(path: Path) -> None:
    # From the bytes, since SQLite itself would replay another program's journal into its file.
    header = _header(path)
    if not header.startswith(_SQLITE_MAGIC) or int.from_bytes(header[68:72]) != APPLICATION_ID:
        raise CollexError(
            f"{path} is not a collex label store, and was left as it is. Name the file that "
            "`collex review` made. To bring a label sheet into one, run `collex labels STORE --add SHEET`."
        )
    if (version := int.from_bytes(header[60:64])) > FORMAT_VERSION:
        raise CollexError(
            f"{path} is a label store of format {version}, and this collex knows format {FORMAT_VERSION}. "
            "It was left as it is. Update collex."
        )


def connect(path: Path, *, write: bool) -> sqlite3.Connection:
    """A connection without implicit transactions. Only with `write` is a missing store created."""
    new = write and (not path.exists() or (path.is_file() and path.stat().st_size == 0))
    if not new:
        _check_format(path)
    if write:
        check_writable(path)
    connection = sqlite3.connect(
        path.absolute(), timeout=_SECONDS_TO_WAIT_FOR_A_LOCK, isolation_level=None, check_same_thread=False
    )
    # A rollback journal, unlike a write-ahead log, leaves one file that is safe to copy.
    # EXTRA also syncs the journal's removal, which is the commit.
    connection.execute("PRAGMA synchronous = EXTRA" if write else "PRAGMA query_only = ON")
    if new:
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            if not connection.execute("PRAGMA user_version").fetchone()[0]:  # another process may be first
                for statement in _SCHEMA:
                    connection.execute(statement)
    return connection
