"""Terms as TBX-Basic (ISO 30042:2019), the exchange format of CAT tools."""

from __future__ import annotations

import re
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import polars as pl

from collex.errors import CollexError
from collex.outputs import Destination
from collex.outputs.seals import BLANK_SEAL_COMMENT, fill_seal
from collex.privacy import without_folders
from collex.table import settings_of
from collex.tables import records

UNKNOWN_LANGUAGE = "und"
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_IN_NOTE = {
    "note": "",
    "forms": "Forms: ",
    "abbreviation": "Abbreviation: ",
    "stands_for": "Stands for: ",
    "supplements": "Supplements: ",
    "f": "Frequency: ",
}


def language_tag(lang: str) -> str:
    if not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8})*", lang):
        raise CollexError(f"{lang!r} is no language code. Give --lang one such as de or en-GB.")
    return lang.replace("_", "-")


def _add(parent: Element, path: str, text: str | None = None, **attributes: str) -> Element:
    """Nested elements, of which the innermost has the text and the attributes."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = text and _NOT_IN_XML.sub(" ", text)
    parent.attrib.update(attributes)
    return parent


def _add_term(language: Element, row: dict[str, Any]) -> None:
    section = _add(language, "termSec")
    _add(section, "term", row["term"])
    if row.get("example"):
        _add(section, "descrip", row["example"], type="context")
    # TBX-Basic has no field for forms or frequency.
    if notes := [f"{title}{row[name]}" for name, title in _IN_NOTE.items() if row.get(name) is not None]:
        _add(section, "note", "\n".join(notes))


def write_tbx(terms: pl.DataFrame, destination: Destination, lang: str) -> None:
    """A concept for each `term`. TBX needs at least one."""
    language = {"xml:lang": language_tag(lang)}
    root = Element("tbx", language, xmlns="urn:iso:std:iso:30042:ed-2", type="TBX-Basic", style="dca")
    _add(
        root,
        "tbxHeader/fileDesc/sourceDesc/p",
        f"collex {records.as_json(without_folders(settings_of(terms)))}",
    )
    body = _add(root, "text/body")
    for number, row in enumerate(terms.iter_rows(named=True), start=1):
        _add_term(_add(_add(body, "conceptEntry", id=f"c{number}"), "langSec", **language), row)
    indent(root)
    with destination.draft() as draft:
        draft.write_bytes(
            tostring(root, encoding="UTF-8", xml_declaration=True) + BLANK_SEAL_COMMENT.encode()
        )
        fill_seal(draft)
