"""Identical files count once: a stray copy would double its counts and pass for a second document."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from collex.corpus.manifest import IndexedFile
from collex.corpus.sources import Index, Source, name_and_path
from collex.errors import CollexError
from collex.messages import some

_HEAD_BYTES = 2**16


def digest_of(path: Path, most_bytes: int | None = None) -> str:
    """The SHA-256 hash of a file as it is stored, or of its start."""
    try:
        with path.open("rb") as stream:
            if most_bytes:
                return hashlib.sha256(stream.read(most_bytes)).hexdigest()
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise CollexError(f"{path} cannot be read: {error.strerror}. Check its permissions.") from None


@dataclass(eq=False)
class _File:
    """A file of the corpus, read from the disk or from an index."""

    name: str
    path: Path
    size: int
    source: Source
    entry: IndexedFile | None = None

    def content(self) -> str:
        """The same for files of the same size only if they are identical."""
        if self.entry is None:
            return digest_of(self.path)
        if self.entry.digest:
            return self.entry.digest
        # An index of format 1 has no digests.
        is_as_indexed = self.path.is_file() and not self.entry.has_changed()
        return digest_of(self.path) if is_as_indexed else self.entry.stamp


def _files_of(source: Source) -> list[_File]:
    if isinstance(source, Index):
        return [
            _File(
                f"{Path(entry.path).name} in {source.path.name}", Path(entry.path), entry.size, source, entry
            )
            for entry in source.manifest.files
        ]
    name, path = name_and_path(source)
    return [_File(name, path, path.stat().st_size, source)]


def _identical(alike: list[_File]) -> list[list[_File]]:
    """Groups of identical files among some of one size. Large files mostly differ at their start."""
    if alike[0].size > _HEAD_BYTES and not any(file.entry for file in alike):
        heads = [digest_of(file.path, _HEAD_BYTES) for file in alike]
        if len(set(heads)) == len(heads):
            return []
    by_content = defaultdict(list)
    for file in alike:
        by_content[file.content()].append(file)
    return [group for group in by_content.values() if len(group) > 1]


def without_duplicates(sources: Sequence[Source], skipped: list[str]) -> list[Source]:
    """The sources with each file once. What is left out is added to `skipped`."""
    files = [file for source in sources for file in _files_of(source)]
    on_disk = {file.path for file in files if file.entry is None}
    dropped = {file for file in files if file.entry and file.path in on_disk and file.entry.has_changed()}
    skipped += [f"{file.name} (the changed file itself is read)" for file in dropped]
    by_size = defaultdict(list)
    for file in files:
        if file.size and file not in dropped:
            by_size[file.size].append(file)
    for alike in (alike for alike in by_size.values() if len(alike) > 1):
        for group in _identical(alike):
            # An index is the quickest to read, and a copy's name is longer than its original's.
            kept, *copies = sorted(group, key=lambda file: (file.entry is None, len(file.name)))
            dropped.update(copies)
            skipped.append(f"{some([file.name for file in copies])} (identical to {kept.name})")
    return _without(sources, dropped) if dropped else list(sources)


def _without(sources: Sequence[Source], dropped: set[_File]) -> list[Source]:
    gone = {id(file.entry or file.source) for file in dropped}
    kept: list[Source] = []
    for source in sources:
        if isinstance(source, Index):
            entries = [entry for entry in source.manifest.files if id(entry) not in gone]
            kept.append(
                replace(source, manifest=replace(source.manifest, files=entries), whole=source.manifest)
            )
        elif id(source) not in gone:
            kept.append(source)
    return kept
