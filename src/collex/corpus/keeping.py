"""What was learned from a corpus, kept beside its tokens: in its index, or in the cache of tagged text.

So it goes whenever they do. A file is named after all that it depends on, and a stale one is never asked for.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from collex.core.errors import CollexError
from collex.corpus.corpus import Corpus
from collex.files.access import replacing
from collex.files.cache import LEARNED_SUFFIX
from collex.files.stored_values import read_value, write_value
from collex.running import Runner

Learned = TypeVar("Learned")

LEAST_SIZE = 500_000  # bytes, which are about 100,000 tokens. Fewer are learned in a moment.
_MOST_IN_FOLDER = 12  # each subcorpus has its own
_PACKAGE = Path(__file__).parents[1]
_LIBRARIES = ("polars", "simplemma", "wordfreq")


def learned_once(
    corpus: Corpus, runner: Runner, kind: type[Learned], learn: Callable[[], Learned], question: object
) -> Learned:
    """What `learn` returns, or has returned before for the same tokens.

    Args:
        corpus: What it learns from.
        runner: Runs the tasks.
        kind: The class of its result, which `stored_values` must be able to store.
        learn: Does the work.
        question: All else that the result depends on. Its `repr` counts.
    """
    if corpus.size < LEAST_SIZE or not (stored := corpus.stored_tokens(runner)):
        return learn()
    key = hashlib.sha256(ascii((stored.stamp, question, _code_stamp())).encode()).hexdigest()[:40]
    path = stored.folder / f"{key}{LEARNED_SUFFIX}"
    if (kept := read_value(path, kind)) is not None:
        with suppress(OSError):
            os.utime(path)
        return kept
    learned = learn()
    with suppress(OSError, CollexError):  # a folder that is only readable still serves
        with replacing(path) as draft:
            write_value(draft, learned)
        by_use = sorted(stored.folder.glob(f"{'[0-9a-f]' * len(key)}{LEARNED_SUFFIX}"), key=os.path.getmtime)
        for unused in by_use[:-_MOST_IN_FOLDER]:
            unused.unlink()
    return learned


@cache
def _code_stamp() -> str:
    """Changes with collex's code and languages, even within a version, and with the libraries' data."""
    digest = hashlib.sha256(" ".join(map(version, _LIBRARIES)).encode())
    for folder, subfolders, names in os.walk(_PACKAGE):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        for name in sorted(name for name in names if name.endswith((".py", ".toml", ".tsv"))):
            digest.update(Path(folder, name).read_bytes())
    return digest.hexdigest()
