"""The metadata in a TEI header."""

from __future__ import annotations

import re

from collex.documents.characters import unescaped
from collex.documents.document import Metadata, metadata_from
from collex.documents.xml import Element, attribute, name_of

# Paths below the header. The first that leads to anything counts.
_TITLES = ("fileDesc/titleStmt/title[@type='main']", "fileDesc/titleStmt/title")
_AUTHORS = ("fileDesc/titleStmt/author", "fileDesc/sourceDesc//author")
_DATES = (
    "profileDesc/creation//date",
    "profileDesc/correspDesc//date",
    "profileDesc/settingDesc//date",
    "../standOff/listEvent/event[@type='print']",  # of a play, in DraCor
    "fileDesc/sourceDesc/bibl[@type='firstEdition']//date",
    "fileDesc/sourceDesc//date",
    "fileDesc/publicationStmt/date",  # last, since it is mostly that of the digital edition
)
_KEYWORDS = ("profileDesc//keywords//term", "profileDesc//keywords//item", "profileDesc//keywords")
_NO_PART_OF_VALUE = ("idno", "note", "email", "affiliation", "birth", "death")
_STEP = re.compile(r"(?<![^/])(?=\w)")
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")


def header_metadata(owner: Element) -> Metadata:
    """The `id`, `title`, `author`, `date`, `year`, `language` and `keywords` of a TEI text or corpus."""
    dates = _values(owner, _DATES, "when", "value", "from", "notBefore")[:1]
    return metadata_from(
        {
            "id": attribute(owner, "id"),
            "title": _values(owner, _TITLES)[:1],
            "author": _values(owner, _AUTHORS),
            "date": dates,
            "year": _YEAR.findall("".join(dates))[:1],
            "language": _languages(owner),
            "keywords": _values(owner, _KEYWORDS),
        }.items()
    )


def _languages(owner: Element) -> list[str]:
    of_text = [code for text in owner.iterfind("{*}text") if (code := attribute(text, "lang"))]
    listed = _values(owner, ("profileDesc/langUsage/language",), "ident", "id")
    return of_text or listed or [attribute(owner, "lang") or ""]


def _values(owner: Element, paths: tuple[str, ...], *attributes: str) -> list[str]:
    """What the elements at a path say: by one of these attributes, or else in words."""
    for path in paths:
        found = owner.iterfind(_STEP.sub("{*}", f"teiHeader/{path}"))  # P5 has a namespace, and P4 none
        values = (attribute(element, *attributes) or _words(element).strip() for element in found)
        if filled := list(filter(None, values)):
            return filled
    return []


def _words(element: Element) -> str:
    words: str = element.text or ""
    for child in element:
        name = name_of(child)
        if not name:
            words += unescaped(child.text)
        elif name not in _NO_PART_OF_VALUE:
            is_apart = name in ("forename", "surname", "lb") and not words.endswith((" ", "-"))
            words += " " * is_apart + _words(child)
        words += child.tail or ""
    return words
