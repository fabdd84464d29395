"""The characters of text as people save it, made ordinary."""

from __future__ import annotations

import html
import re
import unicodedata
from html.entities import html5

import regex

# Stands for code or a formula within a sentence, so that the words around it do not become neighbours.
OMITTED = "⟨⟩"

# What ftfy leaves alone: the characters of page layout, and those that would split a word.
_LAYOUT = (
    (regex.compile(r"\n?\f|\v"), "\n"),
    (regex.compile(r"[‐‑]"), "-"),
    (regex.compile(r"ſ"), "s"),
    (regex.compile(r"(?<=\p{L})´(?=(?:s|t|re|ve|ll|d|m)\b)"), "'"),
    (regex.compile(r"[\p{Cc}\p{Co}\p{Zs}](?<![ \n\t])"), " "),
    (
        regex.compile(
            r"\xad(?:[ \t]*+\n[ \t]*+(?=\p{Ll}))?"  # a soft hyphen, and the line break that it caused
            r"|[\u200b\u200e\u200f\u2060\ufeff\u202a-\u202e\u2066-\u2069]"
            r"|(?<=\p{Latin})[\u200c\u200d]"  # other scripts spell with the joiners
        ),
        "",
    ),
)

_MAY_BE_GARBLED = re.compile(r"^(?=.*?[^\0-\x7f]{2}).*", re.MULTILINE)  # ftfy is too slow for every line
_REFERENCE = regex.compile(r"&(?:#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,8}|(\w{1,32}));")


def unescaped(text: str) -> str:
    """With references such as &amp;, &#38; and &auml; decoded once. Each needs its semicolon."""
    return str(_REFERENCE.sub(_character, text)) if "&" in text else text


def _character(reference: regex.Match[str]) -> str:
    is_known = not reference[1] or f"{reference[1]};" in html5  # else &notes; would pass for &not
    return str(html.unescape(reference[0]) if is_known else reference[0])


def _undo_mojibake(line: re.Match[str]) -> str:
    """Undoes the damage of a program that took UTF-8 for a legacy encoding, as in "WÃ¤rme"."""
    import ftfy

    # These two repairs take right text for garbled: IRMÃ E, “AMANHÃ”.
    config = ftfy.TextFixerConfig(restore_byte_a0=False, decode_inconsistent_utf8=False)
    return ftfy.fix_encoding_and_explain(line[0], config).text


def clean_characters(text: str) -> str:
    """Text in NFC with plain quotes, spaces and line ends, no ligatures, and earlier garbling undone."""
    if text.isascii() and text.replace("\n", "").isprintable():
        return text
    from ftfy import fixes

    text = _MAY_BE_GARBLED.sub(_undo_mojibake, text).replace("\u2029", "\n\n")
    for fix in (
        fixes.fix_c1_controls,
        fixes.fix_line_breaks,
        fixes.fix_surrogates,
        fixes.fix_latin_ligatures,
        fixes.uncurl_quotes,
        fixes.remove_terminal_escapes,
    ):
        text = fix(text)
    for pattern, replacement in _LAYOUT:
        text = pattern.sub(replacement, text)
    return unicodedata.normalize("NFC", text)
