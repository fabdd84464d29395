"""Finding the corpus of a stored table, which records only its name."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

import polars as pl

from collex.corpus.manifest import is_index, read_manifest
from collex.errors import CollexError
from collex.table import origin_of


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
