"""Bytes to text. chardet names the encoding, and a result that looks garbled is an error."""

from __future__ import annotations

import codecs
import re
from dataclasses import dataclass

from collex.core.errors import CollexError
from collex.core.messages import Message, note
from collex.core.paths import PathLike
from collex.files.garbling import better_reading, code_page, pasted_utf8
from collex.languages import UNKNOWN, Language

_DECLARING = ("text/html", "text/xml")  # what chardet calls a file whose declaration it has read
# Plain ASCII can look like the first two, and nobody saves text in EBCDIC.
_NEVER = ("utf-7", "hz", "cp1140", "cp273", "cp424", "cp500", "cp875", "cp1026")
_CONTROL_BYTE = re.compile(rb"[\0-\x08\x0e-\x1f]")
_MAY_DECLARE, _BYTES_WITH_DECLARATION = re.compile(rb"(?i)charset|coding"), 4096


class NotText(CollexError):
    """The bytes are those of an image, an archive or the like."""


@dataclass(frozen=True)
class Encoding:
    """Python's name for an encoding, and whether it is a guess, which the user should be told of."""

    name: str
    guessed: bool = False

    @property
    def is_unicode(self) -> bool:
        """Whether it is UTF-8, UTF-16 or UTF-32."""
        return self.name.startswith("utf")

    @property
    def note(self) -> Message:
        """The guess, in words for the user."""
        return Message("the encoding is taken to be {name} ({--encoding} names another)", name=self.name)


def encoding_of(
    data: bytes, path: PathLike, named: str | None = None, language: Language = UNKNOWN
) -> Encoding:
    """The encoding of a file, or of its first lines.

    Unicode is known by its bytes. Other files are in the encoding that the user `named`, else in the one that
    they declare as HTML or XML, else in the Windows code page of `language`. That last is a guess. If
    another encoding gives more real words, it is taken where chardet agrees, and else `CollexError` asks.
    """
    if not named and _is_plain_utf8(data):
        return Encoding("utf-8")
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data) or 1, exclude_encodings=_NEVER, prefer_superset=True, compat_names=False
    )
    name = found["encoding"]
    is_unicode = bool(name and name.startswith("utf"))
    if named:
        # One option serves all files of a command, and must not garble those in Unicode or ASCII.
        named, is_ascii = _codec(named), data.isascii() and b"\0" not in data
        if is_ascii:
            return Encoding("utf-8" if named.startswith(("utf-16", "utf-32")) else named)
        return Encoding(_codec(name) if name and is_unicode else named)
    if name is None:
        raise NotText(
            "{path} is not a text file.", "If it is, name its encoding with {--encoding}.", path=path
        )
    if is_unicode or name.startswith("iso2022") or found["mime_type"] in _DECLARING:
        return Encoding(_codec(name))
    if data.isascii():
        return Encoding("utf-8")  # which the rest of a longer file most likely is in
    guess = code_page(language)
    _refuse_mixture(data, path, guess)
    if rival := better_reading(data, guess, language):
        if data.decode(rival.encoding, "replace") == data.decode(name, "replace"):
            return Encoding(rival.encoding, guessed=True)
        raise CollexError(
            "{path}, line {line}: the encoding is in doubt. A word there is {guessed!r} in {guess}, and "
            "{word!r} in {encoding}.",
            "Name the right one, as in {--encoding:{encoding}}, or save the file as UTF-8.",
            path=path,
            line=_line_at(data, rival.offset),
            guessed=rival.guessed,
            guess=guess,
            word=rival.word,
            encoding=rival.encoding,
        )
    return Encoding(guess, guessed=True)


def _is_plain_utf8(data: bytes) -> bool:
    """Whether there is nothing to ask chardet, which takes a while to load and to name a text's language."""
    if data.startswith((codecs.BOM_UTF8, b"%PDF-")) or _CONTROL_BYTE.search(data):
        return False
    if _MAY_DECLARE.search(data, endpos=_BYTES_WITH_DECLARATION):
        return False
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def text_of(data: bytes, path: PathLike, encoding: Encoding) -> str:
    """The text without a byte order mark. Bytes that are not in `encoding` are an error with their line."""
    if not (encoding.is_unicode or encoding.guessed):  # a guess has been checked
        _refuse_mixture(data, path, encoding.name)
    try:
        return data.decode(encoding.name).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(encoding.name, "replace")
        raise CollexError(
            "{path}, line {line}: this is not valid {encoding}.",
            "Name the file's encoding with {--encoding}, or save it as UTF-8.",
            path=path,
            line=_line_at(before.encode(), None),
            encoding=encoding.name,
        ) from None


def decode(data: bytes, path: PathLike, encoding: str | None = None, language: Language = UNKNOWN) -> str:
    """The text of a single file, such as a list or a table. A guessed encoding is logged."""
    found = encoding_of(data, path, encoding, language)
    text = text_of(data, path, found)
    if found.guessed:
        note("{path}: {note}.", path=path, note=found.note)
    return text


def _codec(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, UnicodeError):
        raise CollexError("There is no encoding {name!r}. Try utf-8, utf-16 or cp1252.", name=name) from None
    return codecs.lookup(name).name


def _line_at(data: bytes, offset: int | None) -> int:
    return len((data[:offset] + b".").splitlines())


def _refuse_mixture(data: bytes, path: PathLike, encoding: str) -> None:
    if (pasted := next(pasted_utf8(data, encoding), None)) is None:
        return
    try:
        data.decode()
    except UnicodeDecodeError as error:
        raise CollexError(
            "{path} mixes encodings: line {line} has UTF-8, and line {other_line} has something else. "
            "Retype the odd one, and save the file as UTF-8.",
            path=path,
            line=_line_at(data, pasted),
            other_line=_line_at(data, error.start),
        ) from None
