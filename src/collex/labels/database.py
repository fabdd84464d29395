"""The label store's file: its format, and opening it without harm to a file that is something else."""

from __future__ import annotations

import sqlite3
from contextlib import closing
from pathlib import Path

from collex.core.errors import CollexError
from collex.files.access import check_writable

APPLICATION_ID = int.from_bytes(b"clex")
_SQLITE_MAGIC = b"SQLite format 3\0"
_SECONDS_TO_WAIT_FOR_A_LOCK = 10

_FORMAT_1 = (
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
)
_FORMAT_2 = (
    "ALTER TABLE judgements ADD COLUMN shown TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE judgements ADD COLUMN form_since TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE judgements ADD COLUMN fields TEXT NOT NULL DEFAULT '{}'",
    "ALTER TABLE judgements ADD COLUMN entry TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE judgements ADD COLUMN table_row TEXT",
    "ALTER TABLE judgements ADD COLUMN blind INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE judgements ADD COLUMN undoes TEXT",
    "ALTER TABLE samples ADD COLUMN withdrawn INTEGER NOT NULL DEFAULT 0",
    # Format 1 kept concordance lines, which may be cut off.
    "ALTER TABLE examples ADD COLUMN whole INTEGER NOT NULL DEFAULT 0",
    # A form dates from the last judgement that changed it. If none was typed, a decision does so too.
    """UPDATE judgements AS this SET form_since = (
    SELECT coalesce(max(changed.time), this.time) FROM judgements AS changed
    LEFT JOIN judgements AS earlier ON earlier.id = changed.replaces
    WHERE changed.candidate = this.candidate AND changed.annotator = this.annotator
    AND changed.time <= this.time AND (
        changed.form IS NOT earlier.form OR changed.form = '' AND changed.decision != earlier.decision
    )
)""",
    # In a sample's own view, no label follows another of that sample. Such a change came from the list.
    """UPDATE judgements AS this SET blind = 1 WHERE sample IS NOT NULL AND NOT EXISTS (
    SELECT 1 FROM judgements AS earlier WHERE earlier.id = this.replaces AND earlier.sample = this.sample
    AND earlier.decision IN ('accepted', 'rejected') AND this.decision IN ('accepted', 'rejected')
)""",
)
# Each leads from the format before it. A new store takes all the steps.
_STEPS = (_FORMAT_1, _FORMAT_2)
FORMAT_VERSION = len(_STEPS)


def _header(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            return stream.read(72)
    except FileNotFoundError:
        raise CollexError("{path} does not exist. Check the name and the folder.", path=path) from None
    except OSError as error:
        raise CollexError(
            "{path} cannot be read: {cause}. Name a label store.", path=path, cause=error.strerror
        ) from None


def is_database(path: Path) -> bool:
    """Whether this is an SQLite file, of any program."""
    return path.is_file() and _header(path).startswith(_SQLITE_MAGIC)


def format_of(path: Path) -> int:
    """The version of a store's format. Any other file, and a newer format, is an error."""
    # From the bytes, since SQLite itself would replay another program's journal into its file.
    header = _header(path)
    if not header.startswith(_SQLITE_MAGIC) or int.from_bytes(header[68:72]) != APPLICATION_ID:
        raise CollexError(
            "{path} is not a collex label store, and was left as it is.",
            "Name the file that {collex review} made.",
            "To bring a label sheet into one, run {collex labels:STORE --add SHEET}.",
            path=path,
        )
    if (version := int.from_bytes(header[60:64])) > FORMAT_VERSION:
        raise CollexError(
            "{path} is a label store of format {version}, and this collex knows format {format_version}. It "
            "was left as it is. Update collex.",
            path=path,
            version=version,
            format_version=FORMAT_VERSION,
        )
    return version


def _open(place: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(
        place, timeout=_SECONDS_TO_WAIT_FOR_A_LOCK, isolation_level=None, check_same_thread=False
    )


def _migrate(connection: sqlite3.Connection) -> None:
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        (version,) = connection.execute("PRAGMA user_version").fetchone()  # another process may be first
        for reached, statements in enumerate(_STEPS[version:], start=version + 1):
            for statement in statements:
                connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {reached}")


def connect(path: Path, *, write: bool) -> sqlite3.Connection:
    """A connection without implicit transactions, to a store in the present format.

    Only with `write` is a missing store created, or the file of an older one migrated.
    """
    new = write and (not path.exists() or (path.is_file() and path.stat().st_size == 0))
    outdated = new or format_of(path) < FORMAT_VERSION
    if write:
        check_writable(path)
    connection = _open(path.absolute())
    if write:
        # A rollback journal, unlike a write-ahead log, leaves one file that is safe to copy.
        # EXTRA also syncs the journal's removal, which is the commit.
        connection.execute("PRAGMA synchronous = EXTRA")
    elif outdated:
        with closing(connection) as on_disk:
            connection = _open(":memory:")
            on_disk.backup(connection)
    if outdated:
        _migrate(connection)
    if not write:
        connection.execute("PRAGMA query_only = ON")
    return connection
