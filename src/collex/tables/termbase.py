"""Termbases in any format: TBX, sheets with a column for each language, glossaries and plain lists."""

from __future__ import annotations

import unicodedata
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from collex import files
from collex.errors import CollexError
from collex.languages import Language, language_named
from collex.messages import log
from collex.tables import omegat
from collex.tables.concepts import ANY_LANGUAGE, UNKNOWN_LANGUAGE, Concept, Status, Term, Termbase
from collex.tables.glossaries import glossary_concept, is_glossary
from collex.tables.grids import Grids, read_grids
from collex.tables.lists import entries_of, list_rows
from collex.tables.rows import Rows
from collex.tables.sources import is_frame
from collex.tables.statuses import StatusReader
from collex.tables.tbx import is_xml, read_tbx
from collex.tables.term_sheets import find_term_header, sheet_concepts

__all__ = ["Concept", "Status", "Term", "Termbase", "read_termbase"]


def _has_second_text(rows: Rows) -> bool:
    """Whether words stand beside the entries, and not just numbers."""
    has_words = [column.str.contains(r"\p{L}").any() for column in rows.frame]
    return sum(has_words) > 1


def _is_omegat(grids: Grids, path: Path) -> bool:
    is_tabbed = grids.text is not None and "\t" in grids.text
    return is_tabbed and files.content_suffix(path) in (*omegat.SUFFIXES, ".tsv")


def _tidied(rows: Rows) -> Rows:
    texts = pl.all().str.normalize("NFC").str.strip_chars().str.strip_chars("\u200b\ufeff").replace("", None)
    return replace(rows, frame=rows.frame.select(texts))


def _sheet_concepts(rows: Rows, lang: str, target_lang: str) -> list[Concept] | None:
    """None for a sheet without the header of a termbase."""
    if len(rows.frame) and is_glossary(headings := rows.frame.row(0)):
        statuses = StatusReader(rows.source)
        named = (dict(zip(headings, cells, strict=True)) for cells in rows.frame[1:].iter_rows())
        concepts = [glossary_concept(row, lang, target_lang, statuses) for row in named]
        statuses.warn_of_unknown()
        return [concept for concept in concepts if concept.terms]
    header = find_term_header(rows)
    return None if header is None else sheet_concepts(rows, header, lang, target_lang)


def _plain_list(source: Any, lang: str, language: Language, encoding: str | None) -> Termbase:
    rows = list_rows(source, encoding, language)
    if not rows.headed and _has_second_text(rows):
        raise CollexError(
            f"{rows.source} has several columns, and no header says what they hold. "
            "Head each column of terms with the code or name of its language."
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
    language = language_named(lang)
    if not (files.is_path(source) or is_frame(source)):
        return _plain_list(source, lang or ANY_LANGUAGE, language, encoding)
    grids = read_grids(source, encoding, language)
    if grids.text is not None and is_xml(grids.text):
        return read_tbx(grids.text, Path(source))
    recorded = grids.settings
    lang = recorded.get("lang_tag") or recorded.get("lang") or lang or ANY_LANGUAGE
    target_lang = (
        recorded.get("target_lang_tag") or recorded.get("target_lang") or target_lang or UNKNOWN_LANGUAGE
    )
    sheets = [_tidied(rows) for rows in grids.sheets]
    read = [(rows, _sheet_concepts(rows, lang, target_lang)) for rows in sheets]
    if any(concepts is not None for _, concepts in read):
        for rows in (rows for rows, concepts in read if concepts is None):
            log.info(f"{rows.source} is passed over, since no language heads a column there.")
        return Termbase(grids.source, tuple(each for _, concepts in read for each in concepts or ()))
    if files.is_path(source) and _is_omegat(grids, Path(source)) and _has_second_text(sheets[0]):
        lines = unicodedata.normalize("NFC", grids.text or "").split("\n")
        concepts = omegat.omegat_concepts(lines, lang, target_lang, StatusReader(grids.source))
        return Termbase(grids.source, tuple(concepts))
    return _plain_list(source, lang, language, encoding)
