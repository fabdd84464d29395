"""A language, as its folder defines it."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from collex.errors import CollexError
from collex.languages.grammar import Clauses, Dependencies, NounPhrases

Traits = TypeVar("Traits")

DEFINITION = "language.toml"
_UNDETERMINED = "und"  # ISO 639's code, and the folder for a corpus whose language is not known
_folders = {path.parent.name: path.parent for path in Path(__file__).parent.glob(f"*/{DEFINITION}")}


@dataclass(frozen=True, eq=False)
class Language:
    """What collex knows of a language. Shared code asks for a trait, and never for the code."""

    code: str | None  # None where the language is not known
    name: str
    folder: Path | None = None
    noun_phrases: NounPhrases | None = None
    clauses: Clauses | None = None
    dependencies: Dependencies = field(default_factory=Dependencies)

    def __reduce__(self) -> tuple[Any, ...]:
        return _loaded, (self.code, self.folder)


def language(code: str | None) -> Language:
    """The language with this code. One without a folder has no grammar, and None gives the unknown one."""
    return _loaded(code, _folders.get(code or _UNDETERMINED))


def all_languages() -> list[Language]:
    """The languages that have a folder, in the order of their codes."""
    return [language(code) for code in sorted(_folders) if code != _UNDETERMINED]


def register_language(folder: Path | str) -> Language:
    """Add a language, or replace one, for this process.

    Args:
        folder: Named by the language's code, with a `language.toml` like those in `collex/languages`.
    """
    folder = Path(folder).resolve()
    added = _loaded(folder.name, folder)
    _folders[folder.name] = folder
    return added


def _traits(kind: type[Traits], table: Mapping[str, Any] | None) -> Traits | None:
    """A table of the definition as its class. Lists of words are written as one string."""
    if table is None:
        return None
    lists = {each.name for each in fields(kind) if each.type == "Words"}  # type: ignore[arg-type]
    return kind(**{name: tuple(value.split()) if name in lists else value for name, value in table.items()})


def _dependencies(own: Mapping[str, str]) -> Dependencies:
    universal = vars(Dependencies())
    return Dependencies(**universal | {name: (*universal[name], *own[name].split()) for name in own})


@cache
def _loaded(code: str | None, folder: Path | None) -> Language:
    if folder is None:
        return Language(code, str(code))
    try:
        tables = tomllib.loads((folder / DEFINITION).read_text("utf-8"))
        return Language(
            code,
            tables["name"],
            folder,
            _traits(NounPhrases, tables.get("noun_phrases")),
            _traits(Clauses, tables.get("clauses")),
            _dependencies(tables.get("dependencies", {})),
        )
    except (OSError, tomllib.TOMLDecodeError, KeyError, TypeError) as error:
        raise CollexError(f"{folder / DEFINITION} does not define a language: {error}.") from None
