"""A corpus of texts that are in memory."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any

from collex.errors import CollexError
from collex.messages import some


class Texts:
    """Strings as a corpus, each of them a document. A plain list of strings is a list of paths.

        collex.extract(collex.Texts(["The heat pump feeds the tank."]), lang="en", min_freq=1)

    Args:
        texts: A string, or any number of them. Empty ones, None and NaN are passed over.
    """

    def __init__(self, texts: str | Iterable[str | None]) -> None:
        self.texts = tuple(map(_checked, [texts] if isinstance(texts, str) else texts))


def _checked(text: Any) -> str:
    if isinstance(text, str):
        return text
    if text is None or isinstance(text, float) or type(text).__name__ == "NAType":  # pandas' empty cells
        return ""
    raise CollexError(f"A text is a string, not {type(text).__name__}.")


def texts_in(corpus: Any, text_column: str | None) -> Texts | None:
    """The texts of a Polars or pandas frame or series, or None for any other corpus."""
    if isinstance(corpus, Texts):
        return corpus
    if hasattr(corpus, "columns"):
        frame = corpus.collect() if hasattr(corpus, "collect") else corpus
        return Texts(frame[_text_column(frame, text_column)])
    if hasattr(corpus, "dtype") and hasattr(corpus, "to_list"):
        cells = corpus.to_list()
        return None if cells and all(map(_names_a_file, cells)) else Texts(cells)
    return None


def _names_a_file(cell: object) -> bool:
    return isinstance(cell, str | os.PathLike) and os.path.lexists(cell)


def _text_column(frame: Any, wanted: str | None) -> Any:
    names = [name for name in frame.columns if str(name).lower() == (wanted or "text").lower()]
    if not names and not wanted:
        names = [
            name for name in frame.columns if any(isinstance(cell, str) for cell in frame[name].head(200))
        ]
    if len(names) != 1:
        raise CollexError(
            f"Name the column of texts with text_column: {some(list(map(str, frame.columns)), 20)}."
        )
    return names[0]
