"""Files to documents of clean text."""

from __future__ import annotations

import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from collex import files
from collex.decoding import NotText, encoding_of, text_of
from collex.documents import columns, markup, word
from collex.documents.characters import unescaped
from collex.documents.delimited import names_text
from collex.documents.detection import other_language
from collex.documents.kinds import is_html, markup_of
from collex.documents.notes import NO_TEXT, Notes
from collex.documents.pdf import pdf_paragraphs
from collex.documents.plain import joined, plain_text
from collex.documents.unreadable import Unreadable, not_text
from collex.tagging.languages import language
from collex.tagging.sentences import chunks

__all__ = [
    "COLUMN_SUFFIXES",
    "DOCUMENT_SUFFIXES",
    "Document",
    "Unreadable",
    "chunks",
    "other_language",
    "read_documents",
]

_MARKUP: dict[str, Callable[[str, Path], list[str]]] = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), markup.html_paragraphs),
    **dict.fromkeys((".md", ".markdown"), markup.markdown_paragraphs),
}
DOCUMENT_SUFFIXES = frozenset({".txt", ".text", ".docx", ".pdf", *_MARKUP})
COLUMN_SUFFIXES = frozenset({".csv", ".tsv", ".jsonl", ".ndjson", ".parquet"})

_HTML_TAG = re.compile(r"(?i)</(?:p|div|span|a|b|i|em|strong|li|td|h[1-6])>|<br ?/?>")
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Office file",
    b"{\\rtf": "an RTF file",
    b"PK\x03\x04": "an archive or a kind of document that collex does not read",
}


@dataclass(frozen=True)
class Document:
    name: str
    text: str  # clean text in which a blank line ends a sentence


def read_documents(
    path: files.PathLike,
    *,
    lang: str | None = None,
    encoding: str | None = None,
    text_column: str | None = None,
    notes: Notes | None = None,
) -> Iterator[Document]:
    """The file as one document, or one for each row of its text column.

    What was guessed, and what gave no text, is added to `notes`. A file of a kind that cannot be read raises
    `Unreadable`.
    """
    path, notes = Path(path), notes or Notes()
    has_text = False
    for name, text in _texts(path, lang, encoding, text_column, notes):
        if any(map(str.isalnum, text)):
            has_text = True
            yield Document(name, text)
    if not has_text:
        notes.left_out.append(NO_TEXT)


def _texts(
    path: Path, lang: str | None, encoding: str | None, text_column: str | None, notes: Notes
) -> Iterator[tuple[str, str]]:
    if (
        path.suffix.lower() == ".docx"
        and path.is_file()
        and path.stat().st_size
        and not zipfile.is_zipfile(path)
    ):
        raise word.damaged_docx(path)
    data, suffix = files.read_bytes(path), files.content_suffix(path)
    if not data:
        return
    if suffix == ".pdf" or data.startswith(b"%PDF-"):
        yield str(path), joined(pdf_paragraphs(data, path, language(lang), notes.left_out), lang)
    elif suffix == ".docx":
        yield str(path), plain_text("\n\n".join(word.docx_paragraphs(data, path, notes.left_out)), lang)
    elif suffix == ".parquet":
        yield from _rows(columns.parquet_texts(data, path, text_column, notes), path, lang)
    else:
        text = _decoded(data, path, lang, encoding, notes)
        if kind := markup_of(suffix, text):
            raise kind.refusal(path)
        if suffix in (".csv", ".tsv") or _is_table_with_tabs(suffix, text, text_column):
            cells = columns.delimited_texts(text, path, text_column, notes, tabs=suffix != ".csv")
            yield from _rows(cells, path, lang)
        elif suffix in (*COLUMN_SUFFIXES, ".json"):  # a folder's .json files are seldom text, and not listed
            yield from _rows(columns.json_texts(text, path, text_column, notes), path, lang)
        else:
            paragraphs = _MARKUP.get(suffix) or (markup.html_paragraphs if is_html(text) else None)
            yield str(path), plain_text("\n\n".join(paragraphs(text, path)) if paragraphs else text, lang)


def _is_table_with_tabs(suffix: str, text: str, text_column: str | None) -> bool:
    """Excel saves a table with tabs as .txt."""
    if suffix != ".txt" or not text_column:
        return False
    lines = text[: 2**16].replace('"', "").splitlines()[:10]
    return any("\t" in line and names_text(line.split("\t"), text_column) for line in lines)


def _rows(cells: dict[int, str], path: Path, lang: str | None) -> Iterator[tuple[str, str]]:
    for number, cell in cells.items():
        # Scraped pages, mails and posts come with tags, or at least with &amp;.
        text = "\n\n".join(markup.html_paragraphs(cell, path)) if _HTML_TAG.search(cell) else unescaped(cell)
        yield f"{path}:{number}", plain_text(text, lang)


def _decoded(data: bytes, path: Path, lang: str | None, named: str | None, notes: Notes) -> str:
    for start, kind in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise Unreadable(path, kind, "Save its text as .docx, .pdf or .txt.")
    try:
        encoding = encoding_of(data, path, named, lang)
    except NotText:
        raise not_text(path) from None
    if encoding.guessed:
        notes.guesses.append(encoding.note)
    return text_of(data, path, encoding)
