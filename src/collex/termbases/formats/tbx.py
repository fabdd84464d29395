"""Termbases in TBX: the versions of 2008 and 2019, the latter in both its styles."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from collex.core.errors import CollexError
from collex.core.messages import FileName, some, warn
from collex.documents.xml import Element, attribute, name_of, parsed_xml
from collex.termbases.concepts import UNKNOWN_LANGUAGE, Concept, Languages, Status, Term, Termbase
from collex.termbases.statuses import StatusReader

_ROOTS = ("martif", "tbx")
_CONCEPTS = ("{*}termEntry", "{*}conceptEntry")
_LANGUAGES = ("{*}langSet", "{*}langSec")
_STATUSES = ("administrativeStatus", "normativeAuthorization", "usageStatus", "termStatus", "status")
UNVETTED_NOTE = "Status: unvetted"  # TBX-Basic has no such status, and every tool shows a note


def is_xml(text: str) -> bool:
    """Whether a text starts like an XML file, and not like a list whose first entry is a tag."""
    return re.match(r"(?i)\s*<(?:\?xml|!--|!doctype|(?:\w+:)?(?:martif|tbx)\s)", text) is not None


def _pieces(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if not name_of(child):
            yield child.text  # the reference to an entity, as it is written
        elif name_of(child) not in ("bpt", "ept", "ph"):  # which hold formatting codes
            yield from _pieces(child)
        yield child.tail or ""


def _text(element: Element | None) -> str | None:
    pieces = () if element is None else _pieces(element)
    return unicodedata.normalize("NFC", " ".join("".join(pieces).split())) or None


def _fields(holder: Element, *categories: str) -> Iterator[Element]:
    """The fields of these categories, as `<descrip type="context">` or as `<basic:context>`."""
    wanted = {name.lower() for name in categories}
    for element in holder.iter("{*}*"):
        if (element.get("type") or name_of(element)).lower() in wanted:
            yield element


def _field(holder: Element, *categories: str) -> Element | None:
    return next(filter(_text, _fields(holder, *categories)), None)


def _status(section: Element, statuses: StatusReader) -> Status | None:
    if status := statuses.status(_text(_field(section, *_STATUSES))):
        return status
    if (_text(_field(section, "forbidden")) or "").lower() == "true":  # as Phrase writes it
        return "forbidden"
    marks = map(_text, _fields(section, "processStatus", "note"))
    return "unvetted" if {"unprocessed", UNVETTED_NOTE} & set(marks) else None


def _terms(entry: Element, languages: Languages, statuses: StatusReader) -> Iterator[Term]:
    for place, language in enumerate(entry.iter(*_LANGUAGES)):
        tag = (attribute(language, "lang") or UNKNOWN_LANGUAGE).replace("_", "-")
        if tag == UNKNOWN_LANGUAGE:
            tag = languages.target if place else languages.source
        for term in language.iter("{*}term"):
            if text := _text(term):
                section = term.getparent()
                kind, word_class = (_text(_field(section, name)) for name in ("termType", "partOfSpeech"))
                yield Term(text, tag, _status(section, statuses), kind, word_class)


def _source_of(description: Element | None) -> str | None:
    if description is None or name_of(group := description.getparent()) != "descripGrp":
        return None
    return _text(_field(group, "source"))


def _concept(entry: Element, languages: Languages, statuses: StatusReader) -> Concept:
    definition, context = _field(entry, "definition"), _field(entry, "context")
    notes = (note for note in map(_text, entry.iter("{*}note")) if note and note != UNVETTED_NOTE)
    return Concept(
        tuple(_terms(entry, languages, statuses)),
        definition=_text(definition),
        definition_source=_source_of(definition),
        context=_text(context),
        context_source=_source_of(context),
        note="\n".join(notes) or None,
    )


def read_tbx(text: str, path: Path, languages: Languages) -> Termbase:
    """The termbase in this XML text. Entities are not expanded, and nothing is fetched."""
    root = parsed_xml(text, path)
    if name_of(root).lower() not in _ROOTS:
        raise CollexError(
            "{path} is XML, but no TBX termbase: it starts with <{root}>. Export the terms as TBX, .xlsx "
            "or .csv.",
            path=path,
            root=name_of(root),
        )
    statuses = StatusReader(FileName(path))
    concepts = [_concept(entry, languages, statuses) for entry in root.iter(*_CONCEPTS)]
    statuses.warn_of_unknown()
    if entities := [node.text for term in root.iter("{*}term") for node in term if not name_of(node)]:
        warn(
            "{path}: entities in terms are not expanded: {entities}. Write them out.",
            path=path,
            entities=some(entities),
        )
    return Termbase(FileName(path), tuple(concept for concept in concepts if concept.terms))
