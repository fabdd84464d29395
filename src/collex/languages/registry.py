"""From what people and files call a language to the language."""

from __future__ import annotations

import hashlib
from functools import cache
from pathlib import Path

from collex.core.errors import CollexError
from collex.languages.definition import (
    DEFINITION,
    HOME,
    UNDETERMINED,
    UNKNOWN,
    Language,
    built_in,
    from_folder,
)

_BUILT_IN = frozenset(path.parent.name for path in HOME.glob(f"*/{DEFINITION}")) - {UNDETERMINED}
_registered: dict[str, Language] = {}
# In langcodes' measure, this is how far a code lies from that of its usual written standard.
_SAME_LANGUAGE = 1


def language_named(name: str | None) -> Language:
    """The language for a code or name: "de", "DE-at", "deu", "German" and "Deutsch" give the same one.

    None gives the unknown language. One without a folder has no grammar.
    """
    is_exact = not name or name in _BUILT_IN or name in _registered
    code = name if is_exact else _standard_code(str(name).strip(), _codes())
    return (_registered.get(code) or built_in(code)) if code else UNKNOWN


def _codes() -> tuple[str, ...]:
    return tuple(sorted({*_BUILT_IN, *_registered}))


@cache
def _standard_code(name: str, known: tuple[str, ...]) -> str | None:
    import langcodes

    try:
        code = langcodes.get(name).language
    except ValueError:  # no code, so perhaps a name
        try:
            code = langcodes.find(name).language
        except LookupError:
            raise CollexError(
                "{--lang:{name!r}} is no language code. Give its code or its name.", name=name
            ) from None
    if code is None:
        return None
    return langcodes.closest_supported_match(code, known, _SAME_LANGUAGE) or code


def all_languages() -> list[Language]:
    """The languages that have a folder, in the order of their codes."""
    return [language_named(code) for code in _codes()]


def file_words(kind: str) -> frozenset[str]:
    """The words of one kind in every language, such as "true". `FileWords` names the kinds."""
    return _file_words(kind, *_registered.values())


@cache
def _file_words(kind: str, *registered: Language) -> frozenset[str]:
    return frozenset(word for language in all_languages() for word in getattr(language.file_words, kind))


def register_language(folder: Path | str) -> Language:
    """Add a language, or replace one, for this process.

    Args:
        folder: Named by the language's code, with a `language.toml` like those in `collex/languages`.
            Its `rules.py`, if it has one, is run as Python.
    """
    folder = Path(folder).resolve()
    contents = [path.read_bytes() for path in sorted(folder.glob("*.*")) if path.is_file()]
    _registered[folder.name] = from_folder(folder, hashlib.sha256(repr(contents).encode()).hexdigest()[:16])
    return _registered[folder.name]
