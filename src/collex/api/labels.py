"""Labels from any source, and the store that keeps them."""

from __future__ import annotations

import getpass
import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from collex.errors import CollexError
from collex.files import PathLike, is_path
from collex.labels.database import is_database
from collex.labels.importing import import_labels, label_sets_of, merge_store
from collex.labels.store import Store
from collex.labels.summary import summarise
from collex.messages import counted, log
from collex.tables import LabelSet, read_labels


def is_store(source: Any) -> bool:
    return is_path(source) and is_database(Path(source))


def annotator_name(name: str | None) -> str:
    """The name given, or else the login name."""
    try:
        name = " ".join((getpass.getuser() if name is None else name).split())
    except (OSError, KeyError, ImportError):
        name = ""
    if not name or not name.isprintable():
        raise CollexError("Labels are kept under their annotator's name. Give one with --annotator.")
    return name


def label_sets(source: Any, *, encoding: str | None = None) -> list[LabelSet]:
    """One set for each annotator, from a store, label file, sheet, frame or dict, or from a list of those."""
    if isinstance(source, list | tuple):
        return [found for each in source for found in label_sets(each, encoding=encoding)]
    if not is_store(source):
        return [source] if isinstance(source, LabelSet) else read_labels(source, encoding=encoding)
    with Store(source) as store:
        if sets := label_sets_of(store):
            return sets
    raise CollexError(f"{source} holds no labels yet. Accept or reject some candidates with `collex review`.")


def add_labels(
    store: PathLike,
    sources: PathLike | Sequence[PathLike],
    *,
    annotator: str | None = None,
    encoding: str | None = None,
) -> None:
    """Merge other stores and import label sheets into `store`, which is created if need be: all or none.

    A sheet's labels are kept under `annotator`, else under its column `annotator`, else under its name.
    """
    paths = [Path(each) for each in ([sources] if isinstance(sources, str | os.PathLike) else sources)]
    annotator = None if annotator is None else annotator_name(annotator)
    with ExitStack() as stack:
        stores = {path: stack.enter_context(Store(path)) for path in paths if is_store(path)}
        sheets = {path: read_labels(path, encoding=encoding) for path in paths if path not in stores}
        if annotator and (named := [*stores, *(path for path, sets in sheets.items() if len(sets) > 1)]):
            raise CollexError(f"{named[0]} names its own annotators. Add it without --annotator.")
        target = stack.enter_context(Store(store, write=True))
        with target.transaction():
            added = {path: merge_store(target, other) for path, other in stores.items()}
            for path, sets in sheets.items():
                added[path] = sum(
                    import_labels(target, each, annotator or each.annotator, path.name) for each in sets
                )
    for path, count in added.items():
        log.info(f"{path}: {counted(count, 'new judgement')}.")


def label_summary(store: PathLike) -> dict[str, Any]:
    """A store's `annotators`, their `agreement` and `disagreements`, and its random `samples`."""
    with Store(store) as opened:
        return summarise(opened)
