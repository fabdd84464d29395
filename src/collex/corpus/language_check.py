"""Holding tagged files against the language that the user named, which decides the grammar."""

from __future__ import annotations

from collections.abc import Sequence

from collex.corpus.formats import FORMATS
from collex.corpus.languages import RECOGNISED, language_of
from collex.corpus.options import Reading
from collex.corpus.recognition import head_of
from collex.corpus.sources.base import Source
from collex.corpus.sources.tagged import TokenFile
from collex.errors import CollexError


def _other_language(file: TokenFile, reading: Reading) -> str | None:
    """The language that a file is clearly in, if that is not the one named."""
    columns, lang = file.layout.columns, reading.lang
    if lang is None or columns.lang == lang:
        return None
    from collex.documents.detection import other_language

    rows = FORMATS[file.layout.format].sample(head_of(file.file.path, reading)[0]).rows
    column = columns.roles.index("form")
    words = [row[column] for row in rows if len(row) > column]
    found = other_language(" ".join(words), lang)
    if found is None and lang in RECOGNISED:  # else Catalan, say, would pass for Spanish
        # Other languages borrow the English tagsets, so those prove nothing.
        found = language_of(words) or (columns.tagset_lang if columns.tagset_lang != "en" else None)
    return None if found == lang else found


def in_language(sources: Sequence[Source], reading: Reading, skipped: list[str]) -> list[Source]:
    """The sources but the tagged files in another language than `--lang`, which go to `skipped`.

    Raises `CollexError` if nothing else is left.
    """
    kept, foreign = [], {}
    for source in sources:
        if isinstance(source, TokenFile) and (other := _other_language(source, reading)):
            foreign[source.file.name] = other
        else:
            kept.append(source)
    if foreign and not kept:
        name, other = next(iter(foreign.items()))
        raise CollexError(
            f"The language of {name} is {other}, not {reading.lang}. Give --lang {other}, or leave it out."
        )
    skipped += [f"{name} (its language is {other}, not {reading.lang})" for name, other in foreign.items()]
    return kept
