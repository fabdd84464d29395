"""Any file or frame to rows. The content, not the name, says what format a file has."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from collex.core.columns import word_columns
from collex.core.errors import CollexError
from collex.core.messages import FileName, Message
from collex.core.paths import is_path
from collex.core.table import settings_of
from collex.files.access import content_suffix, read_bytes
from collex.files.decoding import decode
from collex.files.parquet import unpacked_parquet
from collex.languages import UNKNOWN, Language
from collex.tables import records
from collex.tables.delimited import read_delimited, read_own, unescaped_if_ours
from collex.tables.names import usual_names
from collex.tables.nsp import is_nsp, read_nsp
from collex.tables.rows import Rows, numbered
from collex.tables.ucs import read_ucs
from collex.tables.workbook import read_workbook

PARQUET_KEY = "collex"

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": Message(
        "an old or password-protected Office file. Save it as .xlsx without a password."
    ),
    b"SQLite format 3\x00": Message(
        "a label store, not a table or list.", "{collex export} writes its terms."
    ),
    b"%PDF-": Message("a PDF file. Give a table or list as text, .csv or .xlsx."),
    b"{\\rtf": Message("an RTF file. Save it as plain text."),
}
_MARKUP = re.compile(
    r"""(?i)\s*(?:<(?:\?xml|!doctype|html|tbx|martif|tmx|mtf)\b|[\[{]\s*[{"].*["}]\s*[,:\]])"""
)


@dataclass(frozen=True)
class Source:
    """The rows of a file or frame, with the settings that were recorded with it."""

    rows: Rows
    record: records.Record = field(default_factory=dict)
    typed: bool = False  # its columns have types of their own, and are not all text
    untouched: bool = False  # it is just as collex made it
    sidecar_for: Path | None = None  # the record comes from beside this file, and may be another table's


def is_frame(source: object) -> bool:
    """Whether this is a frame of Polars or pandas."""
    return isinstance(source, pl.DataFrame | pl.LazyFrame) or (
        hasattr(source, "reset_index") and hasattr(source, "columns")
    )


def _from_pandas(frame: Any) -> pl.DataFrame:
    """Column by column, since Polars' own conversion needs pyarrow."""
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    if not frame.columns.is_unique:
        raise CollexError("Two columns of the frame have the same name. Rename one of them.")
    columns = []
    for name, column in frame.items():
        values = column.to_numpy()
        if values.dtype.kind in "biuf":
            columns.append(pl.Series(str(name), values, nan_to_null=True))
        else:
            values = column.astype(object).where(column.notna(), None).tolist()
            columns.append(pl.Series(str(name), values, strict=False))
    return pl.DataFrame(columns)


def _typed(name: str, frame: pl.DataFrame, record: records.Record, untouched: bool) -> Source:
    columns = zip(frame, usual_names(frame.columns), strict=True)
    frame = pl.DataFrame([column.alias(usual) for column, usual in columns])
    return Source(numbered(name, frame, headed=True), record, typed=True, untouched=untouched)


def _read_parquet(data: bytes, path: Path) -> Source:
    unpacked = unpacked_parquet(data, path)
    if unpacked is None:
        raise CollexError("{path} is a damaged Parquet file. Write it again.", path=path)
    frame, recorded = unpacked[0], unpacked[1].get(PARQUET_KEY)
    record = records.checked(records.from_json(recorded, path), path) if recorded else {}
    return _typed(FileName(path), frame, record, untouched=bool(record))


def plain_lines(text: str) -> str:
    """With Unix line ends, and without DOS's end mark or a Markdown fence around it all."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if text.startswith("```") and text.rstrip().endswith("\n```"):
        text = text[text.index("\n") : text.rindex("```")]
    return text.removesuffix("\x1a")


def _read_text(data: bytes, path: Path, encoding: str | None, language: Language) -> Source:
    suffix, record = content_suffix(path), records.read_sidecar(path)
    csv = suffix == ".csv"
    if record and record.get("crc32") == records.checksum(data):
        return Source(read_own(data, FileName(path), csv=csv), record, untouched=True)
    text = plain_lines(decode(data, path, encoding if data else "utf-8", language))
    if _MARKUP.match(text):
        raise CollexError(
            "{path} is XML, HTML or JSON. Save its rows as .xlsx, .csv or plain text.", path=path
        )
    if is_nsp(text):
        return Source(read_nsp(text, FileName(path)))
    if suffix == ".ds" or text.startswith("##::"):
        return Source(*read_ucs(text, FileName(path)))
    rows = read_delimited(text, FileName(path), csv=csv)
    return Source(unescaped_if_ours(rows) if csv else rows, record, sidecar_for=path if record else None)


def is_workbook(data: bytes) -> bool:
    """Whether these bytes are a zip container, as a workbook is."""
    return data.startswith(b"PK\x03\x04")


def is_parquet(data: bytes) -> bool:
    """Whether these bytes are a Parquet file, and not a list that starts with the gene PAR1."""
    return data.startswith(b"PAR1") and (data.endswith(b"PAR1") or b"\x00" in data)


def table_bytes(path: Path) -> bytes:
    """A file's bytes. A format that holds no table or list is an error that says what to do."""
    data = read_bytes(path)
    for start, kind in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise CollexError("{path} is {kind}", path=path, kind=kind)
    if is_workbook(data) and b"word/document.xml" in data:
        raise CollexError(
            "{path} is a Word document. Save its list or table as text, .csv or .xlsx.", path=path
        )
    return data


def read_source(source: Any, encoding: str | None = None, language: Language = UNKNOWN) -> Source:
    """Read a file or frame of any format. `encoding`, or else `language`, helps to decode a text file."""
    if is_frame(source):
        if isinstance(source, pl.LazyFrame):
            source = source.collect()
        frame = source if isinstance(source, pl.DataFrame) else _from_pandas(source)
        settings = settings_of(frame)
        return _typed("the frame", frame, {"settings": settings}, untouched=bool(settings))
    if not is_path(source):
        raise CollexError(
            "Expected a path or a Polars or pandas frame, not {kind}.", kind=type(source).__name__
        )
    path = Path(source)
    data = table_bytes(path)
    if is_workbook(data):
        rows, record = read_workbook(data, path)
        # Without a record, it may be our CSV file that was opened and saved as a workbook.
        return Source(rows if record else unescaped_if_ours(rows), record)
    if is_parquet(data):
        return _read_parquet(data, path)
    return _read_text(data, path, encoding, language)


def as_text(rows: Rows, name: str) -> pl.Series:
    """The column of this name as text."""
    try:
        return rows.frame[name].cast(pl.String)
    except pl.exceptions.PolarsError:
        raise CollexError(
            "{source}: the column {name} does not hold text. Rename it.", source=rows.source, name=name
        ) from None


def tidy(words: pl.Series) -> pl.Series:
    """Words as written, but in NFC and without stray spaces. An empty cell is null."""
    if not words.str.contains(r"[^ -~\u00a1-\u02ff]|^ | $|  |^$").any():
        return words
    words = words.str.normalize("NFC").str.replace_all(r"\s+", " ").str.strip_chars(" \u200b\ufeff")
    return words.replace("", None)


def candidates_of(rows: Rows) -> pl.Series | None:
    """The column `candidate`, else the words joined by spaces, else `form`."""
    names = rows.frame.columns
    parts = ["candidate"] if "candidate" in names else word_columns(names) or {"form"} & set(names)
    if not parts:
        return None
    words = pl.DataFrame([tidy(as_text(rows, name)) for name in parts])
    joined = words.select(candidate=pl.concat_str(pl.all(), separator=" ", ignore_nulls=True))
    return joined.to_series().replace("", None)
