"""Termbases in any format: TBX, sheets with a column for each language, glossaries and plain lists."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import dropwhile
from pathlib import Path
from typing import Any

import polars as pl

from collex.core.errors import CollexError
from collex.core.messages import note
from collex.files.access import content_suffix
from collex.files.outputs.authorship import OMEGAT_SUFFIXES
from collex.files.sheets.grid import Cells, Grid
from collex.languages import Language, language_named
from collex.tables.lists import entries_of, list_rows, read_once
from collex.tables.sources import TableContent
from collex.termbases.concepts import (
    ANY_LANGUAGE,
    UNKNOWN_LANGUAGE,
    Concept,
    Languages,
    Status,
    Term,
    Termbase,
)
from collex.termbases.formats.glossaries import glossary_concepts, is_glossary
from collex.termbases.formats.omegat import is_own_omegat, omegat_concepts
from collex.termbases.formats.sheets import find_term_header, sheet_termbase
from collex.termbases.formats.tbx import is_xml, read_tbx

__all__ = ["Concept", "Status", "Term", "Termbase", "declared_termbase", "read_termbase"]


def _has_several_texts(grid: Grid) -> bool:
    """Whether words stand beside the entries, and not just numbers."""
    return sum(column.cast(pl.String).str.contains(r"\p{L}").any() for column in grid.frame) > 1


def _normalise_cells(grid: Grid) -> Grid:
    """The cells as text in NFC, without spaces around them."""
    texts = pl.col(name for name, dtype in grid.frame.schema.items() if not dtype.is_nested()).cast(pl.String)
    texts = texts.str.normalize("NFC").str.strip_chars().str.strip_chars("\u200b\ufeff").replace("", None)
    return replace(grid, frame=grid.frame.select(texts))


def _languages_of(source: TableContent, given: Languages) -> Languages:
    return given.or_recorded(source.record.get("settings", {}))


def _read_omegat(source: TableContent, languages: Languages) -> Termbase:
    text = source.text or ""
    if is_own_omegat(text):
        lines: Iterable[Cells] = (line.split("\t") for line in text.split("\n"))
    else:  # a spreadsheet may have put quotes around the cells, and a title above them
        lines = dropwhile(lambda cells: not any(cells[1:]), (cells for _, cells in source.sheets[0].rows()))
    return Termbase(source.name, omegat_concepts(lines, _languages_of(source, languages), source.name))


def _is_omegat(source: TableContent) -> bool:
    """Whether a file without a header has the name and the tabs of OmegaT's glossary."""
    is_named_so = content_suffix(Path(source.name)) in (*OMEGAT_SUFFIXES, ".tsv")
    return is_named_so and "\t" in (source.text or "") and any(map(_has_several_texts, source.sheets))


def _read_own_format(source: TableContent, languages: Languages) -> Termbase | None:
    """The termbase in TBX, or in a glossary that collex wrote. None for any other file."""
    if is_xml(source.text or ""):
        return read_tbx(source.text or "", Path(source.name), languages)
    if is_own_omegat(source.text or ""):
        return _read_omegat(source, languages)
    if any(is_glossary(cells) for sheet in source.sheets for cells in sheet.head().values()):
        return Termbase(
            source.name, glossary_concepts(_normalise_cells(source.rows), _languages_of(source, languages))
        )
    return None


def _read_sheets(source: TableContent, languages: Languages) -> Termbase | None:
    """The concepts of all sheets that have the header of a termbase. None if none has."""
    headers = [(sheet, find_term_header(sheet)) for sheet in source.sheets]
    parts = [
        sheet_termbase(_normalise_cells(sheet), header, languages) for sheet, header in headers if header
    ]
    if not parts:
        return None
    for sheet in (sheet for sheet, header in headers if header is None):
        note("{source} is passed over, since no language heads a column there.", source=sheet.source)
    concepts = tuple(concept for part in parts for concept in part.concepts)
    return Termbase(source.name, concepts, tuple(name for part in parts for name in part.verdicts))


def _read_plain_list(source: Any, lang: str) -> Termbase:
    rows = list_rows(source)
    if not rows.headed and _has_several_texts(rows):
        raise CollexError(
            "{source} has several columns, and no header says what they hold. Head each column of terms "
            "with the code or name of its language.",
            source=rows.source,
        )
    entries = entries_of(rows).drop_nulls().unique(maintain_order=True)
    return Termbase(rows.source, tuple(Concept((Term(text, lang),)) for text in entries))


def read_termbase(
    source: Any, *, lang: str | None = None, target_lang: str | None = None, encoding: str | None = None
) -> Termbase:
    """Read a termbase. The content says what format it has.

    Args:
        source: A file, a frame, or the terms themselves.
        lang: The language of terms for which the file names none, as in a plain list or in the first column
            of OmegaT's glossary. Without it, they belong to every language.
        target_lang: The same for their translations. Without it, they belong to no language.
        encoding: That of a text file, where it is not recognised.
    """
    languages = Languages(lang or ANY_LANGUAGE, target_lang or UNKNOWN_LANGUAGE)
    if isinstance(source := read_once(source, encoding, language_named(lang)), TableContent):
        if termbase := _read_own_format(source, languages) or _read_sheets(source, languages):
            return termbase
        if _is_omegat(source):
            return _read_omegat(source, languages)
    return _read_plain_list(source, languages.source)


def declared_termbase(source: object, language: Language, target_lang: str | None = None) -> Termbase | None:
    """The termbase in a `TableContent` that names its languages or statuses. None for any other list.

    For a memory, which has a `target_lang`, pairs of terms are taken to run in its direction.
    """
    if not isinstance(source, TableContent):
        return None
    languages = Languages(language.code or ANY_LANGUAGE, target_lang or UNKNOWN_LANGUAGE)
    if termbase := _read_own_format(source, languages):
        return termbase
    headers = list(filter(None, map(find_term_header, source.sheets)))
    if any(
        header.names_language_or_status or (target_lang and header.has_translations) for header in headers
    ):
        return _read_sheets(source, languages)
    return _read_omegat(source, languages) if target_lang and not headers and _is_omegat(source) else None
