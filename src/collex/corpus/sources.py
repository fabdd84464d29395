"""From the paths that a user names to the files that make up the corpus."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from collex.corpus.formats import FORMATS
from collex.corpus.manifest import Manifest, is_index, read_manifest
from collex.corpus.options import Reading
from collex.corpus.recognition import TABLE_SUFFIXES, Recogniser, TokenFile, head_of, is_table
from collex.documents.unreadable import Unreadable
from collex.errors import CollexError
from collex.files import PathLike, content_suffix, readable
from collex.messages import some
from collex.outputs.own_files import is_own_output

_ABOUT_THE_FOLDER = re.compile(r"((?i:readme|licen[cs]e|copying)|.*[-_](README|LICEN[CS]E))(\.\w+)?")


@dataclass(frozen=True)
class RawFile:
    path: Path
    name: str
    in_folder: bool
    texts: tuple[str, ...] | None = None  # in place of a file

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.texts is None else sum(map(len, self.texts))


@dataclass(frozen=True)
class Index:
    path: Path
    manifest: Manifest
    whole: Manifest | None = None  # where `manifest` lacks files that the corpus has elsewhere


Source = TokenFile | RawFile | Index


@dataclass
class Sources:
    found: list[Source] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    seen: set[Path] = field(default_factory=set)  # every file and folder that was looked at


def name_and_path(source: TokenFile | RawFile) -> tuple[str, Path]:
    """A file's name as the user knows it, and its absolute path."""
    file = source.file if isinstance(source, TokenFile) else source
    return file.name, file.path


def is_corpus(path: PathLike) -> bool:
    """Whether a command that takes either should read this as a corpus, and not as a table."""
    path = Path(path)
    if path.is_dir():
        return True
    suffix = content_suffix(path)
    if suffix in (*TABLE_SUFFIXES, ".parquet", ".csv"):
        return False
    if suffix in (".pdf", ".docx"):
        return True
    lines = head_of(path, Reading())[0]
    if suffix != ".tsv" or is_table(lines):
        return not is_table(lines)
    headed = any({"candidate", "term"} & set(line.lower().split("\t")) for line in lines[:1])
    return not headed and any(each.recognises(lines) for each in FORMATS.values())


def files_below(folder: Path, skipped: list[str], seen: set[Path]) -> Iterator[tuple[Path, Path]]:
    """The files of a folder and its subfolders in the order of their names, without hidden ones.

    Each comes with its resolved path, which is found here since that is slow to do for each of thousands.
    """
    real_folder = folder.resolve()
    seen.add(real_folder)
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
        if entries:
            Path(entries[0]).lstat()  # a folder may let its names be listed, and nothing be opened
    except OSError as error:
        raise CollexError(f"{folder} cannot be read: {error.strerror}. Check its permissions.") from None
    for entry in entries:
        if entry.name.startswith((".", "~$")):
            continue
        path, is_plain = folder / entry.name, entry.is_file(follow_symlinks=False)
        real = real_folder / entry.name if is_plain else path.resolve()
        if real in seen:
            continue
        if is_plain or path.is_file():
            yield path, real
        elif is_index(path):
            skipped.append(f"{path} (an index)")
        elif path.is_dir():
            yield from files_below(path, skipped, seen)
        else:
            skipped.append(f"{path} (not a file)")


def _is_document(path: Path) -> bool:
    from collex.documents.reading import COLUMN_SUFFIXES, DOCUMENT_SUFFIXES

    suffix = content_suffix(path)
    return suffix in DOCUMENT_SUFFIXES | COLUMN_SUFFIXES or not suffix[1:].isalpha()


def may_be_text(path: Path) -> bool:
    """Whether a file's name lets it be a part of a folder's corpus."""
    is_tagged = any(content_suffix(path) in each.suffixes for each in FORMATS.values())
    return (is_tagged or _is_document(path)) and not _ABOUT_THE_FOLDER.fullmatch(path.name)


def _recognised(
    resolved: dict[Path, Path], in_folder: bool, recogniser: Recogniser, skipped: list[str]
) -> list[Source]:
    paths = list(resolved)
    found: dict[Path, Source] = {}
    reading = recogniser.reading
    if own := {path for path in paths if in_folder and is_own_output(path)}:
        skipped.append(f"{some(sorted(map(readable, own)), 3)} (written by collex)")
        paths = [path for path in paths if path not in own]
    # The largest first, since they show best what the columns are.
    for path in sorted(paths, key=lambda path: -path.stat().st_size):
        name = readable(path)
        try:
            if in_folder and _ABOUT_THE_FOLDER.fullmatch(path.name):
                raise Unreadable(name, "about the folder")
            if tokenised := recogniser.recognise(resolved[path], name):
                found[path] = tokenised
            elif not in_folder or reading.format or _is_document(path):
                found[path] = RawFile(resolved[path], name, in_folder)
            else:
                raise Unreadable(name, "an unknown kind of file")
        except Unreadable as error:
            if not in_folder:
                raise
            skipped.append(f"{name} ({error.reason})")
    tagged = any(isinstance(each, TokenFile) and each.layout.columns.tagged for each in found.values())
    if in_folder and tagged and not (reading.lang or reading.model):
        for path in [path for path, each in found.items() if isinstance(each, RawFile)]:
            skipped.append(f"{readable(path)} (raw text among tagged files; --lang takes it in)")
            del found[path]
    return [found[path] for path in paths if path in found]


def _check_exists(path: Path) -> None:
    try:
        path.stat()
    except PermissionError as error:
        raise CollexError(f"{path} cannot be read: {error.strerror}. Check its permissions.") from None
    except (OSError, ValueError):
        if len(str(path).split()) > 2 and not path.suffix[1:].isalnum():
            raise CollexError(
                f"{str(path)[:60]!r} does not exist as a file or folder. If it is the text itself, save it "
                "to a file or, in Python, pass collex.Texts([...])."
            ) from None
        raise CollexError(f"{path} does not exist. Check the name and the folder.") from None


def find_sources(paths: Sequence[Path], reading: Reading) -> Sources:
    """Each file counts once, however often it is named."""
    sources, recogniser = Sources(), Recogniser(reading)
    seen = sources.seen
    for path in paths:
        _check_exists(path)
        if path.resolve() in seen:
            continue
        if is_index(path):
            manifest = read_manifest(path)
            if not manifest.complete:
                raise CollexError(f"The index {path} is unfinished. Run `collex index` again to finish it.")
            sources.found.append(Index(path.resolve(), manifest))
            seen.add(path.resolve())
        elif path.is_dir() or path.is_file():
            files = {}
            found = files_below(path, sources.skipped, seen) if path.is_dir() else [(path, path.resolve())]
            for file, real in found:
                files[file] = real
                seen.add(real)
            sources.found += _recognised(files, path.is_dir(), recogniser, sources.skipped)
        else:
            raise CollexError(f"{path} is a pipe or a device. Save its text to a file, and name that.")
    return sources
