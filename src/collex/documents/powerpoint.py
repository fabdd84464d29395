"""The text of a PowerPoint presentation: its slides in order, each with its speaker notes."""

from __future__ import annotations

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree
from pptx import Presentation
from pptx.exc import PythonPptxError

from collex.core.messages import Message
from collex.documents.characters import OMITTED
from collex.documents.layout import BREAK_IN_CELL, PARAGRAPH_END, mark_raised_text, paragraphs_of
from collex.documents.notes import hidden_slides
from collex.documents.office import Office
from collex.documents.xml import Element, attribute, name_of
from collex.files.access import DAMAGE

_ON_EVERY_SLIDE = ("hdr", "ftr", "dt", "sldNum")  # kinds of placeholder
_SHAPES = ("sp", "grpSp", "graphicFrame")
_TRUE, _FALSE = ("1", "true"), ("0", "false")


def pptx_paragraphs(data: bytes, path: Path, left_out: list[Message]) -> list[str]:
    """The shapes, tables, SmartArt and notes, without footers. Hidden slides are named in `left_out`."""
    pieces: list[str] = []
    hidden = []
    try:
        for number, slide in enumerate(Presentation(io.BytesIO(data)).slides, 1):
            if slide.element.get("show") in _FALSE:
                hidden.append(number)
                continue
            for page in [slide, slide.notes_slide] if slide.has_notes_slide else [slide]:
                pieces += _visible_text(page.element, page)
    except (*DAMAGE, PythonPptxError, AttributeError):  # the last is for a part of the wrong kind
        raise Office.POWERPOINT.damaged(path) from None
    left_out += hidden_slides(hidden)
    return paragraphs_of("".join(pieces))


def _visible_text(parent: Element, page: Any) -> Iterator[str]:
    """The text below an element. The library's own list of shapes lacks SmartArt and formulas."""
    for element in parent:
        name = name_of(element)
        # A fallback repeats a shape for older programs.
        if name == "Fallback" or (name in _SHAPES and not _is_content(element)):
            continue
        if name == "tc" and {element.get("hMerge"), element.get("vMerge")} & set(_TRUE):
            continue
        if name == "p":
            yield from map(_text_of_run, element)
            yield PARAGRAPH_END
        elif name == "relIds":  # SmartArt keeps its text in a part of its own
            diagram = page.part.related_part(attribute(element, "dm")).blob
            yield from _visible_text(etree.fromstring(diagram, etree.XMLParser(resolve_entities=False)), page)
        else:
            yield from _visible_text(element, page)


def _is_content(shape: Element) -> bool:
    is_hidden = any(each.get("hidden") in _TRUE for each in shape.iterfind("*/{*}cNvPr"))
    is_footer = any(each.get("type") in _ON_EVERY_SLIDE for each in shape.iterfind("*/{*}nvPr/{*}ph"))
    return not (is_hidden or is_footer)


def _text_of_run(element: Element) -> str:
    name = name_of(element)
    if name == "br":
        return BREAK_IN_CELL  # a slide lists things as a cell does
    if name == "m":
        return OMITTED
    if name == "fld" and element.get("type", "").startswith(("slidenum", "datetime")):
        return " "
    text: str = element.findtext("{*}t", "")
    heights = (each.get("baseline", "0") for each in element.iterfind("{*}rPr"))
    return mark_raised_text(text) if any(float(height.rstrip("%")) > 0 for height in heights) else text
