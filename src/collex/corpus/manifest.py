"""The file that says what an index holds."""

from __future__ import annotations

import json
import os
import re
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from collex.errors import CollexError
from collex.files import read_bytes, replacing
from collex.version import __version__

FORMAT_VERSION = 2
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
    digest: str | None = None  # of its bytes; format 1 has none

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
class Root:
    """A file or folder that the user named."""

    given: str  # as it was typed, which is how the names of its documents start
    path: str

    def __post_init__(self) -> None:
        if not (isinstance(self.given, str) and isinstance(self.path, str)):
            raise TypeError


@dataclass
class Manifest:
    complete: bool = False
    lang: str | None = None
    tagged: bool = False
    parsed: bool = False
    settings: dict[str, Any] = field(default_factory=dict)
    files: list[IndexedFile] = field(default_factory=list)
    roots: list[Root] = field(default_factory=list)
    passed_over: list[str] | None = None  # the files that were skipped; format 1 does not say

    def __post_init__(self) -> None:
        if not (isinstance(self.lang, str | None) and isinstance(self.settings, dict)):
            raise TypeError


def is_index(path: Path) -> bool:
    return os.path.isfile(path / NAME)  # noqa: PTH113 (Path's own raises for a folder that is closed)


def _from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Format 1 has the corpus as it was typed, and the absolute path of each file in it."""
    paths = [Path(each["path"]) for each in stored["files"]]
    roots = []
    for given in map(Path, stored["settings"].get("corpus", [])):
        tail = tuple(part for part in given.parts if part != "..")
        places = (place for path in paths for place in (path, *path.parents))
        found = next((place for place in places if tail and place.parts[-len(tail) :] == tail), None)
        roots.append({"given": str(given), "path": str(found or os.path.commonpath(paths))})
    return stored | {"roots": roots, "passed_over": None}


def read_manifest(index: Path) -> Manifest:
    try:
        stored = json.loads(read_bytes(index / NAME))
        if (version := stored.pop("format_version")) > FORMAT_VERSION:
            raise CollexError(
                f"{index} was made by collex {stored['collex']}, which is newer. Upgrade collex."
            )
        del stored["collex"]
        stored = _from_format_1(stored) if version == 1 else stored
        if set(stored) != {each.name for each in fields(Manifest)}:
            raise KeyError
        stored["files"] = [IndexedFile(**each) for each in stored["files"]]
        stored["roots"] = [Root(**each) for each in stored["roots"]]
        return Manifest(**stored)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise CollexError(
            f"{index / NAME} is damaged. Delete the index, and run `collex index` again."
        ) from None


def write_manifest(index: Path, manifest: Manifest) -> None:
    stored = {"format_version": FORMAT_VERSION, "collex": __version__, **asdict(manifest)}
    with replacing(index / NAME) as draft:
        draft.write_text(json.dumps(stored, indent=1), encoding="utf-8")
