"""A sentence a line, split at white space."""

from __future__ import annotations

import polars as pl

from collex.core.arrays import shifted
from collex.corpus.formats.base import (
    BlockItems,
    FileSample,
    Format,
    ItemKind,
    Layout,
    any_line_end,
    kinds_of,
)
from collex.corpus.formats.pieces import spaced_items


def _read(data: bytes, layout: Layout, with_parse: bool) -> BlockItems:
    ids, types, line_ends = spaced_items(data)
    kinds = kinds_of(types, ids, (pl.col("item") == "", ItemKind.IGNORED))
    words = types.select(form="item")
    return BlockItems(words, ids, kinds, "words", line_ends=line_ends, opens_sentence=shifted(line_ends, -1))


TOKENS = Format(
    "tokenised text",
    (),
    lambda lines: False,
    lambda lines: FileSample([], ("form",)),
    any_line_end,
    _read,
    bulk=1.5,
)
