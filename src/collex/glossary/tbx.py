"""Terms as TBX, the exchange format of CAT tools: ISO 30042 of 2008, or TBX-Basic of 2019."""

from __future__ import annotations

import re
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import polars as pl

from collex.errors import CollexError
from collex.glossary.entries import STANDARD_COLUMNS
from collex.keys import LIST_SEPARATOR
from collex.languages import Language, language_named
from collex.languages.rules import rules_of
from collex.outputs import Destination
from collex.outputs.seals import BLANK_SEAL_COMMENT, fill_seal
from collex.privacy import without_folders
from collex.table import settings_of
from collex.tables import records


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
    """A language code as `xml:lang` writes it."""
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


def _add_term(section: Element, row: dict[str, Any]) -> None:
    _add(section, "term", row["term"])
    if row.get("example"):
        _add(section, "descrip", row["example"], type="context")
    # TBX has no field for forms or frequency, and tools drop a field that they do not know.
    own = {name: f"{name}: " for name in row if name not in (*STANDARD_COLUMNS, "definition")}
    if notes := [
        f"{title}{row[name]}" for name, title in (_IN_NOTE | own).items() if row.get(name) is not None
    ]:
        _add(section, "note", "\n".join(notes))


def _synonyms(row: dict[str, Any], language: Language) -> dict[str, str]:
    """A concept's other terms with their types: spellings that are no inflections, a short or long form."""

    def plain(text: str) -> str:
        return "".join(map(rules_of(language).plain_spelling, re.split(r"[\s-]+", text.lower())))

    term = row["term"]
    variants: dict[str, str] = {}
    for form in (row.get("forms") or "").split(LIST_SEPARATOR):
        if plain(form) == plain(term) and form.casefold() != term.casefold():
            variants.setdefault(form.casefold(), form.lower() if term.islower() else form)
    others = {row.get("abbreviation"): "abbreviation", row.get("stands_for"): "fullForm"}
    kinds = dict.fromkeys(variants.values(), "variant") | others
    return {text: kind for text, kind in kinds.items() if text and text != term}


def write_tbx(terms: pl.DataFrame, destination: Destination, lang: str, version: int = 2008) -> None:
    """A concept for each `term`. TBX needs at least one."""
    dialect, language = _DIALECTS[version], {"xml:lang": language_tag(lang)}
    root = Element(dialect.root, dialect.attributes | language)
    made = f"collex {records.as_json(without_folders(settings_of(terms)))}"
    _add(root, f"{dialect.root}Header/fileDesc/sourceDesc/p", made)
    body = _add(root, "text/body")
    for number, row in enumerate(terms.iter_rows(named=True), start=1):
        concept = _add(body, dialect.concept, id=f"c{number}")
        if row.get("definition"):
            _add(concept, "descrip", row["definition"], type="definition")
        section = _add(concept, dialect.language, **language)
        _add_term(_add(section, dialect.term), row)
        for text, kind in _synonyms(row, language_named(lang)).items():
            _add(synonym := _add(section, dialect.term), "term", text)
            _add(synonym, "termNote", kind, type="termType")
    indent(root)
    with destination.draft() as draft:
        draft.write_bytes(
            tostring(root, encoding="UTF-8", xml_declaration=True) + BLANK_SEAL_COMMENT.encode()
        )
        fill_seal(draft)
