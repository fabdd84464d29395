"""The tagsets of a language, which are a table of `language.toml`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Tagsets:
    """The tagsets whose maps lie in the folder."""

    # Each one's name, which is that of its .tsv file, and its title. Of two that fit a file, the first wins.
    titles: Mapping[str, str] = field(default_factory=dict)
    # The one that spaCy's pipelines and collex's parser give.
    of_pipelines: str | None = None
    # Corpora in other languages use them too, so they prove nothing about a corpus's language.
    borrowed: bool = False
