"""What every kind of source provides, so that a corpus need not tell them apart."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, Self

from typing_extensions import override

from collex.core.errors import CollexError
from collex.core.messages import Message
from collex.corpus.batch import Batch
from collex.corpus.index.lookup import Lookup
from collex.corpus.index.manifest import IndexedFile
from collex.documents.document import Metadata
from collex.languages import Language
from collex.running import Runner


class Block(Protocol):
    """A task's share of the corpus. It can be sent to another machine, and read there."""

    @property
    def share(self) -> float:
        """How much of its sources' `size` it stands for, to show progress."""

    def read(self, with_parse: bool) -> Batch:
        """Its sentences. The parse is read only on request."""


@dataclass(frozen=True)
class BlockPlan:
    """How sources are to be cut into blocks."""

    size: int  # about so many bytes of text in each
    language: Language  # of the whole corpus
    with_metadata: bool


@dataclass(frozen=True)
class Contents:
    """What a source holds, as far as is known before it is read."""

    description: Message | str
    language: Language
    tagged: bool
    parsed: bool
    is_raw: bool = False
    model: str | None = None  # the spaCy pipeline that the user named to tag it
    tagger: str | None = None  # the name and version of what tags it, or did
    lang_tag: str | None = None  # of a memory's side, such as "de-DE"


@dataclass(frozen=True)
class CorpusFile:
    """A file that the user named, or that was found in a folder."""

    path: Path  # absolute
    name: str  # as the user knows it, for messages
    title: str  # its path within the corpus, for results
    size: int
    metadata: Metadata  # that all its documents have, unless they say otherwise


@dataclass(frozen=True, eq=False)
class StoredFile:
    """A file whose text a source holds. With an `entry`, that text is in an index."""

    name: str
    path: Path
    size: int
    entry: IndexedFile | None = None


@dataclass(frozen=True)
class StoredTokens:
    """The folder in which collex keeps some tokens, and a stamp that changes whenever they do."""

    folder: Path
    stamp: str


class Source(ABC):
    """A tagged file, a raw one, a memory, texts in memory, spaCy Docs or an index.

    A new kind needs `name`, `size`, `contents` and `blocks`. The rest has defaults.

    Attributes:
        translation: The other side of a translation memory, with a document for each of this one's.
    """

    translation: Source | None = None

    @property
    @abstractmethod
    def name(self) -> str:
        """What messages call it."""

    @property
    @abstractmethod
    def size(self) -> int:
        """Bytes on disk, or characters in memory."""

    @property
    @abstractmethod
    def contents(self) -> Contents | None:
        """What it holds, or None if it shows no words, and so says nothing about tags or language."""

    @classmethod
    @abstractmethod
    def blocks(cls, alike: Sequence[Self], plan: BlockPlan) -> Iterator[Block]:
        """The blocks of neighbours of one `kind`. Small ones share a block, and a large one makes many."""

    @property
    def kind(self) -> Hashable:
        """Equal for sources that can share a block."""
        return type(self)

    @classmethod  # noqa: B027
    def prepare(cls, sources: Sequence[Self], runner: Runner) -> None:
        """Do what must be done once before `blocks`, for all sources of this class together."""

    def report(self) -> None:  # noqa: B027
        """Log what the user should know of it, before it is first read."""

    def lookup(self, language: Language) -> Lookup | None:
        """The way to its words and sentences without a scan, if it has one for a corpus in this language."""
        return None

    @property
    def stored_tokens(self) -> StoredTokens | None:
        """Where its tokens are once it is prepared, if collex keeps them between runs."""
        return None

    @property
    def originals(self) -> list[Path]:
        """The files and folders that it was made from, if it is a copy of their text."""
        return []

    def stored_files(self) -> list[StoredFile]:
        """The files whose text it holds, so that none counts twice."""
        return []

    def without(self, files: Collection[StoredFile]) -> Source | None:
        """What is left of it without some of its `stored_files`."""
        return None

    def lacks_tags(self, purpose: str) -> CollexError:
        """The error for a `purpose` that needs word classes, when this source has none."""
        return no_tags_error(self.name, purpose, Message("have it tagged with {--format:text}"))


@dataclass(frozen=True, eq=False)
class FileSource(Source):
    """A source that is one file."""

    file: CorpusFile

    @property
    @override
    def name(self) -> str:
        return self.file.name

    @property
    @override
    def size(self) -> int:
        return self.file.size

    @property
    @abstractmethod
    def fingerprint(self) -> str:
        """Changes whenever the same bytes and options would give other tokens."""

    @override
    def stored_files(self) -> list[StoredFile]:
        return [StoredFile(self.name, self.file.path, self.size)]


def no_tags_error(name: str, purpose: str, remedy: Message) -> CollexError:
    """The error for text that is split into tokens and has no tags. `remedy` leads up to "--lang"."""
    return CollexError(
        "{name} has text without tags, and {purpose} needs word classes.",
        "Use {--pattern:ngrams} or window, or {remedy} {--lang:LANGUAGE}.",
        name=name,
        purpose=purpose,
        remedy=remedy,
    )
