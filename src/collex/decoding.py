"""Bytes to text."""

from __future__ import annotations

import codecs

from collex.errors import CollexError
from collex.files import PathLike

_CODE_PAGES = {
    "cp1250": "bs cs hr hu pl ro sk sl sq",
    "cp1251": "be bg mk ru sr uk",
    "cp1253": "el",
    "cp1254": "tr",
    "cp1255": "he",
    "cp1256": "ar fa ur",
    "cp1257": "et lt lv",
}
_CODE_PAGE_OF = {lang: page for page, langs in _CODE_PAGES.items() for lang in langs.split()}


def encoding_of(data: bytes, path: PathLike, encoding: str | None = None, lang: str | None = None) -> str:
    """Python's name for the encoding that the user named, or else the one that chardet finds."""
    if encoding is None:
        import chardet

        allowed = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
        allowed.append(_CODE_PAGE_OF.get(lang or "", "cp1252"))
        encoding = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=allowed)["encoding"]
        if encoding is None:
            raise CollexError(f"{path} is not a text file. If it is, name its encoding with --encoding.")
    try:
        "".encode(encoding)
    except (LookupError, UnicodeError):
        raise CollexError(f"There is no encoding {encoding!r}. Try utf-8, utf-16 or cp1252.") from None
    return codecs.lookup(encoding).name


def decode(data: bytes, path: PathLike, encoding: str | None = None, lang: str | None = None) -> str:
    """The text of a file that someone saved, without a byte order mark."""
    encoding = encoding_of(data, path, encoding, lang)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise wrong_encoding(path, data.count(b"\n", 0, error.start) + 1, encoding) from None


def wrong_encoding(path: PathLike, line: int, encoding: str) -> CollexError:
    return CollexError(
        f"{path}, line {line}: this is not valid {encoding}. "
        "Name the file's encoding with --encoding, or save it as UTF-8."
    )
