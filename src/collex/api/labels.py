"""Labels from any source, and the store that keeps them."""

from __future__ import annotations

import getpass
import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from collex.errors import CollexError
from collex.files import PathLike, is_path
from collex.labels.database import format_of, is_database
from collex.labels.importing import import_labels, merge_store
from collex.labels.matching import Matcher
from collex.labels.pinning import pin_forms
from collex.labels.sets import label_sets_of, named_apart
from collex.labels.store import Store
from collex.labels.summary import summarise
from collex.labels.votes import tell_matches, votes_of
from collex.messages import counted, log
from collex.tables import LabelSet, load_table, read_labels


def is_store(source: Any) -> bool:
    """Whether this source of labels is a store, and not a sheet, frame or dict."""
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
        return named_apart([found for each in source for found in label_sets(each, encoding=encoding)])
    if not is_store(source):
        return [source] if isinstance(source, LabelSet) else read_labels(source, encoding=encoding)
    with Store(source) as store:
        if sets := [each for each in label_sets_of(store) if len(each.labels)]:
            return sets
    raise CollexError(f"{source} holds no labels yet. Accept or reject some candidates with `collex review`.")


def _check_names_differ(sheets: dict[Path, list[LabelSet]]) -> None:
    """Files of one name in two folders may be two people's, and one would replace the other's labels."""
    by_name: dict[str, Path] = {}
    for path, sets in sheets.items():
        if [each.annotator for each in sets] == [path.stem]:
            other = by_name.setdefault(path.stem, path)
            if not other.samefile(path):
                raise CollexError(
                    f"{other} and {path} would both be the labels of {path.stem!r}. Add them one at a time, "
                    "each with its --annotator."
                )


def add_labels(
    store: PathLike,
    sources: PathLike | Sequence[PathLike],
    *,
    annotator: str | None = None,
    encoding: str | None = None,
) -> None:
    """Merge other stores and import label sheets into `store`, which is created if need be: all or none.

    A sheet's labels are kept under `annotator`, else under its column `annotator`, else under its name.
    Its forms, notes and own columns are kept with them.
    """
    paths = [Path(each) for each in ([sources] if isinstance(sources, str | os.PathLike) else sources)]
    annotator = None if annotator is None else annotator_name(annotator)
    with ExitStack() as stack:
        stores = {path: stack.enter_context(Store(path)) for path in paths if is_store(path)}
        sheets = {path: read_labels(path, encoding=encoding) for path in paths if path not in stores}
        if annotator and (named := [*stores, *(path for path, sets in sheets.items() if len(sets) > 1)]):
            raise CollexError(f"{named[0]} names its own annotators. Add it without --annotator.")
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
        log.info(f"{path}: {counted(count, 'new judgement')}.")


def pin_labels(store: PathLike, table: Any, *, encoding: str | None = None) -> None:
    """Give the labels that keep no form and spellings those of their rows in `table`, for good.

    Such labels come from a sheet, or from a store of format 1, which this migrates. `review` does the same.
    """
    matcher = Matcher(load_table(table, encoding=encoding))
    format_of(Path(store))  # a wrong name must not make a new store
    with Store(store, write=True) as opened:
        tell_pins(pin_forms(opened, matcher))


def tell_pins(count: int) -> None:
    """Say how many labels were pinned just now."""
    if count:
        log.info(
            f"The store now keeps this table's form and spellings for {counted(count, 'label')} without any."
        )


def label_summary(store: PathLike, table: Any = None, *, encoding: str | None = None) -> dict[str, Any]:
    """What a store holds, as JSON values. The store stays as it is.

    `annotators` has each one's counts, `agreement` is None for a single one, and `samples` has the random
    samples with their estimates. `disagreements` are the candidates with opposite labels, and
    `form_clashes` those with different corrections. Labels are compared by the spellings that the store
    keeps, and `without_spellings` counts those that have none. With a `table` they are compared by its
    rows, and `without_row` lists those that find none.
    """
    matcher = None if table is None else Matcher(load_table(table, encoding=encoding))
    with Store(store) as opened:
        if matcher:
            tell_matches(votes_of(opened.current(), matcher), matcher)
        return summarise(opened, matcher)
