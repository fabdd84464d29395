"""Reading a Parquet file."""

from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path

import polars as pl

from collex.core import limits
from collex.files.access import check_unpacked_size
from collex.files.outputs.seals import seal_is_intact

# Writes the rows, unless they are too large, and as its last line on stderr their size and the metadata.
_UNPACK = """
import json, sys, polars as pl
data = sys.stdin.buffer.read()
frame = pl.read_parquet(data)
sizes = frame.select(pl.col(pl.String, pl.Categorical, pl.Enum).cast(pl.String).str.len_bytes())
size = sum(column.cast(pl.Int64).sum() for column in sizes)
if size <= int(sys.argv[1]):
    frame.write_ipc_stream(sys.stdout.buffer)
print(json.dumps([size, pl.read_parquet_metadata(data)]), file=sys.stderr)
"""


def is_parquet(data: bytes) -> bool:
    """Whether these bytes are a Parquet file, and not a list that starts with the gene PAR1."""
    return data.startswith(b"PAR1") and (data.endswith(b"PAR1") or b"\x00" in data)


def read_parquet(data: bytes, path: Path) -> tuple[pl.DataFrame, dict[str, str]] | None:
    """The rows and the metadata of the file with these bytes, or None if it is damaged.

    Polars aborts the process on some damaged files, so all but those that collex sealed are read in another.
    """
    if seal_is_intact(path):
        return pl.read_parquet(data), pl.read_parquet_metadata(data)
    command = [sys.executable, "-P", "-c", _UNPACK, str(limits.MAX_UNPACKED_BYTES)]
    child = subprocess.run(command, input=data, capture_output=True)
    if child.returncode:
        return None
    size, metadata = json.loads(child.stderr.splitlines()[-1])
    check_unpacked_size(path, size, len(data))
    return pl.read_ipc_stream(child.stdout), metadata
