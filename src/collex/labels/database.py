"""The label store's file: opening it without harm to a file that is something else."""

from __future__ import annotations

import sqlite3
from contextlib import closing
from pathlib import Path

from collex.core.errors import CollexError
from collex.files.access import check_writable
from collex.labels.migration.formats import APPLICATION_ID, FORMAT_VERSION, migrate

_SQLITE_MAGIC = b"SQLite format 3\0"
_SECONDS_TO_WAIT_FOR_A_LOCK = 10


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
        connection.execute("PRAGMA secure_delete = ON")
    elif outdated:
        with closing(connection) as on_disk:
            connection = _open(":memory:")
            on_disk.backup(connection)
    if outdated:
        migrate(connection)
    if not write:
        connection.execute("PRAGMA query_only = ON")
    return connection
