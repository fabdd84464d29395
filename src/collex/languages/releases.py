"""What is known of a language's spaCy pipeline before it is fetched."""

from __future__ import annotations

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from collex.languages.definition import HOME, Language


def is_non_commercial(licence: str) -> bool:
    """Whether a licence, as spaCy's makers name it, forbids commercial use."""
    return "-NC" in licence


@dataclass(frozen=True)
class Release:
    """One version of a pipeline, as its makers publish it."""

    name: str
    version: str
    megabytes: int  # of the download
    licence: str
    sha256: str  # of the wheel
    packages: Sequence[str] = ()  # what it needs beside spaCy, as pip takes them

    @property
    def full_name(self) -> str:
        """The name with the version, which the makers give to the release and to the pipeline's folder."""
        return f"{self.name}-{self.version}"

    @property
    def wheel(self) -> str:
        """The name of the file to download."""
        return f"{self.full_name}-py3-none-any.whl"

    @property
    def requirements(self) -> list[str]:
        """All packages that it needs. A pipeline works with the spaCy of its own minor version."""
        return [f"spacy=={self.version.rpartition('.')[0]}.*", *self.packages]

    @property
    def non_commercial(self) -> bool:
        """Whether its licence forbids commercial use."""
        return is_non_commercial(self.licence)

    @property
    def copyleft(self) -> bool:
        """Whether its licence binds those who pass it on, changed or not."""
        return "GPL" in self.licence or "-SA" in self.licence

    @property
    def summary(self) -> str:
        """Its size and licence: "40 MB, CC BY-NC-SA 3.0, non-commercial"."""
        return f"{self.megabytes} MB, {self.licence}{', non-commercial' if self.non_commercial else ''}"


@cache
def releases() -> dict[str, Release]:
    """The pipelines that collex can fetch, by their names."""
    tables = tomllib.loads((HOME / "pipelines.toml").read_text("utf-8"))
    return {name: Release(name, **facts) for name, facts in tables.items()}


def release_of(language: Language) -> Release | None:
    """The pipeline that collex can fetch for a language, if there is one. This uses no network."""
    return releases().get(language.pipeline or "")
