"""The running text of a unit, without inline codes, placeholders and accelerators.

Formatting leaves no trace, since it may start within a word. What stands for something else becomes
`OMITTED`, so that the words around it do not become neighbours.
"""

from __future__ import annotations

import regex

from collex.documents.characters import OMITTED, clean_characters, unescaped
from collex.documents.xml import Element, name_of

# The inline elements of TMX and XLIFF. Any other holds text.
_FORMATTING_CODES = frozenset({"bpt", "ept", "it", "bx", "ex", "sc", "ec", "sm", "em"})
_PLACEHOLDERS = frozenset({"ph", "x", "ut", "cp"})

_FORMATTING_TAG = regex.compile(
    r"(?i)</?(?:a|abbr|acronym|b|big|cf|cite|em|emphasis|font|g|gui\w*|i|link|mark|s|small|span|strong|sub|sup"
    r"|tt|u|ulink)(?:\s[^<>]*+)?(?<!/)>"
)
_BREAKING_TAG = regex.compile(r"(?i)</?(?:br|p|div|li|td|th|tr|h[1-6]|img)\b")
_PLACEHOLDER = regex.compile(
    r"""<(code|command|filename|literal|kbd|var)\b[^<>]*+>[^<>]*+</\1>
    | </?\p{L}[\w:.-]*+(?:\s++[\w:-]++=[^<>]*+|\s*+/)?> | </?\d++/?>      # other tags, and <name>
    | (?<!\d)%(?:\d++\$|\(\w++\))?[-+\#0']?(?:\d++|\*)?(?:\.(?:\d++|\*))?
      (?:(?:hh?|ll?|[Lzjt])?[diouxX]|l?[a-zA-Z@])(?![\p{L}_]{2})           # %s, %1$d, %(name)s
    | %[A-Za-z_]\w*+% | %[A-Z][A-Z_]++ | %L?\d++                          # %PATH%, %PRODUCTNAME, %1
    | [$%\#]?\{\{?\s*+[\w.$-]*+(?:[:!,|][^{}]*+)?\s*+\}\}?                 # {0}, {name}, ${name}, {{ name }}
    | \$\(\w++\) | \$[A-Za-z_]\w*+\$? | &[\w.-]{2,}+;                      # $(ARG1), $NAME, &brandName;
    | (?<![\w:\\]\\\w*)\\[nt](?!\w*\\)                                    # a line break that is spelled out
    """,
    regex.VERBOSE,
)
_MAY_HAVE_CODES = regex.compile(r"[<%{$&\\]")


def inline_text(element: Element | None) -> str:
    """The text of a TMX or XLIFF segment, without its inline elements."""
    if element is None:
        return ""
    parts = [element.text or ""]
    for child in element:
        parts += _text_for(child), child.tail or ""
    return "".join(parts)


def _text_for(child: Element) -> str:
    name, code = name_of(child), child.text or ""
    if not name:  # a reference to an entity, which is never looked up in the file
        return OMITTED if unescaped(code) == code else unescaped(code)
    if name in _FORMATTING_CODES:
        return OMITTED if _BREAKING_TAG.match(code) else ""
    if name in _PLACEHOLDERS:
        return "" if _FORMATTING_TAG.fullmatch(code) else OMITTED
    return "" if child.get("mtype") == "x-sdl-deleted" else inline_text(child)


def running_text(text: str) -> str:
    """A unit's text as one clean segment, without the codes that are written in it."""
    if _MAY_HAVE_CODES.search(text):
        text = _PLACEHOLDER.sub(OMITTED, _FORMATTING_TAG.sub("", unescaped(text).replace("%%", "% ")))
    return " ".join(clean_characters(text).replace(OMITTED, f" {OMITTED} ").split())
