"""The count files of the Ngram Statistics Package (count.pl)."""

from __future__ import annotations

from dataclasses import replace

import polars as pl

from collex.core import limits
from collex.core.errors import CollexError
from collex.files.sheets.grid import first_true
from collex.files.sheets.sniffing import NSP_START
from collex.tables.rows import Rows


def is_nsp(text: str) -> bool:
    """Whether the text starts as the output of NSP's count.pl does."""
    return NSP_START.match(text[: 2**16]) is not None


def read_nsp(text: str, source: str) -> Rows:
    """The rows of a count file, where "a<>b<>" precedes the counts of each subset of its words."""
    start = NSP_START.match(text)
    assert start is not None
    lines = pl.Series("line", [text[start.end() :]]).str.split("\n").explode().str.strip_chars()
    places = pl.int_range(len(lines), eager=True) + start[0].count("\n") + 1
    rows = Rows(source, lines.to_frame(), places, "line", headed=True).filter(lines != "")
    parts = rows.frame["line"].str.replace("^@@", "@").str.split("<>")
    counts = parts.list.last().str.extract_all(r"\S+")
    length = min(len(parts[0]) - 1, limits.MAX_CANDIDATE_WORDS)
    subsets = 2**length - 1
    if (row := first_true((parts.list.len() != length + 1) | (counts.list.len() != subsets))) is not None:
        raise CollexError(
            "{where}: expected {length} words, each followed by <>, and {subsets} counts. Use the output of "
            "count.pl, made without --set_freq_combo.",
            where=rows.where(row),
            length=length,
            subsets=subsets,
        )
    columns = {f"w{at + 1}": parts.list.get(at) for at in range(length)} | {"f": counts.list.get(0)}
    if length > 1:
        columns |= {"f1": counts.list.get(subsets - length), "f2": counts.list.get(length)}
    return replace(rows, frame=pl.DataFrame(columns).with_columns(N=pl.lit(start[1])))
