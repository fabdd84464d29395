"""Adding files to a store: all of them, or none."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from collex.core.errors import CollexError
from collex.core.messages import counted, note
from collex.core.paths import PathLike
from collex.labels.importing import import_labels, merge_store
from collex.labels.sources import annotator_name, is_store
from collex.labels.store import Store
from collex.tables import LabelSet, read_labels


def _check_names_differ(sheets: dict[Path, list[LabelSet]]) -> None:
    """Files of one name in two folders may be two people's, and one would replace the other's labels."""
    by_name: dict[str, Path] = {}
    for path, sets in sheets.items():
        if [each.annotator for each in sets] == [path.stem]:
            other = by_name.setdefault(path.stem, path)
            if not other.samefile(path):
                raise CollexError(
                    "{other} and {path} would both be the labels of {stem!r}.",
                    "Add them one at a time, each with its {--annotator}.",
                    other=other,
                    path=path,
                    stem=path.stem,
                )


def add_files(
    store: PathLike, sources: PathLike | Sequence[PathLike], annotator: str | None, encoding: str | None
) -> None:
    """Merge stores and import sheets into `store`, which is created if need be, and say what was new."""
    paths = [Path(each) for each in ([sources] if isinstance(sources, str | os.PathLike) else sources)]
    annotator = None if annotator is None else annotator_name(annotator)
    with ExitStack() as stack:
        stores = {path: stack.enter_context(Store(path)) for path in paths if is_store(path)}
        sheets = {path: read_labels(path, encoding=encoding) for path in paths if path not in stores}
        if annotator and (named := [*stores, *(path for path, sets in sheets.items() if len(sets) > 1)]):
            raise CollexError(
                "{named} names its own annotators.", "Add it without {--annotator}.", named=named[0]
            )
        if not annotator:
            _check_names_differ(sheets)
        target = stack.enter_context(Store(store, write=True))
        with target.transaction():
            added = {path: merge_store(target, other) for path, other in stores.items()}
            for path, sets in sheets.items():
                added[path] = sum(
                    import_labels(target, replace(each, annotator=annotator or each.annotator), path.name)
                    for each in sets
                )
    for path, count in added.items():
        note("{path}: {judgements}.", path=path, judgements=counted(count, "new judgement"))
