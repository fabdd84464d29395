"""A Polars frame that remembers how it was made."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import wraps
from pathlib import Path
from typing import Any

import polars as pl

from collex.core.version import __version__

Settings = dict[str, Any]

# The methods of Polars whose result still holds rows of the same table.
_KEEP_SETTINGS = """
__getitem__ __copy__ __deepcopy__ bottom_k cast clear clone drop drop_nans drop_nulls fill_nan fill_null
filter gather gather_every head hstack insert_column join limit rechunk remove rename replace_column reverse
sample select select_seq set_sorted shrink_to_fit slice sort tail top_k unique update with_columns
with_columns_seq with_row_index
"""


@dataclass(frozen=True)
class Origin:
    """Where a table comes from. Only `settings` is stored with it."""

    settings: Settings = field(default_factory=dict)
    inputs: tuple[Path, ...] = ()  # the corpus and lists that it was made from, which it must never replace
    read_from: Path | None = None
    # For a table from a text file: `candidate`, and the cells that its numbers were read from.
    written: pl.DataFrame | None = None


class Table(pl.DataFrame):
    """A frame with `settings`: the version and the options that made it, as JSON values.

    They stay through `filter`, `sort`, `with_columns`, `join` and the like. Where such a step changes the
    number of rows, `settings["filtered"]` becomes true.
    """

    _origin = Origin()

    @property
    def settings(self) -> Settings:
        """The version and the options that made the table. Changing this copy changes nothing."""
        return dict(self._origin.settings)

    def __reduce__(self) -> tuple[Any, ...]:
        return with_origin, (pl.DataFrame(self.get_columns()), self._origin)


def _keeping_settings(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def keeping(table: Table, *arguments: Any, **keywords: Any) -> Any:
        result, origin = method(table, *arguments, **keywords), table._origin
        if not isinstance(result, pl.DataFrame) or result is table:
            return result
        if origin.settings and len(result) != len(table):
            origin = replace(origin, settings=origin.settings | {"filtered": True})
        return with_origin(result, origin)

    return keeping


for _name in _KEEP_SETTINGS.split():
    setattr(Table, _name, _keeping_settings(getattr(pl.DataFrame, _name)))


def with_origin(frame: pl.DataFrame, origin: Origin) -> Table:
    """The frame as a table that comes from `origin`."""
    table = Table(frame)
    table._origin = origin
    return table


def origin_of(frame: pl.DataFrame) -> Origin:
    """Where a frame comes from. A plain one has an empty origin."""
    return frame._origin if isinstance(frame, Table) else Origin()


def with_settings(frame: pl.DataFrame, settings: Mapping[str, Any], inputs: Sequence[Path] = ()) -> Table:
    """The frame with these settings, and with more `inputs` than it has.

    The settings gain this version under "collex" unless they name one.
    """
    origin = origin_of(frame)
    settings = {"collex": __version__, **settings}
    return with_origin(frame, replace(origin, settings=settings, inputs=(*origin.inputs, *inputs)))


def settings_of(frame: pl.DataFrame) -> Settings:
    """A copy of a frame's settings. A plain one has none."""
    return dict(origin_of(frame).settings)


def has_lost_settings(frame: pl.DataFrame) -> bool:
    """Whether a table has the columns of `collex extract` but not its settings, as after a save as CSV."""
    return "pattern" not in settings_of(frame) and {"candidate", "form", "length", "w1"} <= set(frame.columns)
