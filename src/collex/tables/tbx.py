"""Termbases in TBX: the versions of 2008 and 2019, the latter in both its styles."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from collex.documents.xml import Element, attribute, name_of, parsed_xml
from collex.errors import CollexError
from collex.messages import log, some
from collex.tables.concepts import ANY_LANGUAGE, UNKNOWN_LANGUAGE, Concept, Status, Term, Termbase
from collex.tables.statuses import StatusReader

_ROOTS = ("martif", "tbx")
_CONCEPTS = ("{*}termEntry", "{*}conceptEntry")
_LANGUAGES = ("{*}langSet", "{*}langSec")
_STATUSES = ("administrativeStatus", "normativeAuthorization", "usageStatus", "termStatus", "status")
UNVETTED = "unprocessed"  # as a term's `processStatus`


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
    return "unvetted" if _text(_field(section, "processStatus")) == UNVETTED else None


def _terms(entry: Element, statuses: StatusReader) -> Iterator[Term]:
    for language in entry.iter(*_LANGUAGES):
        tag = (attribute(language, "lang") or UNKNOWN_LANGUAGE).replace("_", "-")
        for term in language.iter("{*}term"):
            if text := _text(term):
                section = term.getparent()
                yield Term(
                    text,
                    ANY_LANGUAGE if tag == UNKNOWN_LANGUAGE else tag,
                    _status(section, statuses),
                    _text(_field(section, "termType")),
                    _text(_field(section, "partOfSpeech")),
                )


def _concept(entry: Element, statuses: StatusReader) -> Concept:
    context = _field(entry, "context")
    is_grouped = context is not None and name_of(context.getparent()) == "descripGrp"
    notes = filter(None, map(_text, entry.iter("{*}note")))
    return Concept(
        tuple(_terms(entry, statuses)),
        definition=_text(_field(entry, "definition")),
        context=_text(context),
        context_source=_text(_field(context.getparent(), "source"))
        if context is not None and is_grouped
        else None,
        note="\n".join(notes) or None,
    )


def read_tbx(text: str, path: Path) -> Termbase:
    """The termbase in this XML text. Entities are not expanded, and nothing is fetched."""
    root = parsed_xml(text, path)
    if name_of(root).lower() not in _ROOTS:
        raise CollexError(
            f"{path} is XML, but no TBX termbase: it starts with <{name_of(root)}>. "
            "Export the terms as TBX, .xlsx or .csv."
        )
    statuses = StatusReader(str(path))
    concepts = [_concept(entry, statuses) for entry in root.iter(*_CONCEPTS)]
    statuses.warn_of_unknown()
    if entities := [node.text for term in root.iter("{*}term") for node in term if not name_of(node)]:
        log.warning(f"{path}: entities in terms are not expanded: {some(entities)}. Write them out.")
    return Termbase(str(path), tuple(concept for concept in concepts if concept.terms))
