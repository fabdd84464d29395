"""The text of a Word document as its reader sees it, in both dialects of Office Open XML."""

from __future__ import annotations

import io
import posixpath
import zipfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from collex.core.messages import Message
from collex.documents.characters import OMITTED
from collex.documents.layout import BREAK_IN_CELL, PARAGRAPH_END, is_mark, paragraphs_of
from collex.documents.office import Office
from collex.documents.unreadable import Unreadable
from collex.files.access import DAMAGE

_CHARACTERS = {
    **dict.fromkeys(("tab", "ptab"), "\t"),
    **dict.fromkeys(("br", "cr"), "\n"),
    **dict.fromkeys(("oMath", "object", "sym"), OMITTED),
    "noBreakHyphen": "-",
}
# A fallback repeats a text box for older programs, and <rt> is a hint on pronunciation.
_UNSEEN = frozenset({"del", "moveFrom", "Fallback", "rt", "pPr", "rPr", "sdtPr", "txbxContent"})


def docx_paragraphs(data: bytes, path: Path, left_out: list[Message]) -> list[str]:
    """The body with its tables, text boxes and notes, tracked changes accepted, without page headers.

    What has text that cannot be read is added to `left_out`, in words.
    """
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            main = _related_parts(package, "")["officeDocument"]
            related = _related_parts(package, main)
            body = _parse_part(package, main)
            kinds = ("styles", "footnotes", "endnotes")
            parts = {kind: _parse_part(package, related[kind]) for kind in kinds if kind in related}
        if body.tag != "document":
            raise Unreadable(path, "an Office file that is no Word document", "Save its text as .docx.")
        text = "".join(_WordText(parts).document(body))
    except DAMAGE:
        raise Office.WORD.damaged(path) from None
    if body.find(".//altChunk") is not None:
        left_out.append(
            Message("a document that is embedded in it; Word takes that in when it saves the file")
        )
    return paragraphs_of(text)


def _parse_part(package: zipfile.ZipFile, name: str) -> Element:
    """A part's XML without namespaces, which are all that tells the Strict dialect from the usual one."""
    with package.open(name) as stream:
        root = ElementTree.parse(stream).getroot()
    local_name = cache(lambda qualified: qualified.rpartition("}")[2])  # one string for all elements
    for element in root.iter():
        element.tag = local_name(element.tag)
        if attributes := element.items():
            element.attrib = {local_name(key): value for key, value in attributes}
    return root


def _related_parts(package: zipfile.ZipFile, name: str) -> dict[str, str]:
    """The parts that a part refers to, by their kind. The package itself has the empty name."""
    folder, file = posixpath.split(name)
    listing, present = posixpath.join(folder, "_rels", f"{file}.rels"), set(package.namelist())
    targets = {
        link.attrib["Type"].rpartition("/")[2]: posixpath.join("/", folder, unquote(link.attrib["Target"]))
        for link in (_parse_part(package, listing) if listing in present else ())
    }
    found = {kind: posixpath.normpath(target).lstrip("/") for kind, target in targets.items()}
    return {kind: target for kind, target in found.items() if target in present}


def _on_or_off(element: Element | None, path: str) -> bool | None:
    """The state of an on/off property, or None if it is not set here."""
    found = None if element is None else element.find(path)
    return None if found is None else found.get("val") not in ("0", "false", "off")


def _value(element: Element | None, path: str) -> str | None:
    found = None if element is None else element.find(path)
    return None if found is None else found.get("val")


class _WordText:
    """Walks through a document in reading order, and gives what is seen."""

    def __init__(self, parts: dict[str, Element]) -> None:
        self._styles = {
            style.get("styleId"): style for style in parts.get("styles", ()) if style.get("styleId")
        }
        self._notes = {
            (f"{note.tag}Reference", note.get("id")): note
            for kind in ("footnotes", "endnotes")
            for note in parts.get(kind, ())
        }
        self._last_letters = ""
        self._asides: list[Element] = []  # text boxes and notes, which are read after the body
        self._fields: list[bool] = []  # for each open field, whether this is its code and not its result

    def document(self, body: Element) -> Iterator[str]:
        self._asides.append(body)
        for part in self._asides:  # which grows meanwhile
            self._fields.clear()
            yield from self._content(part, None)
            yield PARAGRAPH_END

    def _is_hidden_by(self, style_name: str | None) -> bool:
        for _ in self._styles:  # styles that are based on each other must not make this endless
            style = self._styles.get(style_name)
            if style is None or _on_or_off(style, "rPr/vanish") is not None:
                return bool(_on_or_off(style, "rPr/vanish"))
            style_name = _value(style, "basedOn")
        return False

    def _is_hidden(self, run: Element | None, paragraph_style: str | None) -> bool:
        """Formatting by hand decides. A hiding character style and paragraph style cancel each other."""
        by_hand = _on_or_off(run, "rPr/vanish")
        if by_hand is not None:
            return by_hand
        return self._is_hidden_by(_value(run, "rPr/rStyle")) != self._is_hidden_by(paragraph_style)

    def _is_mark(self, run: Element) -> bool:
        is_raised = _value(run, "rPr/vertAlign") == "superscript"
        return is_raised and is_mark(run.findtext("t", ""), self._last_letters)

    def _content(self, parent: Element, style: str | None, hidden: bool = False) -> Iterator[str]:
        for element in parent:
            name = element.tag
            if name == "fldChar":
                self._follow_field(element.get("fldCharType"))
            elif name in _UNSEEN or (name == "tr" and _on_or_off(element, "trPr/del")):
                continue
            elif name == "p":
                yield from self._paragraph(element)
            elif name == "r":
                is_hidden = self._is_hidden(element, style) or self._is_mark(element)
                yield from self._content(element, style, is_hidden)
            elif hidden or (any(self._fields) and parent.tag == "r"):
                continue
            elif name == "t":
                self._last_letters = (self._last_letters + (element.text or ""))[-4:]
                yield element.text or ""
            elif name in _CHARACTERS:
                yield _CHARACTERS[name]
            elif name in ("drawing", "pict"):
                self._asides += element.iterfind(".//txbxContent")
                yield OMITTED if element.find("inline") is not None else ""
            elif name in ("footnoteReference", "endnoteReference"):
                if (note := self._notes.pop((name, element.get("id")), None)) is not None:
                    self._asides.append(note)
            elif name == "sdt" and _on_or_off(element, "sdtPr/showingPlcHdr"):
                yield OMITTED if element.find(".//p") is None else PARAGRAPH_END
            elif name == "tc":
                cell = (BREAK_IN_CELL if piece == "\n" else piece for piece in self._content(element, style))
                yield from (PARAGRAPH_END, *cell, PARAGRAPH_END)
            else:
                yield from self._content(element, style)

    def _paragraph(self, paragraph: Element) -> Iterator[str]:
        settings = paragraph.find("pPr")
        style = _value(settings, "pStyle")
        yield from self._content(paragraph, style)
        is_deleted = _on_or_off(settings, "rPr/del") or _on_or_off(settings, "rPr/moveFrom")
        # A style separator is a hidden mark too, but it ends a heading.
        is_hidden = self._is_hidden(settings, style) and not _on_or_off(settings, "rPr/specVanish")
        if not (is_deleted or is_hidden):
            yield PARAGRAPH_END

    def _follow_field(self, mark: str | None) -> None:
        if mark == "begin":
            self._fields.append(True)
        elif self._fields:
            self._fields[-1:] = [False] if mark == "separate" else []
