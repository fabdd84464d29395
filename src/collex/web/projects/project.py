"""A project: a folder that holds documents, their index, the table of terms and the label store.

docs/app.md describes it. It names all its files from the folder on, so that it can be moved.
"""

from __future__ import annotations

import json
import re
import secrets
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from collex.core.errors import CollexError
from collex.core.version import __version__
from collex.corpus.index.manifest import is_index
from collex.files.access import read_bytes, replacing
from collex.files.cache import TAGGED, remove_tagged

Json = dict[str, Any]

FORMAT_VERSION = 1
RECORD = "collex-project.json"
DOCUMENTS, LISTS, INDEX = Path("documents"), Path("lists"), Path("index")
TABLE, STORE, ENTRIES = Path("terms.parquet"), Path("terms.labels.db"), Path("entries.json")
FINDINGS, REPORT, SAMPLE = Path("findings.xlsx"), Path("report.html"), Path("sample.tsv")
# The project's own cache of tagged text, what the page shows of results, and unfinished work.
HIDDEN = Path(".collex")
CACHE, SHOWN, DRAFTS = HIDDEN / "cache", HIDDEN / "shown", HIDDEN / "drafts"
_STORE_NAME = re.compile(r"terms(\.[\w-]+)?\.labels\.db")
_OWN = (DOCUMENTS, LISTS, INDEX, TABLE, STORE, ENTRIES, FINDINGS, REPORT, SAMPLE, HIDDEN)


@dataclass
class Record:
    """What a project remembers.

    Attributes:
        annotator: Whose labels the page shows and saves. None is the login name.
        owns_corpus: False if the index was made on the command line, of files that may lie anywhere.
        options: By verb, those that the user chose.
        termbase: The name of that list.
        without_pipeline: Whether the user goes on without one that was offered.
        stores: By file name, the language and the target language of each label store. The last is in use.
        job: The `steps` that are left, and their `state`: waiting, running, cancelled or failed.
        results: By verb, the `command` and the `notes` of its last run, and all `options` as they were.
    """

    id: str = field(default_factory=lambda: secrets.token_hex(8))
    annotator: str | None = None
    owns_corpus: bool = True
    options: dict[str, Json] = field(default_factory=dict)
    termbase: str | None = None
    without_pipeline: bool = False
    stores: dict[str, list[str | None]] = field(default_factory=dict)
    job: Json | None = None
    results: dict[str, Json] = field(default_factory=dict)


def _agree(one: str | None, other: str | None) -> bool:
    """Whether two language tags may mean the same: `pt` and `pt-BR` may, `pt-PT` and `pt-BR` may not."""
    shorter, longer = sorted((f"{tag}-".lower() if tag else "" for tag in (one, other)), key=len)
    return longer.startswith(shorter)


def is_project(folder: Path) -> bool:
    """Whether the folder has a project's record, or an index that can become one's."""
    try:
        return (folder / RECORD).is_file() or is_index(folder / INDEX)
    except OSError:  # a folder that is closed to this user
        return False


def read_versioned(path: Path, version: int) -> Json:
    """A JSON file of collex without its `format_version`, which may not be above `version`."""
    try:
        stored = dict(json.loads(read_bytes(path)))
        is_newer = stored.pop("format_version") > version
    except (ValueError, TypeError, KeyError, RecursionError):
        raise CollexError("{path} is damaged. Restore it from a copy.", path=path) from None
    if is_newer:
        raise CollexError(
            "{path} was written by a newer collex, {release}. Upgrade collex.",
            path=path,
            release=stored.get("collex"),
        )
    return {name: value for name, value in stored.items() if name != "collex"}


def write_versioned(path: Path, version: int, values: Json) -> None:
    """Write what `read_versioned` reads, whole or not at all."""
    with replacing(path) as draft:
        stored = {"format_version": version, "collex": __version__, **values}
        draft.write_text(json.dumps(stored, indent=1, ensure_ascii=False), encoding="utf-8", errors="replace")


class Project:
    """Its paths are relative to `folder`, where its commands run.

    Attributes:
        table, store, entries: Its files, which may not exist yet.
        corpus: What stands for its texts in a command.
        reading: The options that each command needs to read those.
        language: The option that names the table's language, where the user has given it.
    """

    is_lasting = True

    def __init__(self, folder: Path) -> None:
        self.folder, self.name = folder, folder.name
        self.table, self.store, self.entries = TABLE, STORE, ENTRIES
        self.corpus: list[Path] = [INDEX]
        self.reading: Json = {}
        self.language: Json = {}
        self.lock = threading.RLock()
        if not (folder / RECORD).exists():
            self.record = Record(id="", owns_corpus=False)
            return
        try:
            self.record = Record(**read_versioned(folder / RECORD, FORMAT_VERSION))
        except TypeError:
            raise CollexError("{path} is damaged. Restore it from a copy.", path=folder / RECORD) from None
        if not all(map(_STORE_NAME.fullmatch, self.record.stores)):
            raise CollexError("{path} is damaged. Restore it from a copy.", path=folder / RECORD)
        self.store = Path([STORE.name, *self.record.stores][-1])

    @classmethod
    def created(cls, folder: Path, annotator: str) -> Project:
        """A new, empty project. Only this user may look into its folder."""
        folder.mkdir(mode=0o700, parents=True)
        write_versioned(folder / RECORD, FORMAT_VERSION, asdict(Record(annotator=annotator)))
        return cls(folder)

    @contextmanager
    def changing(self) -> Iterator[Record]:
        """The record, which is saved when the block ends."""
        with self.lock:
            yield self.record
            write_versioned(self.folder / RECORD, FORMAT_VERSION, asdict(self.record))

    def require_own_corpus(self) -> None:
        """Raise `CollexError` unless the page may change its documents."""
        if not self.record.owns_corpus:
            raise CollexError("This corpus was read on the command line, and is changed there.")

    def choose_store(self, lang: str | None, target: str | None) -> bool:
        """Use the label store of these languages, since translations into one are wrong for another.

        Says whether that is another store than before. Call it while the record is `changing`.
        """
        stores, before = self.record.stores, self.store
        fitting = [name for name, own in stores.items() if all(map(_agree, own, (lang, target)))]
        pair = re.sub(r"[^\w-]", "", "-".join(filter(None, (lang, target))))
        fresh = f"terms.{pair}.labels.db" if stores else STORE.name
        name = fitting[-1] if fitting else fresh
        old_lang, old_target = stores.pop(name, (None, None))
        stores[name] = [lang or old_lang, max(target or "", old_target or "", key=len) or None]
        self.store = Path(name)
        return self.store != before

    @property
    def place(self) -> Path:
        """Where the user would run its commands."""
        return self.folder

    def shown(self, path: Path) -> str:
        """A path as those commands have it."""
        return path.as_posix()

    def stamp_of(self, path: Path) -> str | None:
        """Changes whenever one of its files does. None if there is no such file."""
        try:
            status = (self.folder / path).stat()
        except OSError:
            return None
        return f"{status.st_size}-{status.st_mtime_ns}"

    def forget_tagged_text(self) -> None:
        """Empty its own cache, and take the same texts out of the one that the command line uses."""
        with suppress(FileNotFoundError):
            remove_tagged(path.name for path in (self.folder / CACHE / TAGGED).iterdir())
        self.remove(CACHE)

    def remove(self, *paths: Path) -> None:
        """Delete these of its files and folders, where they exist."""
        for path in (self.folder / each for each in paths):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)

    def delete(self) -> list[str]:
        """Delete all that collex put there, and the folder unless it holds more. Gives the names of that."""
        self.forget_tagged_text()
        stores = list(map(Path, self.record.stores))
        beside = [Path(f"{own}{end}") for own in (STORE, *stores) for end in ("-journal", "-wal", "-shm")]
        beside.append(Path(f"{SAMPLE}.settings.json"))
        self.remove(*_OWN, *stores, *beside, *self.folder.glob(".collex-*"), Path(RECORD))
        left = sorted(path.name for path in self.folder.iterdir())
        if not left:
            with suppress(OSError):  # Windows keeps the current folder
                self.folder.rmdir()
        return left
