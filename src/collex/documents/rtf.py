"""The text of an RTF file, as its reader sees it.

striprtf turns RTF into text. It keeps deleted and hidden text, drops footnotes and text boxes, and puts a bar
between cells, so it is given only what is seen, with those parts as paragraphs.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from pathlib import Path

from striprtf.striprtf import rtf_to_text

from collex.core.messages import Message
from collex.documents.characters import OMITTED
from collex.documents.layout import BREAK_IN_CELL, PARAGRAPH_END, RAISED_END, RAISED_START, paragraphs_of
from collex.documents.office import DAMAGE, Office

_TOKEN = re.compile(r"\\([a-zA-Z]+)(-?\d+)? ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)
_UNSEEN = re.compile(
    r"(?:header|footer)[lrf]?|annotation|fldinst|listtext|pntext|nonshppict|shprslt|nonesttables|sp"
)
_NO_WORDS = {"pict", "shppict", "object", "mmath"}
_ASIDES = {"footnote", "shptxt", "dptxbxtext"}
_HIDING = {"v", "deleted", "mvf"}
_ENDS = {"par", "sect", "page", "cell", "nestcell", "row"}
_OMITTED = "{\\uc0 " + "".join(f"\\u{ord(character)} " for character in OMITTED) + "}"
# The library decodes runs of escapes. Some programs leave bytes bare, as the second of a Japanese character.
_BARE_BYTE = re.compile(r"[\x80-\xff]|(?:(?<=\\'[89a-fA-F].)|(?<=[\x80-\xff]))(?:\\[\\{}]|[@-\[\]-z|~])")


def rtf_paragraphs(data: bytes, path: Path, left_out: list[Message]) -> list[str]:
    """The body with its tables, text boxes and notes, tracked changes accepted, without page headers."""
    try:
        seen = _View().document(data[data.index(b"{") :].decode("latin-1"))
        escaped = _BARE_BYTE.sub(lambda byte: f"\\'{ord(byte[0][-1]):02x}", seen)
        text: str = rtf_to_text(escaped, errors="replace")  # type: ignore[no-untyped-call]
    except (*DAMAGE, TypeError):  # the last is for a control word without its number
        raise Office.RTF.damaged(path) from None
    if "\ufffd" in text:
        left_out.append(Message("characters that its code page lacks"))
    return paragraphs_of(text)


@dataclass
class _Group:
    """What holds between a pair of braces. A group starts as a copy of the one around it."""

    output: list[str]
    font: str = ""  # these two control words decide how the text is decoded
    fallback: str = ""
    hiding: frozenset[str] = frozenset()
    is_unseen: bool = False
    is_raised: bool = False
    in_table: bool = False


class _View:
    """Copies the RTF that is seen, and moves notes and text boxes behind the body."""

    def __init__(self) -> None:
        self._parts: list[list[str]] = [[]]
        self._default_font = ""
        self._groups = [_Group(self._parts[0])]

    def document(self, rtf: str) -> str:
        position = 0
        while token := _TOKEN.match(rtf, position):
            position = token.end()
            if token[1] == "bin":
                position += max(int(token[2]), 0)
            elif token[1]:
                self._control_word(token[1], token[2] != "0", token[0].rstrip() + " ")
            elif token[0] == "{":
                self._write("{")
                self._groups.append(replace(self._groups[-1]))
            elif token[0] == "}":
                self._close_group()
                if len(self._groups) == 1:
                    return self._joined()
            elif not self._groups[-1].hiding:
                self._write(PARAGRAPH_END if token[0] in ("\\\n", "\\\r") else token[0])  # as macOS ends one
        raise EOFError

    def _joined(self) -> str:
        body, *asides = map("".join, self._parts)
        return body.removesuffix("}") + "".join(PARAGRAPH_END + "{" + each + "}" for each in asides) + "}"

    def _write(self, rtf: str) -> None:
        if not self._groups[-1].is_unseen:
            self._groups[-1].output.append(rtf)

    def _close_group(self) -> None:
        self._set_raised(self._groups[-2].is_raised)
        self._groups.pop()
        self._write("}")

    def _set_raised(self, is_raised: bool) -> None:
        if is_raised != self._groups[-1].is_raised:
            self._groups[-1].is_raised = is_raised
            self._write(RAISED_START if is_raised else RAISED_END)

    def _reset_characters(self) -> None:
        self._groups[-1].hiding, self._groups[-1].font = frozenset(), self._default_font
        self._write(self._default_font)
        self._set_raised(False)

    def _control_word(self, word: str, is_on: bool, rtf: str) -> None:
        group = self._groups[-1]
        if word in _HIDING:
            group.hiding = group.hiding | {word} if is_on else group.hiding - {word}
        elif word == "deff":
            self._default_font = rtf.replace("deff", "f")
            self._reset_characters()
        elif word == "plain":
            self._reset_characters()
        elif word in ("super", "sub", "nosupersub"):
            self._set_raised(word == "super" and is_on)
        elif word in ("pard", "intbl"):
            group.in_table = word == "intbl"
        elif word in ("f", "uc"):
            group.font, group.fallback = (rtf, group.fallback) if word == "f" else (group.font, rtf)
            self._write(rtf)
        elif _UNSEEN.fullmatch(word) or (group.hiding and word in _ASIDES | _NO_WORDS):
            group.is_unseen = True
        elif not group.hiding or word == "cell":
            self._content(word, rtf)

    def _content(self, word: str, rtf: str) -> None:
        group = self._groups[-1]
        if word in _ASIDES:
            group.output, group.is_raised = [group.font, group.fallback], False
            self._parts.append(group.output)
        elif word in _NO_WORDS:
            if group.output[-1] == "\\*":  # which would have the library skip the group
                group.output.pop()
            self._write(_OMITTED)
            group.is_unseen = True
        elif word in _ENDS:
            self._write(PARAGRAPH_END)
        else:
            self._write(BREAK_IN_CELL if word == "line" and group.in_table else rtf)
