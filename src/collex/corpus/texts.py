"""A corpus of texts that are in memory."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import polars as pl

from collex.documents.document import metadata_from
from collex.documents.text_columns import plain_columns, with_inner_fields
from collex.errors import CollexError
from collex.messages import some


class Texts:
    """Strings as a corpus, each of them a document. A plain list of strings is a list of paths.

        collex.extract(collex.Texts(["The heat pump feeds the tank."]), lang="en", min_freq=1)

    Args:
        texts: A string, or any number of them. Empty ones, None and NaN are passed over.
        metadata: A dict for each text, such as `{"genre": "news", "year": 1999}`, for `where`.
    """

    def __init__(
        self, texts: str | Iterable[str | None], metadata: Iterable[Mapping[str, Any]] | None = None
    ) -> None:
        self.texts = tuple(map(_checked, [texts] if isinstance(texts, str) else texts))
        given: list[Any] = [{}] * len(self.texts) if metadata is None else list(metadata)
        if len(given) != len(self.texts) or not all(isinstance(each, Mapping) for each in given):
            raise CollexError(
                f"`metadata` is a list with a dict for each text, so {len(self.texts):,} of them."
            )
        self.metadata = tuple(metadata_from(with_inner_fields(each).items()) for each in given)


def _checked(text: Any) -> str:
    if isinstance(text, str):
        return text
    if text is None or isinstance(text, float) or type(text).__name__ == "NAType":  # pandas' empty cells
        return ""
    raise CollexError(f"A text is a string, not {type(text).__name__}.")


def texts_in(corpus: Any, text_column: str | None) -> Texts | None:
    """The texts of a Polars or pandas series, or of a frame with its other columns. Else None."""
    if isinstance(corpus, Texts):
        return corpus
    if isinstance(corpus, pl.LazyFrame) or hasattr(corpus, "columns"):
        frame = corpus.collect() if isinstance(corpus, pl.LazyFrame) else corpus
        name = _text_column(frame, text_column)
        return Texts(frame[name], _other_cells(frame, name))
    if hasattr(corpus, "dtype") and hasattr(corpus, "to_list"):
        cells = corpus.to_list()
        return None if cells and all(map(_names_a_file, cells)) else Texts(cells)
    return None


def _other_cells(frame: Any, text_column: Any) -> Iterator[dict[Any, Any]]:
    if isinstance(frame, pl.DataFrame):
        columns = list(plain_columns(frame.drop(text_column)).items())
    else:
        frame = frame.reset_index(
            drop=not any(frame.index.names) or text_column in frame.index.names, allow_duplicates=True
        )
        columns = [(name, column.to_list()) for name, column in frame.items() if name != text_column]
    return ({name: cells[row] for name, cells in columns} for row in range(len(frame)))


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
