"""A Polars frame that remembers how it was made."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import polars as pl

from collex.version import __version__

Settings = dict[str, Any]


class Table(pl.DataFrame):
    """A frame with `settings`: the version and the options that made it, as JSON values.

    A frame derived from it by Polars has other rows than those settings give, so it has none.
    """

    _settings: Settings | None = None

    @property
    def settings(self) -> Settings:
        return dict(self._settings or {})

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (pl.DataFrame(self.get_columns()), self.settings)


def _restored(frame: pl.DataFrame, settings: Settings) -> Table:
    table = Table(frame)
    table._settings = settings
    return table


def with_settings(frame: pl.DataFrame, settings: Mapping[str, Any]) -> Table:
    """The frame with these settings. They gain this version under "collex" unless they name one."""
    return _restored(frame, {"collex": __version__, **settings})


def settings_of(frame: pl.DataFrame) -> Settings:
    return frame.settings if isinstance(frame, Table) else {}
