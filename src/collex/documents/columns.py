"""The text column of a CSV, TSV, JSON Lines or Parquet file."""

from __future__ import annotations

import csv
import io
import json
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from collex import limits
from collex.documents.unreadable import Unreadable
from collex.errors import CollexError
from collex.messages import some
from collex.parquet import unpacked_parquet
from collex.tables.names import folded, known_names

Columns = dict[str, dict[int, Any]]  # each column's cells by row number

_SAMPLE = 200
_PROSE_WORDS = 4  # on average, in the cells of a column of running text


def parquet_texts(data: bytes, path: Path, wanted: str | None) -> dict[int, str]:
    unpacked = unpacked_parquet(data, path)
    if unpacked is None:
        raise Unreadable(path, "a damaged Parquet file", "Write it again.")
    frame = unpacked[0].cast({pl.selectors.by_dtype(pl.Categorical, pl.Enum): pl.String})
    # One cell stands for a column that is not text.
    columns: Columns = {
        column.name: dict(enumerate(column, 1)) if column.dtype == pl.String else {1: 0} for column in frame
    }
    return _texts(columns, path, wanted)


def json_texts(text: str, path: Path, wanted: str | None) -> dict[int, str]:
    columns: Columns = {}
    for number, record in _records(text, path):
        if not isinstance(record, dict | str):
            raise CollexError(f"{path}, line {number}: this is no JSON object. Put one object on each line.")
        for name, value in _fields(record if isinstance(record, dict) else {"text": record}).items():
            columns.setdefault(name, {})[number] = value
    return _texts(columns, path, wanted)


def _records(text: str, path: Path) -> Iterator[tuple[int, Any]]:
    """The items of one array, or else the value on each line."""
    if not text.lstrip().startswith("["):
        lines = enumerate(io.StringIO(text, newline=None), 1)
        return ((number, _parsed(line)) for number, line in lines if line.strip())
    try:
        return enumerate(json.loads(text), 1)
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        raise CollexError(f"{path}, line {line}: this is no valid JSON. Write the file again.") from None


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _fields(record: dict[str, Any]) -> dict[str, Any]:
    """A record's fields, and those of the objects in it as "outer.inner"."""
    inner = ((name, value) for name, value in record.items() if isinstance(value, dict))
    return {f"{name}.{key}": cell for name, value in inner for key, cell in value.items()} | record


def delimited_texts(text: str, path: Path, wanted: str | None, *, tabs: bool) -> dict[int, str]:
    separator = max("\t;,|" if tabs else ",;\t|", key=lambda separator: _fit(text, separator, wanted))
    rows = _rows(text, separator, path)
    head = list(islice(rows.items(), _SAMPLE))
    if not head:
        return {}
    named = (number for number, row in head[:10] if names_text(row, wanted) or known_names(row) > 1)
    several = (number for number, row in head[:10] if sum(map(bool, row)) > 1)
    at = next(named, None) or next(several, head[0][0])
    header, body = rows[at], {number: row for number, row in rows.items() if number > at and row != rows[at]}
    if max(len(cell.split()) for cell in header) > _PROSE_WORDS and not names_text(header, wanted):
        header, body = [str(place + 1) for place in range(len(header))], rows  # there is no header
    if len(header) == 1:
        body = {number: [separator.join(row)] for number, row in body.items()}
    header = [name.strip() for name in header]
    columns: Columns = {name: {} for name in header}
    if len(columns) - ("" in columns) < sum(map(bool, header)) and not known_names(header):
        raise CollexError(f"{path}, line {at}: two columns have the same name. Rename one of them.")
    for number, row in body.items():
        if any(map(str.strip, row[len(header) :])) and not known_names(header):
            raise CollexError(
                f"{path}, line {number}: this row has more cells than the header's {len(header)}. "
                f"Put quotes around a text that holds {separator!r}."
            )
        for name, cell in zip(header, row, strict=False):
            columns[name][number] = cell
    return _texts(columns, path, wanted)


def names_text(row: list[str], wanted: str | None) -> bool:
    return folded(wanted or "text") in map(folded, row)


def _reader(text: str, separator: str, **options: Any) -> Any:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE_BYTES))
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, **options)


def _fit(text: str, separator: str, wanted: str | None) -> tuple[bool, int]:
    """Whether the separator reveals a header, and how many of the first rows it gives the same width."""
    rows = list(islice(_reader(text[: 2**20], separator, skipinitialspace=True), _SAMPLE))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    headers = [row for row in rows[:10] if names_text(row, wanted)]
    if headers and len(headers[0]) == 1:
        return True, 0
    return bool(headers), max(widths.values(), default=0)


def _rows(text: str, separator: str, path: Path) -> dict[int, list[str]]:
    """The rows that hold anything, by the line they start on. TSV may have quotes that mean nothing."""
    spaced = f'{separator} "' in text and f'{separator}"' not in text  # as in: 1, "a text"
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONE)[: 1 + (separator == "\t")]:
        reader = _reader(text, separator, quoting=quoting, strict=True, skipinitialspace=spaced)
        rows, line = {}, 1
        try:
            for row in reader:
                if any(map(str.strip, row)):
                    rows[line] = row
                line = reader.line_num + 1
        except csv.Error as error:
            cause = error
        else:
            return rows
    raise CollexError(f"{path}, line {line}: this is no valid CSV ({cause}). Check the quotes in this row.")


def _texts(columns: Columns, path: Path, wanted: str | None) -> dict[int, str]:
    if not columns:
        return {}
    name = _named_column(columns, path, wanted) if wanted else _only_text_column(columns, path)
    texts = {number: cell for number, cell in columns[name].items() if isinstance(cell, str)}
    if not texts and any(cell is not None for cell in columns[name].values()):
        raise CollexError(f"{path}: the column {name!r} holds no text. Name another with --text-column.")
    return texts


def _named_column(columns: Columns, path: Path, wanted: str) -> str:
    alike = [name for name in columns if folded(name) == folded(wanted)]
    if not alike and known_names(list(columns)):
        raise Unreadable(path, "a table of candidates or labels", f"It has no column {wanted!r}.")
    if wanted not in columns and len(alike) != 1:
        raise CollexError(
            f"{path} has no column {wanted!r}. Give --text-column one of: {some(list(columns), 20)}."
        )
    return wanted if wanted in columns else alike[0]


def _only_text_column(columns: Columns, path: Path) -> str:
    advice = "If it has a column of running text, name that with --text-column."
    found = [name for name in columns if folded(name) == "text"]
    if not found and known_names(list(columns)):
        raise Unreadable(path, "a table of candidates or labels", advice)
    found = found or [name for name, cells in columns.items() if _is_prose(cells)]
    if not found:
        raise Unreadable(path, "a table without running text", advice)
    if len(found) > 1:
        raise CollexError(f"{path} has several columns of text: {some(found)}. Name one with --text-column.")
    return found[0]


def _is_prose(cells: dict[int, Any]) -> bool:
    texts = list(islice((cell for cell in cells.values() if isinstance(cell, str) and cell), _SAMPLE))
    words = sum(word[0].isalpha() for text in texts for word in text[:2000].split())
    return bool(texts) and words >= _PROSE_WORDS * len(texts)
