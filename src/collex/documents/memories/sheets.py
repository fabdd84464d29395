"""Tables with a column for each language: CSV, TSV and workbooks."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from typing_extensions import override

from collex.core import limits
from collex.core.columns import folded
from collex.core.messages import Message
from collex.documents.memories.memory import SOURCE, TARGET, Memory, Unit
from collex.documents.memories.streams import text_lines
from collex.documents.notes import Notes
from collex.documents.term_headings import heading_of
from collex.documents.unreadable import Unreadable
from collex.files.access import read_bytes
from collex.languages import file_words

Row = tuple[int, list[str]]  # with its number

_TITLE_ROWS, _SAMPLE_ROWS = 10, 200
_LONGEST_HEADING = 50
_WORDS_IN_A_SENTENCE = 4


@dataclass(frozen=True)
class Header:
    """The row that names a table's columns.

    Attributes:
        row: Its number.
        names: Its cells.
        tags: The language of each column that has one, the source first.
        has_sentences: False for a glossary, whose cells are terms.
    """

    row: int
    names: list[str]
    tags: dict[int, str]
    has_sentences: bool

    def units(self, rows: Iterable[Row]) -> Iterator[Unit]:
        """One for each row below it. The other columns are its metadata."""
        for number, row in rows:
            if number > self.row and row != self.names:
                cells = dict(enumerate(row))
                texts = {tag: cells.pop(at, "") for at, tag in self.tags.items()}
                yield Unit(number, texts, [(name, cells.get(at)) for at, name in enumerate(self.names)])


def header_among(rows: Iterable[Row]) -> Header | None:
    """The first row that names several languages, or a source and a target. A title may precede it."""
    head = list(islice(((number, row) for number, row in rows if any(map(str.strip, row))), _SAMPLE_ROWS))
    widest = 1
    for place, (number, names) in enumerate(head[:_TITLE_ROWS]):
        if (width := sum(bool(name.strip()) for name in names)) <= widest:
            continue
        widest, below = width, [row for _, row in head[place + 1 :]]
        columns = [
            [row[at] for row in below if len(row) > at and row[at].strip()] for at in range(len(names))
        ]
        if tags := _tags_of(names, columns):
            return Header(number, names, tags, any(_are_sentences(columns[at]) for at in tags))
    return None


def _tags_of(names: list[str], columns: list[list[str]]) -> dict[int, str]:
    if "text" in map(folded, names):
        return {}
    found: dict[str, int] = {}
    for at in sorted(range(len(names)), key=lambda at: _words(names[at]).isdisjoint(file_words("source"))):
        if (
            len(names[at]) <= _LONGEST_HEADING
            and (tag := _tag_of(names[at]))
            and _fits(names[at], columns[at])
        ):
            found.setdefault(tag, at)
    languages = [tag for tag in found if tag not in (SOURCE, TARGET)]
    if len(languages) < 2:  # beside two languages, "source" says where a text is from
        first = languages or [SOURCE]
        languages = [*first, TARGET] if {*first, TARGET} <= found.keys() else []
    return {found[tag]: tag for tag in languages}


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", name.lower()))


def _tag_of(name: str) -> str | None:
    """For headings such as "de-AT", "English", "Source (en)" and "target_text"."""
    sources, targets = file_words("source"), file_words("target")
    general = sources | targets | file_words("segment")
    if rest := [word for word in re.findall(r"[^\W_]+", name.lower()) if word not in general]:
        heading = heading_of(" ".join(rest))
        return heading.language if heading and heading.role == "term" else None
    return SOURCE if _words(name) & sources else TARGET if _words(name) & targets else None


def _fits(name: str, cells: list[str]) -> bool:
    """Whether a column holds texts. "id" and "no" are the codes of languages, too."""
    texts = {cell for cell in cells if any(map(str.isalpha, cell))}
    if folded(name) in file_words("counter"):
        return 2 * sum(" " in text.strip() for text in texts) > len(cells)
    return 2 * sum(cell in texts for cell in cells) >= len(cells)


def _are_sentences(cells: list[str]) -> bool:
    return 5 * sum(len(cell.split()) > _WORDS_IN_A_SENTENCE for cell in cells) > len(cells)


@dataclass(frozen=True)
class DelimitedSheet(Memory):
    """A unit's number is the line that its row starts on."""

    format = "columns of languages"
    separator: str
    header: Header

    @property
    @override
    def is_glossary(self) -> bool:
        return not self.header.has_sentences

    @override
    def units(self, notes: Notes) -> Iterator[Unit]:
        return self.header.units(self._rows(notes, self._has_quotes))

    @cached_property
    def _has_quotes(self) -> bool:
        """Between tabs, quotes may be a part of the text."""
        try:
            return self.separator != "\t" or all(self._rows(Notes(), has_quotes=True))
        except Unreadable:
            return False

    def _rows(self, notes: Notes, has_quotes: bool) -> Iterator[Row]:
        lines = text_lines(self.path, self.encoding, notes)
        for number, row in delimited_rows(lines, self.separator, self.path, has_quotes):
            if number > self.header.row and any(map(str.strip, row[len(self.header.names) :])):
                reason = f"a table with more cells in line {number} than in its header"
                raise Unreadable(
                    self.path,
                    "{reason}",
                    "Put quotes around a text that holds {separator!r}.",
                    reason=reason,
                    separator=self.separator,
                )
            yield number, row


def delimited_rows(lines: Iterable[str], separator: str, path: Path, has_quotes: bool) -> Iterator[Row]:
    """The rows of CSV or TSV, as they are asked for. Raises `Unreadable` at a broken quote."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE_BYTES))
    reader = csv.reader(
        (f"{line}\n" for line in lines),
        delimiter=separator,
        quotechar='"' if has_quotes else None,
        quoting=csv.QUOTE_MINIMAL if has_quotes else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    number = 1
    try:
        for row in reader:
            yield number, row
            number = reader.line_num + 1
    except csv.Error:
        raise Unreadable(
            path, "a table with a broken quote in line {number}", "Correct it there.", number=number
        ) from None


@dataclass(frozen=True)
class Workbook(Memory):
    """`headers` has those of the visible worksheets that have a column for each language."""

    format = "columns of languages"
    headers: dict[str, Header]

    @classmethod
    def at(cls, path: Path) -> Workbook | None:
        """The workbook, if it has such a worksheet."""
        found = {name: header_among(rows.items()) for name, rows in _worksheets(path).items()}
        headers = {name: header for name, header in found.items() if header}
        # A glossary's terms must not count as uses of them.
        headers = {name: each for name, each in headers.items() if each.has_sentences} or headers
        return cls(path, None, headers) if headers else None

    @property
    @override
    def is_glossary(self) -> bool:
        return not any(header.has_sentences for header in self.headers.values())

    @override
    def units(self, notes: Notes) -> Iterator[Unit]:
        for name, rows in _worksheets(self.path).items():
            if name not in self.headers:
                notes.left_out.append(
                    Message("the worksheet {name!r}, which has no translated sentences", name=name)
                )
                continue
            for row, texts, fields in self.headers[name].units(rows.items()):
                place = f"{name}:{row}" if len(self.headers) > 1 else row
                yield Unit(place, texts, [("worksheet", name), *fields])


def _worksheets(path: Path) -> dict[str, dict[int, list[str]]]:
    from collex.documents.worksheets import worksheets_of

    return worksheets_of(read_bytes(path), path)[0]
