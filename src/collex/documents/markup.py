"""The running text of HTML and Markdown documents, as paragraphs."""

from __future__ import annotations

import html
import re
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any

from collex.core import limits
from collex.documents.characters import OMITTED, clean_characters
from collex.documents.layout import BREAK_IN_CELL, PARAGRAPH_END, is_mark, paragraphs_of
from collex.documents.unreadable import Unreadable

_NO_TEXT = (
    "head, script, style, noscript, template, svg, math, iframe, object, nav, button, select, textarea, rt, "
    "del, [hidden], [role=navigation], [role=banner], [role=contentinfo], [role=search], "
    "[style*='display:none'], [style*='display: none'], pre:has(code), "
    "sup:has(a), a[href^='#'] > sup, .headerlink, .mw-editsection, .footnote-backref"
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
_IN_PLACE_OF = {"math": OMITTED, "rt": "", "script": "", "style": "", "svg": ""}
_SOURCE_SPACE = re.compile(r"(?<![-\xad\s])\s+|\t")  # a line break after a hyphen may be within a word
_INNER_TAB = re.compile(r"\S *\t")
# XHTML may close any element in its start tag. To an HTML parser, all after <script/> would be a script.
_XML_SYNTAX = re.compile(
    r"""<(?!(?:br|img|hr|meta|link|input|col|wbr)\b)(?P<name>[a-z][\w:-]*+)
        (?P<attributes>(?:[^<>"'/]++|"[^"<]*+"|'[^'<]*+'|/(?!>))*+)/>
    | <!\[CDATA\[(?P<text>.*?)(?:\]\]>|\Z)
    | <(?P<raw>script|style)\b.*?(?:</(?P=raw)|\Z) | <!--.*?(?:-->|\Z)""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n(?=[\w-]+ ?[:=]).*?\n(\1|\.\.\.)[ \t]*\n", re.DOTALL)


def _as_html(match: re.Match[str]) -> str:
    if match["name"]:
        return f"<{match['name']}{match['attributes']}></{match['name']}>"
    return match[0] if match["text"] is None else html.escape(match["text"])


def html_paragraphs(source: str, path: Path, *, keep_tabs: bool = False) -> list[str]:
    """The visible text of HTML or XHTML. A line break in a paragraph stands for <br>.

    With `keep_tabs`, text that has tabs between its words keeps its layout, as it does within <pre>.
    """
    from selectolax.lexbor import LexborHTMLParser

    source = _XML_SYNTAX.sub(_as_html, source)
    steps = (-1 if closes else 1 for closes in _NESTING_TAG.findall(source))
    if max(accumulate(steps, lambda depth, step: max(depth + step, 0), initial=0)) > limits.MAX_HTML_DEPTH:
        reason = f"nested deeper than the limit of {limits.MAX_HTML_DEPTH:,} HTML elements"
        raise Unreadable(path, "{reason}", "Close its tags, or save it as text.", reason=reason)
    page = LexborHTMLParser(source)
    dropped = {node.mem_id for node in page.css(_NO_TEXT)}
    # A header or footer belongs to the site unless it is within an article.
    dropped |= {node.mem_id for node in page.css("header, footer")} - {
        node.mem_id for node in page.css(":is(article, main, section) :is(header, footer)")
    }
    breaks_in_cells = {node.mem_id for node in page.css(":is(td, th) br")}
    parts: list[str] = []
    stack: list[Any] = [(page.root, False)]
    while stack:
        node, preformatted = stack.pop()
        if node is None:
            parts.append(PARAGRAPH_END)
        elif node.is_text_node:
            text = node.text_content or ""
            is_laid_out = preformatted or (keep_tabs and _INNER_TAB.search(text))
            parts.append(text if is_laid_out else _SOURCE_SPACE.sub(" ", text))
        elif not node.is_element_node:
            continue
        elif node.mem_id in dropped:
            parts.append(_IN_PLACE_OF.get(node.tag, "" if _INLINE.fullmatch(node.tag) else PARAGRAPH_END))
        elif node.tag == "br":
            parts.append(BREAK_IN_CELL if node.mem_id in breaks_in_cells else "\n")
        elif node.tag in _CODE:
            parts.append(OMITTED)
        elif node.tag == "sup" and is_mark(node.text(), "".join(parts[-3:])[-4:]):
            continue
        else:
            if not _INLINE.fullmatch(node.tag):
                parts.append(PARAGRAPH_END)
                stack.append((None, False))
            inside = preformatted or node.tag == "pre"
            stack += [(child, inside) for child in reversed(list(node.iter(include_text=True)))]
    return paragraphs_of("".join(parts))


def markdown_paragraphs(text: str, path: Path) -> list[str]:
    """The text of Markdown as it is rendered, with footnotes at the end."""
    rendered = _markdown().render(_FRONT_MATTER.sub("", clean_characters(text)))
    return html_paragraphs(rendered, path, keep_tabs=True)


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin
    from mdit_py_plugins.footnote import footnote_plugin

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.use(footnote_plugin, always_match_refs=True)
    return parser.use(
        dollarmath_plugin, allow_space=False, allow_digits=False, renderer=lambda formula, options: OMITTED
    )
