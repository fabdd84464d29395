"""The running text of HTML, Markdown and Word documents, as paragraphs."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

from collex import limits
from collex.documents.plain import clean_characters
from collex.documents.unreadable import Unreadable
from collex.errors import missing_extra

_NO_TEXT = (
    "head, script, style, noscript, template, svg, math, iframe, object, nav, button, select, textarea, rt, "
    "del, [hidden], [role=navigation], [role=banner], [role=contentinfo], [role=search], "
    "[style*='display:none'], [style*='display: none'], pre:has(code), "
    "sup:has(a), .headerlink, .mw-editsection"
)
_INLINE = re.compile(
    "a|abbr|b|bdi|bdo|big|cite|data|del|dfn|em|font|i|img|ins|label|mark|nobr|q|ruby|s|small|span|strike"
    "|strong|sub|sup|time|u|wbr"
)
# Elements that stay open until they are closed, unlike <p> or <li>.
_NESTING_TAG = re.compile(
    r"(?i)<(/?)(?:div|section|article|main|aside|nav|header|footer|pre|blockquote|center|figure|details"
    r"|fieldset|address|[uod]l|sup)(?=[\s>])"
)
_CODE = frozenset({"code", "kbd", "samp", "tt", "var"})
# Stands for code within a sentence, so that the words around it do not become neighbours.
_OMITTED = "⟨⟩"
_IN_PLACE_OF = {"math": _OMITTED, "rt": "", "script": "", "style": "", "svg": ""}
_SOURCE_SPACE = re.compile(r"(?<![-\xad\s])\s+")  # a line break after a hyphen may be within a word
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n(?=[\w-]+ ?[:=]).*?\n(\1|\.\.\.)[ \t]*\n", re.DOTALL)
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def html_paragraphs(html: str, path: Path) -> list[str]:
    """A line break in a paragraph stands for <br>."""
    from selectolax.lexbor import LexborHTMLParser

    steps = (-1 if closes else 1 for closes in _NESTING_TAG.findall(html))
    if max(accumulate(steps, lambda depth, step: max(depth + step, 0), initial=0)) > limits.MAX_HTML_DEPTH:
        reason = f"nested deeper than the limit of {limits.MAX_HTML_DEPTH:,} HTML elements"
        raise Unreadable(path, reason, "Close its tags, or save it as text.")
    page = LexborHTMLParser(html)
    dropped = {node.mem_id for node in page.css(_NO_TEXT)}
    # A header or footer belongs to the site unless it is within an article.
    dropped |= {node.mem_id for node in page.css("header, footer")} - {
        node.mem_id for node in page.css(":is(article, main, section) :is(header, footer)")
    }
    parts: list[str] = []
    stack: list[Any] = [(page.root, False)]
    while stack:
        node, preformatted = stack.pop()
        if node is None:
            parts.append("\0")
        elif node.is_text_node:
            text = node.text_content or ""
            parts.append(text if preformatted else _SOURCE_SPACE.sub(" ", text))
        elif not node.is_element_node:
            continue
        elif node.mem_id in dropped:
            parts.append(_IN_PLACE_OF.get(node.tag, "" if _INLINE.fullmatch(node.tag) else "\0"))
        elif node.tag in _CODE or node.tag == "br":
            parts.append("\n" if node.tag == "br" else _OMITTED)
        else:
            if not _INLINE.fullmatch(node.tag):
                parts.append("\0")
                stack.append((None, False))
            inside = preformatted or node.tag == "pre"
            stack += [(child, inside) for child in reversed(list(node.iter(include_text=True)))]
    return "".join(parts).split("\0")


def markdown_paragraphs(text: str, path: Path) -> list[str]:
    from markdown_it import MarkdownIt

    text = _FRONT_MATTER.sub("", clean_characters(text))
    return html_paragraphs(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text), path)


def docx_paragraphs(data: bytes, path: Path) -> list[str]:
    """The body with its tables, text boxes and notes, tracked changes accepted, without page headers."""
    try:
        import docx
        from docx.oxml import parse_xml
    except ImportError:
        raise missing_extra(f"Reading {path}", "documents") from None
    try:
        document = docx.Document(io.BytesIO(data))
        notes = (link.target_part for link in document.part.rels.values() if link.reltype.endswith("notes"))
        parts = [document.element, *(parse_xml(part.blob) for part in notes)]
        return ["".join(_docx_text(paragraph)) for part in parts for paragraph in _docx_blocks(part)]
    except Exception:  # zipfile, zlib, lxml and python-docx each have their own errors
        raise damaged_docx(path) from None


def damaged_docx(path: Path) -> Unreadable:
    return Unreadable(path, "a damaged or encrypted Word file", "Save it again as .docx.")


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _docx_blocks(element: Any) -> Iterator[Any]:
    for child in element:
        if _name(child) not in ("Fallback", "del", "moveFrom"):  # a fallback repeats a text box
            if child.tag == _WORD + "p":
                yield child
            yield from _docx_blocks(child)


def _docx_text(element: Any) -> Iterator[str]:
    for child in element:
        name = _name(child)
        if child.tag == _WORD + "t":
            yield child.text or ""
        elif name in _WORD_CHARACTERS:
            yield _WORD_CHARACTERS[name]
        elif name not in ("p", "pPr", "del", "moveFrom"):
            yield from _docx_text(child)
