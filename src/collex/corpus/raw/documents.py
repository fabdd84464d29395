"""Files to documents of clean text."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from collex import files
from collex.corpus.raw import markup
from collex.corpus.raw.plain import plain_text
from collex.corpus.raw.sentences import chunks
from collex.corpus.raw.unreadable import Unreadable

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
    path = Path(path)
    data, suffix = files.read_bytes(path), files.content_suffix(path)
    if suffix == ".docx":
        text = "\n\n".join(markup.docx_paragraphs(data, path))
    else:
        text = files.decode(data, path, encoding, lang)
        if suffix in _MARKUP:
            text = "\n\n".join(_MARKUP[suffix](text))
    yield Document(str(path), plain_text(text, lang))


def other_language(text: str, lang: str | None) -> str | None:
    return None
