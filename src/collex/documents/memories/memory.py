"""What every format of translation memory provides."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from collex.documents.notes import Notes

# In place of a language tag, where the file names none.
SOURCE, TARGET = "source", "target"
_SAMPLE_CHARACTERS = 50_000


class Unit(NamedTuple):
    """A text with its translations.

    Attributes:
        place: Its number in the file, or its row.
        texts: By language tag, the original first. A translation that is missing or fuzzy is empty.
        fields: The names and values of its metadata.
    """

    place: int | str
    texts: dict[str, str]
    fields: list[tuple[str, Any]]


@dataclass
class Overview:
    """The languages of a memory.

    Attributes:
        combinations: How many units have each combination of tags, in the order of `Unit.texts`.
        samples: The first texts of each tag that has any.
    """

    combinations: Counter[tuple[str, ...]] = field(default_factory=Counter)
    samples: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Memory(ABC):
    """A file of translation units. `encoding` is the one that the user named."""

    format: ClassVar[str]
    path: Path
    encoding: str | None

    @property
    def paths(self) -> list[Path]:
        """All its files."""
        return [self.path]

    @property
    def is_glossary(self) -> bool:
        """Whether it is a table of terms, and so no part of a folder's corpus."""
        return False

    @abstractmethod
    def units(self, notes: Notes) -> Iterator[Unit]:
        """Its units, read as they are asked for. `notes` gains what was guessed."""

    def overview(self) -> Overview:
        """Read all of it, since a language may first appear in the last unit."""
        found = Overview()
        for unit in self.units(Notes()):
            found.combinations[tuple(unit.texts)] += 1
            for tag, text in unit.texts.items():
                if text.strip() and len(sample := found.samples.get(tag, "")) < _SAMPLE_CHARACTERS:
                    found.samples[tag] = f"{sample}{text}\n"
        return found
