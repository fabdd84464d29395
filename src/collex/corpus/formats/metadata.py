"""The metadata in a tagged file's comments or markup.

It is read in order, since it holds until it is ended.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from collex.documents.characters import unescaped
from collex.documents.document import Metadata, metadata_from

_LINE_START = rb"\n(?:\xef\xbb\xbf)?"  # files that were joined have byte order marks in the middle
_COMMENT = re.compile(
    _LINE_START + rb"#[ \t]*+(?:newdoc\b(?P<newdoc>.*)|meta::(?P<key>[^=\n]++)=(?P<value>.*))"
)
_TOKEN_LINE = re.compile(rb"\n(?:\xef\xbb\xbf)?+[^#\s]")
_DOCUMENT_ID = re.compile(r"\bid\s*=(.*)")
# The commonest elements hold no documents, and are passed over for speed.
_TAG = re.compile(
    _LINE_START
    + rb" *+<(?P<closes>/?)(?!(?:s|p|g|sentence)[ />])(?P<name>[\w:.-]++)(?P<rest>[^\t\n]*)>(?=[ \t\r]*+\n)"
)
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"']++))""")


@dataclass(frozen=True)
class SpanMetadata:
    """The metadata of the documents in one span of a file."""

    first: Metadata = field(default_factory=dict)  # of the document in which the span starts
    by_line: dict[int, Metadata] = field(default_factory=dict)  # of those that open, by the span's line
    stray_lines: int = 0  # that stand within a document and disagree with its start, so they do not count


class MetadataReader:
    """Reads the spans of one file, one after the other. This one serves formats that have no metadata."""

    def read(self, span: Callable[[], bytes]) -> SpanMetadata:
        """The metadata in the next span. `span` gives its whole lines, if they are needed."""
        return SpanMetadata()


def _by_line(pattern: re.Pattern[bytes], data: bytes) -> Iterator[tuple[int, re.Match[bytes]]]:
    """The matches in data with a line break before it, each with the number of its line, from 0."""
    line = position = 0
    for found in pattern.finditer(data):
        line += data.count(b"\n", position, found.start())
        position = found.start()
        yield line, found


def _text(data: bytes) -> str:
    return data.decode(errors="replace")  # reading the tokens names such a line


class CommentReader(MetadataReader):
    """CoNLL-U: the comments `# meta::KEY = VALUE` around a `# newdoc`, or at the start of the file."""

    def __init__(self) -> None:
        self._fields: list[tuple[str, str]] = []  # of the open document
        self._has_tokens = False
        self._is_named = False
        self._waiting: list[tuple[str, str]] = []  # comments since the last token, for a `# newdoc` to come
        self._stray_lines = 0

    def read(self, span: Callable[[], bytes]) -> SpanMetadata:
        """The metadata of the documents in the next span of the file, whose bytes `span` gives."""
        data, position, self._stray_lines = b"\n" + span(), 0, 0
        first, opened = self._fields, {}
        for line, comment in _by_line(_COMMENT, data):
            self._pass_over(data, position, comment.start())
            position = comment.end()
            if comment["key"]:
                self._add(_text(comment["key"]).strip(), _text(comment["value"]).strip())
            else:
                name = _DOCUMENT_ID.search(_text(comment["newdoc"]))
                opened[line] = self._fields = [("id", name[1] if name else ""), *self._waiting]
                self._waiting, self._has_tokens, self._is_named = [], False, True
        self._pass_over(data, position, len(data))
        by_line = {line: metadata_from(fields) for line, fields in opened.items()}
        return SpanMetadata(metadata_from(first), by_line, self._stray_lines)

    def _add(self, key: str, value: str) -> None:
        if not self._has_tokens:
            self._fields.append((key, value))
        if self._has_tokens or not self._is_named:
            self._waiting.append((key, value))

    def _pass_over(self, data: bytes, start: int, stop: int) -> None:
        if _TOKEN_LINE.search(data, start, stop):
            self._stray_lines += sum(each not in self._fields for each in self._waiting)
            self._waiting, self._has_tokens = [], True


class _Element(NamedTuple):
    name: str
    passed_on: Metadata  # what the documents in it get from it and from the elements around it


class AttributeReader(MetadataReader):
    """Vertical files: the attributes of a document's element, and of the elements that enclose it.

    An attribute of an enclosing element is also known as `element_attribute`, since an inner one may hide it.

    Args:
        documents: The names of the elements that open a document.
    """

    def __init__(self, documents: Collection[str]) -> None:
        self._documents = documents
        self._open = [_Element("", {})]
        self._open_names = Counter[str]()
        self._current: Metadata = {}

    def read(self, span: Callable[[], bytes]) -> SpanMetadata:
        """The metadata of the documents in the next span of the file, whose bytes `span` gives."""
        first = self._current
        by_line: dict[int, Metadata] = {}
        for line, tag in _by_line(_TAG, b"\n" + span()):
            name, rest = _text(tag["name"]).lower(), _text(tag["rest"])
            if tag["closes"]:
                self._close(name)
                continue
            own = [(key, unescaped("".join(value))) for key, *value in _ATTRIBUTE.findall(rest.rstrip("/"))]
            around = self._open[-1].passed_on
            if name in self._documents:
                by_line[line] = self._current = {**around, **metadata_from(own)}
            else:
                around = {
                    **around,
                    **metadata_from([*own, *((f"{name}_{key}", value) for key, value in own)]),
                }
            if not rest.endswith("/"):
                self._open.append(_Element(name, around))
                self._open_names[name] += 1
        return SpanMetadata(first, by_line)

    def _close(self, name: str) -> None:
        """Close the innermost element of this name, and those in it that were left open."""
        remaining = self._open_names[name] - 1
        while 0 <= remaining < self._open_names[name]:
            self._open_names[self._open.pop().name] -= 1
