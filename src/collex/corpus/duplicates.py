"""Identical files count once: a stray copy would double its counts and pass for a second document."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from collex.corpus.sources.base import Source, StoredFile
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


def _content(file: StoredFile) -> str:
    """The same for files of the same size only if they are identical."""
    if file.entry is None:
        return digest_of(file.path)
    if file.entry.digest:
        return file.entry.digest
    # An index of format 1 has no digests.
    is_as_indexed = file.path.is_file() and not file.entry.has_changed()
    return digest_of(file.path) if is_as_indexed else file.entry.stamp


def _identical(alike: list[StoredFile]) -> list[list[StoredFile]]:
    """Groups of identical files among some of one size. Large files mostly differ at their start."""
    if alike[0].size > _HEAD_BYTES and not any(file.entry for file in alike):
        heads = [digest_of(file.path, _HEAD_BYTES) for file in alike]
        if len(set(heads)) == len(heads):
            return []
    by_content = defaultdict(list)
    for file in alike:
        by_content[_content(file)].append(file)
    return [group for group in by_content.values() if len(group) > 1]


def without_duplicates(sources: Sequence[Source], skipped: list[str]) -> list[Source]:
    """The sources with each file once. What is left out is added to `skipped`."""
    stored = {source: source.stored_files() for source in sources}
    files = [file for own in stored.values() for file in own]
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
    gone = {source: dropped.intersection(own) for source, own in stored.items()}
    return list(filter(None, (source.without(own) if own else source for source, own in gone.items())))
