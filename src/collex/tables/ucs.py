"""The data sets of Evert's UCS toolkit (.ds)."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import IO

import polars as pl

from collex.core.columns import word_columns
from collex.files.outputs.seals import BLANK_SEAL
from collex.files.sheets.delimited import read_delimited
from collex.tables.delimited import write_delimited
from collex.tables.records import Record, as_json, from_json, readable_record
from collex.tables.rows import Rows, grid_of_text, under_header

_COMMENTS = re.compile(r"(?:#.*\n+)*+")


def read_ucs(text: str, source: str) -> tuple[Rows, Record]:
    """The rows and recorded settings of a UCS data set. Messages call it `source`."""
    comments = match[0] if (match := _COMMENTS.match(text)) else ""
    recorded = re.search(r"(?m)^##:: collex = (\{.*\})", comments)
    record = readable_record(from_json(recorded[1], source), source) if recorded else {}
    body = "\n" * comments.count("\n") + text[len(comments) :]
    # UCS never quotes. A quoted header or another separator shows that a spreadsheet saved the file.
    header = re.match(r"\s*(.*)", body)
    if header and "\t" in header[1] and '"' not in header[1]:
        rows = under_header(read_delimited(body, source, "\t", is_csv=False, quotes=False))
    else:
        rows = under_header(grid_of_text(body, source, is_csv=False))
    added = record.get("added_columns", [])
    kept = [column for column in rows.frame if column.name not in added]
    return replace(rows, frame=pl.DataFrame(kept)), record


def write_ucs(frame: pl.DataFrame, record: Record, stream: IO[bytes]) -> None:
    """Write a table with the columns that UCS needs: id, l2 for the last word, and l1 for all before it."""
    added = {"id": pl.int_range(1, pl.len() + 1)}
    words = word_columns(frame.columns)
    if words == ["w1", "w2"] and not {"l1", "l2"} & set(frame.columns):
        frame = frame.rename({"w1": "l1", "w2": "l2"})
    elif words:
        listed = pl.concat_list(words).list.drop_nulls()
        added["l1"] = listed.list.head(listed.list.len().cast(pl.Int64) - 1).list.join(" ")
        added["l2"] = listed.list.last()
    added = {name: column for name, column in added.items() if name not in frame.columns}
    frame = frame.select(*(column.alias(name) for name, column in added.items()), pl.all())
    recorded = as_json({**record, "added_columns": list(added), "checksum": BLANK_SEAL})
    stream.write(f"##:: size = {len(frame)}\n##:: collex = {recorded}\n".encode())
    write_delimited(frame, stream, csv=False)
