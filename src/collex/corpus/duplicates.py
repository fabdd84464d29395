"""Identical files count once: a stray copy would double its counts and pass for a second document."""

from __future__ import annotations

import codecs
import hashlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial

from collex.core.messages import Message, some
from collex.corpus.sources.base import Source, StoredFile
from collex.documents.notes import skipped_file
from collex.files.access import digest_of, open_binary

_START_BYTES = 2**13


def _stored_digest(file: StoredFile) -> str:
    """A value that files of the same size share only if their bytes are identical."""
    if file.entry is None:
        return digest_of(file.path)
    if file.entry.digest:
        return file.entry.digest
    # An index of format 1 has no digests.
    is_as_indexed = file.path.is_file() and not file.entry.has_changed()
    return digest_of(file.path) if is_as_indexed else file.entry.stamp


def _text_digest(file: StoredFile, of_start: bool = False) -> bytes:
    """A hash that copies share, even if they differ in compression, line ends or a byte order mark."""
    digest = hashlib.sha256()
    with open_binary(file.path) as stream:
        piece = stream.read(2 * _START_BYTES + 3).removeprefix(codecs.BOM_UTF8)
        if of_start:
            return hashlib.sha256(piece.replace(b"\r", b"")[:_START_BYTES]).digest()
        while piece:
            digest.update(piece.replace(b"\r", b""))
            piece = stream.read(2**22)
    return digest.digest()


def _group_alike(
    files: Iterable[StoredFile], *traits: Callable[[StoredFile], Hashable]
) -> list[list[StoredFile]]:
    """Groups of files that agree in all traits. Each trait is asked only of files that agree so far."""
    groups = [list(files)]
    for trait in traits:
        split = defaultdict(list)
        for number, group in enumerate(groups):
            for file in group if len(group) > 1 else ():
                split[number, trait(file)].append(file)
        groups = list(split.values())
    return [group for group in groups if len(group) > 1]


def without_duplicates(sources: Sequence[Source], skipped: list[Message]) -> list[Source]:
    """The sources with each file once. What is left out is added to `skipped`."""
    stored = {source: source.stored_files() for source in sources}
    files = [file for own in stored.values() for file in own]
    on_disk = {file.path for file in files if file.entry is None}
    dropped = {file for file in files if file.entry and file.path in on_disk and file.entry.has_changed()}
    skipped += [skipped_file(file.name, Message("the changed file itself is read")) for file in dropped]

    def keep_one_of_each(groups: list[list[StoredFile]]) -> None:
        for group in groups:
            # An index is the quickest to read, and a copy's name is longer than its original's.
            kept, *copies = sorted(group, key=lambda file: (file.entry is None, len(file.name)))
            dropped.update(copies)
            skipped.append(
                skipped_file(
                    some([file.name for file in copies]), Message("identical to {kept}", kept=kept.name)
                )
            )

    files = [file for file in files if file.size and file not in dropped]
    if any(file.entry for file in files):  # an index knows only the stored bytes of its files
        keep_one_of_each(_group_alike(files, lambda file: file.size, _stored_digest))
    left = (file for file in files if not file.entry and file not in dropped)
    keep_one_of_each(_group_alike(left, partial(_text_digest, of_start=True), _text_digest))
    gone = {source: dropped.intersection(own) for source, own in stored.items()}
    return list(filter(None, (source.without(own) if own else source for source, own in gone.items())))
