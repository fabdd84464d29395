"""One side of a translation memory as a source. Each unit is a document, on both sides alike."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from typing_extensions import override

from collex.corpus.sources.base import Contents, FileSource, Source
from collex.corpus.sources.raw import RawSource
from collex.documents.document import Document, metadata_from
from collex.documents.memories.codes import running_text
from collex.documents.memories.memory import Memory, Unit
from collex.documents.memories.sides import Side, language_of
from collex.documents.notes import Notes
from collex.languages import Language

if TYPE_CHECKING:
    from collex.corpus.tagging import Tagging

_MOST_WORDS_KEPT = 3  # a term or a name may stay as it is, but a longer copy is untranslated


@dataclass(frozen=True, eq=False)
class MemoryFile(RawSource, FileSource):
    """A memory as it is found. `corpus.memories` then gives it its sides.

    Attributes:
        tags: The language tag that each key of the units' texts stands for.
        side: The one that it reads.
        source: Only units with a text on this side are documents.
        translation: The same file with the target as its side.
    """

    tagging: Tagging
    in_folder: bool
    memory: Memory
    tags: Mapping[str, str] = field(default_factory=dict)
    side: Side = field(default=Side(()))
    source: Side = field(default=Side(()))
    translation: Source | None = None

    @property
    @override
    def language(self) -> Language:
        return self.side.language

    @property
    @override
    def contents(self) -> Contents:
        contents = super().contents
        description = f"{self.memory.format} through {self.tagging.tagger.name}"
        return replace(contents, description=description, lang_tag=self.side.tag)

    @property
    @override
    def fingerprint(self) -> str:
        return f"{self.tagging.tagger.fingerprint} {self.source} {self.side}"

    @override
    def documents(self, notes: Notes) -> Iterator[Document]:
        for unit in self.memory.units(notes):
            if self._text(unit, self.source):
                metadata = {**self.file.metadata, **metadata_from(unit.fields)}
                text = running_text(self._text(unit, self.side))
                yield Document(f"{self.file.title}:{unit.number}", metadata, (text,))

    def _text(self, unit: Unit, side: Side) -> str:
        key = next((key for key in unit.texts if self.tags.get(key) in side.tags), None)
        if key is None:
            return ""
        text, (first, original) = unit.texts[key].strip(), next(iter(unit.texts.items()))
        is_copy = key != first and text.split() == original.split()
        if is_copy and language_of(self.tags[first]) is not side.language:
            return text if len(text.split()) <= _MOST_WORDS_KEPT else ""
        return text
