"""The options of every verb that reads a corpus."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from typing import Any, TypedDict

from collex.corpus import Corpus, CorpusLike, Reading
from collex.errors import CollexError
from collex.files import PathLike
from collex.running.runner import Resources, Runner, running


class CorpusOptions(TypedDict, total=False):
    lang: str | None
    model: str | None
    format: str | None
    columns: str | None
    tagset: PathLike | Mapping[str, str] | None
    encoding: str | None
    text_column: str | None
    skip_bad: bool
    workers: int | None
    memory: int | str | None
    scheduler: str | None
    scratch: PathLike | None
    block_size: int | None


def picked(kind: type, options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that are given and that this dataclass has a field for."""
    return {field.name: options[field.name] for field in fields(kind) if options.get(field.name) is not None}


def reading_and_resources(options: Mapping[str, Any]) -> tuple[Reading, Resources]:
    if unknown := set(options) - set(CorpusOptions.__annotations__):
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    return Reading(**picked(Reading, options)), Resources(**picked(Resources, options))


@contextmanager
def opened(corpus: CorpusLike, options: Mapping[str, Any]) -> Iterator[tuple[Corpus, Runner]]:
    reading, resources = reading_and_resources(options)
    source = Corpus(corpus, reading)
    with running(resources) as runner:
        yield source, runner


def require_at_least(least: int, **numbers: int | None) -> None:
    for name, number in numbers.items():
        if number is not None and number < least:
            raise CollexError(f"--{name.replace('_', '-')} must be at least {least}.")
