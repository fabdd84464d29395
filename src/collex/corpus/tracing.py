"""Finding the corpus of a stored table, which records only its name."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

import polars as pl

from collex.core.errors import CollexError
from collex.core.table import origin_of
from collex.corpus.index.manifest import is_index, read_manifest


def corpus_named_in(table: pl.DataFrame) -> list[Path]:
    """The files and folders that a table was probably made from, so that no result replaces them.

    They are looked for beside the table and in the current folder. An index leads on to its own.
    """
    origin = origin_of(table)
    folders = {Path.cwd(), origin.read_from.parent if origin.read_from else Path.cwd()}
    named = [folder / str(name) for folder in folders for name in origin.settings.get("corpus") or []]
    found = [path for path in named if os.path.exists(path)]  # noqa: PTH110 (Path's own may raise)
    for index in list(filter(is_index, found)):
        with suppress(CollexError):
            found += [Path(root.path) for root in read_manifest(index).roots]
    return [*origin.inputs, *found]


def corpus_found_for(table: pl.DataFrame) -> list[Path]:
    """A table's corpus, if all of its parts are known or lie beside the table or in the current folder."""
    origin = origin_of(table)
    names = [str(name) for name in origin.settings.get("corpus") or []]
    known = [path for path in origin.inputs if path.name in names]
    folders = [origin.read_from.parent] if origin.read_from else []
    for paths in (known, *([folder / name for name in names] for folder in (*folders, Path.cwd()))):
        if len(paths) == len(names) and all(map(os.path.exists, paths)):
            return paths
    return []
