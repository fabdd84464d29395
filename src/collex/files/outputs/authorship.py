"""Who had the last word in a file: collex or a person."""

from __future__ import annotations

import json
import zlib
from enum import Enum, auto
from pathlib import Path

from collex.core.errors import CollexError
from collex.files.access import content_suffix, open_binary, sidecar_of
from collex.files.outputs.seals import seal_is_intact

DELIMITED_SUFFIXES = (".tsv", ".csv")
OMEGAT_SUFFIXES = (".txt", ".tab", ".utf8")
WITH_SIDECAR = (*DELIMITED_SUFFIXES, *OMEGAT_SUFFIXES)


class Authorship(Enum):
    """What is known of a file's last writer."""

    NOBODY = auto()  # there is no file, or an empty one
    COLLEX = auto()  # its checksum holds
    EDITED = auto()  # collex wrote it, and it has changed since
    OTHER = auto()


def authorship_of(path: Path) -> Authorship:
    """Judge a file by its checksum, which stands in the file or, for plain text, beside it."""
    if not path.exists() or not path.stat().st_size:
        return Authorship.NOBODY
    try:
        intact = _agrees_with_sidecar(path) if content_suffix(path) in WITH_SIDECAR else seal_is_intact(path)
        if intact is None:
            return Authorship.OTHER
    except (CollexError, OSError):  # what cannot be read cannot be shown to be ours
        return Authorship.OTHER
    return Authorship.COLLEX if intact else Authorship.EDITED


def stored_record(sidecar: Path) -> dict[str, object] | None:
    """The content of a table's file of settings, if collex wrote it."""
    try:
        record = json.loads(sidecar.read_bytes())
    except (OSError, ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) and {"format_version", "crc32"} <= set(record) else None


def _agrees_with_sidecar(path: Path) -> bool | None:
    record = stored_record(sidecar_of(path))
    if record is None:
        return None
    checksum = 0
    with open_binary(path) as stream:
        while piece := stream.read(2**22):
            checksum = zlib.crc32(piece, checksum)
    return record["crc32"] == checksum and not record.get("edited")
