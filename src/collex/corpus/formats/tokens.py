"""A sentence a line, split at white space."""

from __future__ import annotations

import polars as pl

from collex.corpus.formats.base import (
    Format,
    Items,
    Kind,
    Layout,
    Sample,
    any_line_end,
    kinds_of,
)
from collex.corpus.formats.pieces import spaced_items


def _read(data: bytes, layout: Layout, with_parse: bool) -> Items:
    ids, types = spaced_items(data)
    item = pl.col("item")
    kinds = kinds_of(types, ids, (item == "\n", Kind.SENTENCE_END), (item == "", Kind.IGNORED))
    return Items(types.select(form=item), ids, kinds, "words", line_ends=kinds == Kind.SENTENCE_END)


TOKENS = Format(
    "tokenised text", (), lambda lines: False, lambda lines: Sample([], ("form",)), any_line_end, _read
)
