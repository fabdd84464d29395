"""Files to documents of clean text."""

from __future__ import annotations

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from collex import files
from collex.decoding import decode, encoding_of
from collex.documents import columns, markup
from collex.documents.detection import other_language
from collex.documents.pdf import pdf_paragraphs
from collex.documents.plain import joined, plain_text
from collex.documents.unreadable import Unreadable
from collex.errors import CollexError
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

_MARKUP = {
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
) -> Iterator[Document]:
    """The file as one document, or one for each row of its text column."""
    path = Path(path)
    if path.suffix.lower() == ".docx" and path.is_file() and not zipfile.is_zipfile(path):
        raise markup.damaged_docx(path)
    data, suffix = files.read_bytes(path), files.content_suffix(path)
    if suffix == ".txt" and text_column:  # which is how Excel saves a table with tabs
        header = _decoded(data, path, lang, encoding).partition("\n")[0]
        if "\t" in header and columns.names_text(header.replace('"', "").split("\t"), text_column):
            suffix = ".tsv"
    # A folder's .json files are seldom text, so they are read only when named.
    if suffix not in (*COLUMN_SUFFIXES, ".json"):
        yield Document(str(path), _whole_text(data, path, lang, encoding))
        return
    if suffix == ".parquet":
        texts = columns.parquet_texts(data, path, text_column)
    elif suffix in (".csv", ".tsv"):
        texts = columns.delimited_texts(
            _decoded(data, path, lang, encoding), path, text_column, tabs=suffix == ".tsv"
        )
    else:
        texts = columns.json_texts(_decoded(data, path, lang, encoding), path, text_column)
    for number, cell in texts.items():
        if _HTML_TAG.search(cell):  # as in a scraped page or a mail
            cell = "\n\n".join(markup.html_paragraphs(cell, path))
        if text := plain_text(cell, lang):
            yield Document(f"{path}:{number}", text)


def _whole_text(data: bytes, path: Path, lang: str | None, encoding: str | None) -> str:
    suffix = files.content_suffix(path)
    if suffix == ".pdf" or data.startswith(b"%PDF-"):
        return joined(pdf_paragraphs(data, path, language(lang)), lang)
    if suffix == ".docx":
        return plain_text("\n\n".join(markup.docx_paragraphs(data, path)), lang)
    text = _decoded(data, path, lang, encoding)
    if suffix not in _MARKUP and text[:1000].lstrip().lower().startswith(("<!doctype html", "<html")):
        suffix = ".html"
    return plain_text("\n\n".join(_MARKUP[suffix](text, path)) if suffix in _MARKUP else text, lang)


def _decoded(data: bytes, path: Path, lang: str | None, encoding: str | None) -> str:
    for start, kind in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise Unreadable(path, kind, "Save its text as .docx, .pdf or .txt.")
    try:
        encoding = encoding or encoding_of(data, path, lang=lang)
    except CollexError:
        raise Unreadable(path, "not a text file", "If it is, name its encoding with --encoding.") from None
    return decode(data, path, encoding)
