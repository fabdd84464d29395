"""Tables in one SQLite file, each sorted by a word and cut into parts, so that a word is one short read."""

from __future__ import annotations

import io
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl

from collex.core.advice import INDEX_AGAIN
from collex.core.errors import CollexError
from collex.files.access import replacing

_ROWS_IN_PART = 4096
# The column `shelf` has the name of the table that a part belongs to.
_SCHEMA = """
PRAGMA journal_mode = OFF;
CREATE TABLE stamp (text TEXT);
CREATE TABLE parts (shelf TEXT, first_word TEXT, crc32 INTEGER, parquet BLOB, UNIQUE (shelf, first_word));
"""
_PART_OF_WORD = (
    "SELECT first_word, crc32, parquet FROM parts WHERE shelf = ? AND first_word <= ? "
    "ORDER BY first_word DESC LIMIT 1"
)


def _parts(rows: pl.DataFrame, column: str) -> Iterator[tuple[str, pl.DataFrame]]:
    """The rows in parts of whole words, each with its first word. That of the first part is ""."""
    rows = rows.sort(column, maintain_order=True)
    words = np.flatnonzero(rows[column].is_first_distinct().to_numpy())
    starts = words.take(np.unique(words // _ROWS_IN_PART, return_index=True)[1]).tolist() or [0]
    for start, stop in pairwise([*starts, len(rows)]):
        yield rows[column][start] if start else "", rows[start:stop]


def write_word_tables(path: Path, tables: Iterable[tuple[str, str, pl.DataFrame]], stamp: str) -> None:
    """Store tables, each with its name and the column to find rows by. The file appears once it is whole."""
    try:
        with replacing(path) as draft, closing(sqlite3.connect(draft)) as database:
            database.executescript(_SCHEMA)
            for table, column, rows in tables:
                for first_word, part in _parts(rows, column):
                    part.write_parquet(buffer := io.BytesIO(), compression="zstd", statistics=False)
                    values = table, first_word, zlib.crc32(buffer.getbuffer()), buffer.getvalue()
                    database.execute("INSERT INTO parts VALUES (?, ?, ?, ?)", values)
            database.execute("INSERT INTO stamp VALUES (?)", [stamp])
            database.commit()
    except sqlite3.Error as error:
        raise CollexError(
            "{path} cannot be written: {error}. Check that the disk has room.", path=path, error=error
        ) from None


class WordTables:
    """A file that `write_word_tables` wrote. Its methods raise `CollexError` if it is damaged."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        try:
            # It is only ever replaced as a whole, so it needs no locks and may lie in a read-only folder.
            with closing(sqlite3.connect(f"{self.path.as_uri()}?immutable=1", uri=True)) as database:
                yield database
        except (sqlite3.Error, ValueError, TypeError):
            raise CollexError("{path} is damaged. {again}.", path=self.path, again=INDEX_AGAIN) from None

    def stamp(self) -> str | None:
        """The stamp that the file was written with, or None if there is no file."""
        if not self.path.exists():
            return None
        with self._connect() as database:
            return str(database.execute("SELECT text FROM stamp").fetchone()[0])

    def is_sound(self, stamp: str) -> bool:
        """Whether the file has this stamp and no damage. This reads all of it, and raises nothing."""
        with suppress(CollexError):
            if self.stamp() == stamp:
                with self._connect() as database:
                    parts = database.execute("SELECT crc32, parquet FROM parts")
                    is_whole = database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
                    return is_whole and all(zlib.crc32(data) == checksum for checksum, data in parts)
        return False

    def rows(self, table: str, column: str, words: Sequence[str]) -> pl.DataFrame:
        """The rows of a table that have one of these words."""
        with self._connect() as database:
            parts = {database.execute(_PART_OF_WORD, (table, word)).fetchone() for word in words}
            rows = pl.concat([_read_part(checksum, data) for _, checksum, data in sorted(parts)])
        return rows.filter(pl.col(column).is_in(words))

    def columns(self, table: str, names: list[str]) -> pl.DataFrame:
        """Some columns of a whole table."""
        with self._connect() as database:
            parts = database.execute("SELECT crc32, parquet FROM parts WHERE shelf = ?", [table])
            return pl.concat([_read_part(checksum, data, names) for checksum, data in parts])


def _read_part(checksum: int, data: bytes, columns: list[str] | None = None) -> pl.DataFrame:
    if zlib.crc32(data) != checksum:  # damaged bytes could give wrong rows, or make Polars abort
        raise ValueError
    return pl.read_parquet(data, columns=columns, parallel="none")
