"""Read and tag once."""

from __future__ import annotations

from pathlib import Path
from typing import Unpack

from collex.api.options import CorpusOptions, opened
from collex.corpus import CorpusLike
from collex.corpus.indexing import build_index
from collex.files import PathLike


def index(
    corpus: CorpusLike, output: PathLike, *, overwrite: bool = False, **options: Unpack[CorpusOptions]
) -> Path:
    """Write an index, which then stands for the corpus. A rerun does only what is missing or changed.

    `overwrite` lets untagged text replace a tagged index.
    """
    with opened(corpus, options) as (source, runner):
        build_index(source, Path(output), runner, overwrite)
    return Path(output)
