"""A user's Parquet file as a frame."""

from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path

import polars as pl

from collex import limits
from collex.errors import CollexError

_TOO_LARGE = 3
_UNPACK = f"""
import json, sys, polars as pl
data = sys.stdin.buffer.read()
frame = pl.read_parquet(data)
sizes = frame.select(pl.col(pl.String, pl.Categorical, pl.Enum).cast(pl.String).str.len_bytes())
if sum(column.cast(pl.Int64).sum() for column in sizes) > int(sys.argv[1]):
    sys.exit({_TOO_LARGE})
metadata = {{key: text for key, text in pl.read_parquet_metadata(data).items() if key != "ARROW:schema"}}
sys.stdout.buffer.write(json.dumps(metadata).encode() + b"\\n")
frame.write_ipc_stream(sys.stdout.buffer, compat_level=pl.CompatLevel.newest())
"""


def unpacked_parquet(data: bytes, path: Path) -> tuple[pl.DataFrame, dict[str, str]] | None:
    """The rows and the metadata, or None for a damaged file.

    Polars aborts the process on some of those, so another process meets them.
    """
    command = [sys.executable, "-P", "-c", _UNPACK, str(limits.MAX_UNPACKED_BYTES)]
    child = subprocess.run(command, input=data, capture_output=True)
    if child.returncode == _TOO_LARGE:
        raise CollexError(
            f"{path} unpacks to more than the limit of {limits.MAX_UNPACKED_BYTES / 2**30:g} GB. "
            "Split it into smaller files."
        )
    if child.returncode:
        return None
    metadata, _, rows = child.stdout.partition(b"\n")
    return pl.read_ipc_stream(rows), json.loads(metadata)
