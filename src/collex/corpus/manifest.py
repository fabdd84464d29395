"""The file that says what an index holds."""

from __future__ import annotations

import json
import re
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from collex.errors import CollexError
from collex.files import read_bytes, replacing
from collex.version import __version__

FORMAT_VERSION = 1
NAME = "collex-index.json"
SHARDS = "shards"
_SHARD_NAME = re.compile(r"[0-9a-f]{24}-\d{1,20}-\d{1,20}\.parquet")


@dataclass
class IndexedFile:
    path: str
    size: int
    modified: int  # in nanoseconds
    stamp: str  # of the file and of how it was read
    shards: list[str]

    def __post_init__(self) -> None:
        if not (
            isinstance(self.path, str) and isinstance(self.stamp, str) and self.shards == list(self.shards)
        ):
            raise TypeError
        if not all(map(_SHARD_NAME.fullmatch, self.shards)):
            raise ValueError

    def has_changed(self) -> bool:
        try:
            status = Path(self.path).stat()
        except (OSError, ValueError):  # an index needs no original
            return False
        return (status.st_size, status.st_mtime_ns) != (self.size, self.modified)


@dataclass
class Manifest:
    complete: bool = False
    lang: str | None = None
    tagged: bool = False
    parsed: bool = False
    settings: dict[str, Any] = field(default_factory=dict)
    files: list[IndexedFile] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not (isinstance(self.lang, str | None) and isinstance(self.settings, dict)):
            raise TypeError


def is_index(path: Path) -> bool:
    return (path / NAME).is_file()


def read_manifest(index: Path) -> Manifest:
    try:
        stored = json.loads(read_bytes(index / NAME))
        if stored.pop("format_version") > FORMAT_VERSION:
            raise CollexError(
                f"{index} was made by collex {stored['collex']}, which is newer. Upgrade collex."
            )
        del stored["collex"]
        if set(stored) != {each.name for each in fields(Manifest)}:
            raise KeyError
        return Manifest(**stored | {"files": [IndexedFile(**each) for each in stored["files"]]})
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise CollexError(
            f"{index / NAME} is damaged. Delete the index, and run `collex index` again."
        ) from None


def write_manifest(index: Path, manifest: Manifest) -> None:
    stored = {"format_version": FORMAT_VERSION, "collex": __version__, **asdict(manifest)}
    with replacing(index / NAME) as draft:
        draft.write_text(json.dumps(stored, indent=1), encoding="utf-8")
