"""Telling whether a file is a translation memory."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from collex.documents.kinds import PO, TMX, XLIFF, Markup
from collex.documents.memories.memory import Memory
from collex.documents.memories.po import Po
from collex.documents.memories.sheets import DelimitedSheet, Row, delimited_rows, header_among
from collex.documents.memories.tmx import Tmx
from collex.documents.memories.xliff import Xliff
from collex.documents.unreadable import Unreadable
from collex.files.sheets.sniffing import is_candidate_table

_READERS: dict[Markup | None, type[Memory]] = {TMX: Tmx, XLIFF: Xliff, PO: Po}
MEMORY_SUFFIXES = frozenset(f"{TMX.suffixes} {XLIFF.suffixes} {PO.suffixes}".split())
SEPARATORS_BY_SUFFIX = {".csv": ",;\t|", ".tsv": "\t,;|", ".txt": "\t"}
_TITLE_LINES = 20


def memory_of_kind(kind: Markup | None, path: Path, encoding: str | None) -> Memory | None:
    """The memory in a file of this kind of markup, if it is one."""
    return _READERS[kind](path, encoding) if kind in _READERS else None


def delimited_memory(path: Path, lines: list[str], separators: str, encoding: str | None) -> Memory | None:
    """The memory in a file whose first `lines` are those of a table with a column for each language."""
    for separator in separators:
        if any(separator in line for line in lines[:_TITLE_LINES]) and not is_candidate_table(lines):
            for has_quotes in (True, False)[: 1 + (separator == "\t")]:
                if header := header_among(_first_rows(lines, separator, path, has_quotes)):
                    return DelimitedSheet(path, encoding, separator, header)
    return None


def _first_rows(lines: list[str], separator: str, path: Path, has_quotes: bool) -> Iterator[Row]:
    with suppress(Unreadable):  # the lines may end within a quoted cell
        yield from delimited_rows(lines, separator, path, has_quotes)
