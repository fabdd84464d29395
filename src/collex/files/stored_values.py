"""A typed value in a zip file, as JSON and Arrow. Unlike a pickle, a stranger's file can run no code."""

from __future__ import annotations

import json
import zipfile
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

import polars as pl

Value = TypeVar("Value")

_JSON = "value.json"
_PLAIN = (str, int, float, bool, NoneType)


def write_value(path: Path, value: object) -> None:
    """Store dataclasses, named tuples, collections and frames, down to strings and numbers."""
    with zipfile.ZipFile(path, "w") as archive:

        def as_json(part: Any) -> Any:
            if isinstance(part, pl.DataFrame):
                name = f"{len(archive.filelist)}.arrow"
                archive.writestr(name, part.write_ipc(None, compression="lz4").getvalue())
                return name
            if is_dataclass(part):
                return [getattr(part, each.name) for each in fields(part)]
            return list(part)

        archive.writestr(_JSON, json.dumps(value, default=as_json))


def read_value(path: Path, kind: type[Value]) -> Value | None:
    """What `write_value` stored, rebuilt by the annotations of `kind`. None if the file is gone or damaged.

    The keys of a mapping must be strings, and a union may only add None to one type.
    """
    try:
        with zipfile.ZipFile(path) as archive:
            return cast(Value, _rebuilt(json.loads(archive.read(_JSON)), kind, archive))
    except (OSError, zipfile.BadZipFile, EOFError, KeyError, ValueError, RuntimeError):
        return None


def _rebuilt(stored: Any, hint: Any, archive: zipfile.ZipFile) -> Any:
    if hint in _PLAIN or stored is None:
        return stored
    if hint is pl.DataFrame:
        return pl.read_ipc(archive.read(stored))
    kind, inner = get_origin(hint), get_args(hint)
    if kind is None:  # a dataclass or a named tuple
        hints = _field_hints(hint)
        return hint(*(_rebuilt(part, each, archive) for part, each in zip(stored, hints, strict=True)))
    if kind is UnionType:
        [only] = set(inner) - {NoneType}
        return _rebuilt(stored, only, archive)
    if issubclass(kind, Mapping):
        if inner[0] is not str:
            raise TypeError(f"the keys of {hint} are no strings")
        return {key: _rebuilt(part, inner[1], archive) for key, part in stored.items()}
    if kind is tuple and inner[-1] is not ...:
        return tuple(_rebuilt(part, each, archive) for part, each in zip(stored, inner, strict=True))
    return kind(stored if inner[0] in _PLAIN else (_rebuilt(part, inner[0], archive) for part in stored))


@cache
def _field_hints(kind: type) -> list[Any]:
    return list(get_type_hints(kind).values())
