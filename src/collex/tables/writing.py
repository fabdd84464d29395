"""Tables to files: whole or not at all, and with the settings that made them."""

from __future__ import annotations

import bz2
import gzip
import lzma
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import count
from pathlib import Path
from typing import IO, Any

import polars as pl

from collex import files
from collex.errors import CollexError
from collex.keys import LIST_SEPARATOR
from collex.tables import records
from collex.tables.delimited import write_delimited
from collex.tables.sources import PARQUET_KEY
from collex.tables.spelling import as_written
from collex.tables.ucs import write_ucs
from collex.tables.workbook import misfit, write_workbook

_WITH_SIDECAR = (".tsv", ".csv")
_TEXT_FORMATS = (*_WITH_SIDECAR, ".ds")
FORMATS = (*_TEXT_FORMATS, ".xlsx", ".parquet")

# Quick levels, and no name or time in the gzip header, so that equal tables are equal files.
_PACKERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": lambda stream: gzip.GzipFile("", "wb", 3, stream, mtime=0),
    ".bz2": lambda stream: bz2.BZ2File(stream, "wb"),
    ".xz": lambda stream: lzma.LZMAFile(stream, "wb", preset=1),  # noqa: SIM115
}


def _format_of(path: Path) -> str:
    suffix = files.content_suffix(path)
    if suffix not in (_TEXT_FORMATS if files.is_compressed(path) else FORMATS):
        raise CollexError(
            f"The extension of {path} names no table format. End it in one of {', '.join(FORMATS)}. "
            "The first three may be followed by .gz, .bz2 or .xz."
        )
    return suffix


def check_destination(path: files.PathLike) -> None:
    """Fail now, before the long work, if a table could not be written to `path`."""
    path = Path(path)
    files.check_writable(path)
    if _format_of(path) in _WITH_SIDECAR:
        files.check_writable(records.sidecar_of(path))


def _flat(table: pl.DataFrame) -> pl.DataFrame:
    """The table with only numbers, truth values and text in its cells."""

    def flat(column: pl.Series) -> pl.Series:
        if column.dtype.is_numeric() or column.dtype == pl.Boolean:
            return column
        try:
            if isinstance(column.dtype, pl.List):
                return column.cast(pl.List(pl.String)).list.join(LIST_SEPARATOR)
            return column.cast(pl.String)
        except pl.exceptions.PolarsError:
            raise CollexError(
                f"Only Parquet can hold the column {column.name}. Write a .parquet file."
            ) from None

    return pl.DataFrame([flat(column) for column in table])


def write_tsv(table: pl.DataFrame, stream: IO[bytes]) -> None:
    write_delimited(_flat(table), stream, csv=False, numbers=as_written(table))


class _Checksummed:
    """A stream that keeps the checksum of what went through it."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream, self.crc32 = stream, 0

    def write(self, data: memoryview) -> None:
        self.crc32 = records.checksum(data, self.crc32)
        self.stream.write(data)


@contextmanager
def _text_stream(draft: Path, path: Path) -> Iterator[Any]:
    with draft.open("wb") as raw, _PACKERS.get(path.suffix.lower(), nullcontext)(raw) as stream:
        yield _Checksummed(stream)


def _write_parquet(table: pl.DataFrame, record: records.Record, draft: Path) -> None:
    with draft.open("wb") as stream:
        try:
            metadata = {PARQUET_KEY: records.as_json(record)}
            table.write_parquet(stream, compression="snappy", statistics=False, metadata=metadata)
        except pl.exceptions.PolarsError as error:  # which is how Polars reports a full disk
            raise OSError(str(error).partition("\n")[0]) from None


def _rescue(table: pl.DataFrame, path: Path, reason: str) -> CollexError:
    names = (path.with_name(f"{path.stem}{f'-{at}' if at > 1 else ''}.tsv") for at in count(1))
    rescued = next(name for name in names if not name.exists())
    write_table(table, rescued)
    return CollexError(f"{path} was not written: {reason}. The whole table is saved as {rescued}.")


def write_table(table: pl.DataFrame, path: files.PathLike, *, sidecar: bool = True) -> None:
    """Write a table in the format that its extension names, with its settings."""
    path = Path(path)
    suffix, record = _format_of(path), records.record_of(table)
    frame = table if suffix == ".parquet" else _flat(table)
    if suffix == ".xlsx" and (reason := misfit(frame)):
        raise _rescue(table, path, reason)
    with files.replacing(path) as draft:
        if suffix == ".parquet":
            _write_parquet(table, record, draft)
        elif suffix == ".xlsx":
            write_workbook(frame, record, draft)
        else:
            with _text_stream(draft, path) as stream:
                if suffix == ".ds":
                    write_ucs(frame.with_columns(as_written(table)), record, stream)
                else:
                    write_delimited(frame, stream, csv=suffix == ".csv", numbers=as_written(table))
    if suffix in _WITH_SIDECAR and sidecar:
        record |= {"crc32": stream.crc32, "rows": records.fingerprint(frame)}
        with files.replacing(records.sidecar_of(path)) as draft:
            draft.write_text(records.as_json(record, indent=2) + "\n", encoding="utf-8")
