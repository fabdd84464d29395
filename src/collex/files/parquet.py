"""A user's Parquet file as a frame."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

import polars as pl

from collex.core import limits
from collex.core.errors import CollexError

_TOO_LARGE = 3
_TRY_READING = f"""
import sys, polars as pl
data = sys.stdin.buffer.read()
frame = pl.read_parquet(data)
sizes = frame.select(pl.col(pl.String, pl.Categorical, pl.Enum).cast(pl.String).str.len_bytes())
if sum(column.cast(pl.Int64).sum() for column in sizes) > int(sys.argv[1]):
    sys.exit({_TOO_LARGE})
pl.read_parquet_metadata(data)
"""


def unpacked_parquet(data: bytes, path: Path) -> tuple[pl.DataFrame, dict[str, str]] | None:
    """The rows and the metadata, or None for a damaged file.

    Polars aborts the process on some of those, so another process tries first.
    """
    command = [sys.executable, "-P", "-c", _TRY_READING, str(limits.MAX_UNPACKED_BYTES)]
    child = subprocess.run(command, input=data, capture_output=True)
    if child.returncode == _TOO_LARGE:
        raise CollexError(
            "{path} unpacks to more than the limit of {limit:g} GB. Split it into smaller files.",
            path=path,
            limit=limits.MAX_UNPACKED_BYTES / 2**30,
        )
    return None if child.returncode else (pl.read_parquet(data), pl.read_parquet_metadata(data))
