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
from collex.core.paths import is_path
from collex.files.access import content_suffix
from collex.files.outputs.authorship import OMEGAT_SUFFIXES
from collex.languages import Language, language_named
from collex.tables.lists import entries_of, list_rows
from collex.tables.rows import Cells, Rows
from collex.tables.sources import is_frame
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
from collex.termbases.formats.grids import Grids, read_grids
from collex.termbases.formats.omegat import is_own_omegat, omegat_concepts
from collex.termbases.formats.sheets import find_term_header, sheet_termbase
from collex.termbases.formats.tbx import is_xml, read_tbx

__all__ = ["Concept", "Status", "Term", "Termbase", "declared_termbase", "read_termbase"]


def _has_second_text(rows: Rows) -> bool:
    """Whether words stand beside the entries, and not just numbers."""
    return sum(column.cast(pl.String).str.contains(r"\p{L}").any() for column in rows.frame) > 1


def _tidied(rows: Rows) -> Rows:
    texts = pl.all().str.normalize("NFC").str.strip_chars().str.strip_chars("\u200b\ufeff").replace("", None)
    return replace(rows, frame=rows.frame.select(texts))


def _of_omegat(grids: Grids, languages: Languages) -> Termbase:
    text = grids.text or ""
    if is_own_omegat(text):
        lines: Iterable[Cells] = (line.split("\t") for line in text.split("\n"))
    else:  # a spreadsheet may have put quotes around the cells, and a title above them
        rows = ([row.get(column) for column in "012"] for row in grids.sheets[0].frame.iter_rows(named=True))
        lines = dropwhile(lambda row: not any(row[1:]), rows)
    return Termbase(grids.source, omegat_concepts(lines, languages.or_recorded(grids.settings), grids.source))


def _is_omegat(grids: Grids) -> bool:
    """Whether a file without a header has the name and the tabs of OmegaT's glossary."""
    is_named_so = content_suffix(Path(grids.source)) in (*OMEGAT_SUFFIXES, ".tsv")
    return is_named_so and "\t" in (grids.text or "") and _has_second_text(grids.sheets[0])


def _in_own_format(grids: Grids, languages: Languages) -> Termbase | None:
    """TBX, or a glossary that collex wrote."""
    if grids.text is not None and is_xml(grids.text):
        return read_tbx(grids.text, Path(grids.source), languages)
    if grids.text is not None and is_own_omegat(grids.text):
        return _of_omegat(grids, languages)
    for rows in filter(is_glossary, grids.sheets):
        return Termbase(grids.source, glossary_concepts(_tidied(rows), languages.or_recorded(grids.settings)))
    return None


def _in_sheets(grids: Grids, languages: Languages) -> Termbase | None:
    """The concepts of all sheets that have the header of a termbase."""
    headers = [(rows, find_term_header(rows)) for rows in grids.sheets]
    parts = [sheet_termbase(_tidied(rows), header, languages) for rows, header in headers if header]
    if not parts:
        return None
    for rows in (rows for rows, header in headers if header is None):
        note("{source} is passed over, since no language heads a column there.", source=rows.source)
    concepts = tuple(concept for part in parts for concept in part.concepts)
    return Termbase(grids.source, concepts, tuple(name for part in parts for name in part.verdicts))


def _plain_list(source: Any, lang: str, encoding: str | None) -> Termbase:
    rows = list_rows(source, encoding, language_named(lang))
    if not rows.headed and _has_second_text(rows):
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
    if is_path(source) or is_frame(source):
        grids = read_grids(source, encoding, language_named(lang))
        if termbase := _in_own_format(grids, languages) or _in_sheets(grids, languages):
            return termbase
        if _is_omegat(grids):
            return _of_omegat(grids, languages)
    return _plain_list(source, languages.source, encoding)


def declared_termbase(
    source: Any, language: Language, target_lang: str | None = None, encoding: str | None = None
) -> Termbase | None:
    """The termbase in a file that names its languages or statuses. None for any other list.

    For a memory, which has a `target_lang`, pairs of terms are taken to run in its direction.
    """
    if not (is_path(source) or is_frame(source)):
        return None
    grids = read_grids(source, encoding, language)
    languages = Languages(language.code or ANY_LANGUAGE, target_lang or UNKNOWN_LANGUAGE)
    if termbase := _in_own_format(grids, languages):
        return termbase
    headers = list(filter(None, map(find_term_header, grids.sheets)))
    if any(header.is_telling or (target_lang and header.has_translations) for header in headers):
        return _in_sheets(grids, languages)
    return _of_omegat(grids, languages) if target_lang and not headers and _is_omegat(grids) else None
