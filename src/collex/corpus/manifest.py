"""The file that says what an index holds."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from collex.errors import CollexError
from collex.files import read_bytes, replacing
from collex.version import __version__

FORMAT_VERSION = 1
NAME = "collex-index.json"
SHARDS = "shards"


@dataclass
class IndexedFile:
    path: str
    size: int
    modified: int  # in nanoseconds
    stamp: str  # of the file and of how it was read
    shards: list[str]

    def has_changed(self) -> bool:
        path = Path(self.path)
        return path.is_file() and (path.stat().st_size, path.stat().st_mtime_ns) != (self.size, self.modified)


@dataclass
class Manifest:
    complete: bool = False
    lang: str | None = None
    tagged: bool = False
    parsed: bool = False
    settings: dict[str, Any] = field(default_factory=dict)
    files: list[IndexedFile] = field(default_factory=list)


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
        return Manifest(**stored | {"files": [IndexedFile(**each) for each in stored["files"]]})
    except (ValueError, KeyError, TypeError, AttributeError):
        raise CollexError(
            f"{index / NAME} is damaged. Delete the index, and run `collex index` again."
        ) from None


def write_manifest(index: Path, manifest: Manifest) -> None:
    stored = {"format_version": FORMAT_VERSION, "collex": __version__, **asdict(manifest)}
    with replacing(index / NAME) as draft:
        draft.write_text(json.dumps(stored, indent=1), encoding="utf-8")
