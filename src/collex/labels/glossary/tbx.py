"""Terms as TBX, the exchange format of CAT tools: ISO 30042 of 2008, or TBX-Basic of 2019."""

from __future__ import annotations

import re
from itertools import groupby
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import polars as pl

from collex.core.errors import CollexError
from collex.core.messages import Flag
from collex.core.table import settings_of
from collex.files.outputs import Destination
from collex.files.outputs.seals import BLANK_SEAL_COMMENT, fill_seal
from collex.files.privacy import without_folders
from collex.labels.glossary.entries import STANDARD_COLUMNS
from collex.tables import records
from collex.termbases.concepts import UNKNOWN_LANGUAGE, Languages, Term
from collex.termbases.formats.glossaries import glossary_concept
from collex.termbases.formats.tbx import UNVETTED_NOTE
from collex.termbases.statuses import StatusReader


class _Dialect(NamedTuple):
    """The names that differ between the versions."""

    root: str
    attributes: dict[str, str]
    concept: str
    language: str
    term: str


_DIALECTS = {
    2008: _Dialect("martif", {"type": "TBX"}, "termEntry", "langSet", "tig"),
    2019: _Dialect(
        "tbx",
        {"xmlns": "urn:iso:std:iso:30042:ed-2", "type": "TBX-Basic", "style": "dca"},
        "conceptEntry",
        "langSec",
        "termSec",
    ),
}
VERSIONS = tuple(_DIALECTS)
_STATUSES = {"preferred": "preferredTerm", "admitted": "admittedTerm", "forbidden": "deprecatedTerm"}
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_IN_NOTE = {
    "note": "",
    "forms": "Forms: ",
    "abbreviation": "Abbreviation: ",
    "stands_for": "Stands for: ",
    "supplements": "Supplements: ",
    "f": "Frequency: ",
}


def language_tag(lang: str, flag: Flag) -> str:
    """A language code as `xml:lang` writes it."""
    if not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8})*", lang):
        raise CollexError(
            "{lang!r} is no language code. Give {flag} one such as de or en-GB.", lang=lang, flag=flag
        )
    return lang.replace("_", "-")


def _add(parent: Element, path: str, text: str | None = None, **attributes: str) -> Element:
    """Nested elements, of which the innermost has the text and the attributes."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = text and _NOT_IN_XML.sub(" ", text)
    parent.attrib.update(attributes)
    return parent


def _add_description(parent: Element, kind: str, text: str | None, source: str | None) -> None:
    if text and source:
        _add(group := _add(parent, "descripGrp"), "descrip", text, type=kind)
        _add(group, "admin", source, type="source")
    elif text:
        _add(parent, "descrip", text, type=kind)


def _add_term(section: Element, term: Term) -> None:
    _add(section, "term", term.text)
    status = f"{_STATUSES[term.status]}-admn-sts" if term.status in _STATUSES else None
    for kind, text in {
        "termType": term.type,
        "partOfSpeech": term.word_class,
        "administrativeStatus": status,
    }.items():
        if text:
            _add(section, "termNote", text, type=kind)
    if term.status == "unvetted":
        _add(section, "note", UNVETTED_NOTE)


def _note(row: dict[str, Any]) -> str:
    """TBX has no field for forms or frequency, and tools drop a field that they do not know."""
    titles = _IN_NOTE | {name: f"{name}: " for name in row if name not in STANDARD_COLUMNS}
    return "\n".join(f"{title}{row[name]}" for name, title in titles.items() if row.get(name) is not None)


def _add_concept(entry: Element, row: dict[str, Any], languages: Languages, dialect: _Dialect) -> None:
    concept = glossary_concept(row, languages, StatusReader("the glossary"))
    _add_description(entry, "definition", concept.definition, concept.definition_source)
    for tag, terms in groupby(concept.terms, key=lambda term: term.language):
        language = _add(entry, dialect.language, **{"xml:lang": tag or UNKNOWN_LANGUAGE})
        for term in terms:
            _add_term(section := _add(language, dialect.term), term)
            if term is concept.terms[0]:
                _add_description(section, "context", concept.context, concept.context_source)
                if note := _note(row):
                    _add(section, "note", note)


def write_tbx(
    terms: pl.DataFrame, destination: Destination, languages: Languages, version: int = 2008
) -> None:
    """A concept for each `term`. TBX needs at least one."""
    dialect = _DIALECTS[version]
    root = Element(dialect.root, dialect.attributes | {"xml:lang": languages.source or UNKNOWN_LANGUAGE})
    made = f"collex {records.as_json(without_folders(settings_of(terms)))}"
    _add(root, f"{dialect.root}Header/fileDesc/sourceDesc/p", made)
    body = _add(root, "text/body")
    for number, row in enumerate(terms.iter_rows(named=True), start=1):
        _add_concept(_add(body, dialect.concept, id=f"c{number}"), row, languages, dialect)
    indent(root)
    with destination.draft() as draft:
        draft.write_bytes(
            tostring(root, encoding="UTF-8", xml_declaration=True) + BLANK_SEAL_COMMENT.encode()
        )
        fill_seal(draft)
