"""How the user wants a corpus read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from collex.files import PathLike


@dataclass(frozen=True)
class Reading:
    """Whatever is left out is recognised from the files."""

    lang: str | None = None
    model: str | None = None
    format: str | None = None
    columns: str | None = None
    tagset: PathLike | Mapping[str, str] | None = None
    encoding: str | None = None
    text_column: str | None = None
    skip_bad: bool = False
