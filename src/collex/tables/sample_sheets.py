"""Samples to label in a spreadsheet.

A spreadsheet program keeps nothing but cells, and rewrites some: 007 becomes 7. So each row has a
stamp of letters and digits, "collex1.DESIGN.KEY", which says how the sample was drawn and which
candidate the row is.
"""

from __future__ import annotations

import base64
import re
import zlib
from typing import Any

import polars as pl

from collex.core.columns import DESIGN
from collex.core.errors import CollexError
from collex.core.messages import Message
from collex.core.paths import PathLike
from collex.core.table import with_settings
from collex.core.version import __version__
from collex.files.outputs import Destination
from collex.files.sheets.grid import first_true
from collex.tables import records
from collex.tables.matching import as_keys
from collex.tables.rows import Rows
from collex.tables.sources import as_text
from collex.tables.writing import write_table

_STAMP_VERSION = 1
_STAMP = re.compile(r"collex(\d{1,6})\.([a-z2-7]*)\.([a-z2-7]*)")
_LONGEST_REPEATED = 2_000  # a longer design stands in the first row only
_LONGEST_DESIGN = 2**28


def _to_base32(data: bytes) -> str:
    return base64.b32encode(data).decode().rstrip("=").lower()


def _from_base32(text: str) -> bytes:
    return base64.b32decode(text + "=" * (-len(text) % 8), casefold=True)


def write_sheet(
    rows: pl.DataFrame,
    design: dict[str, Any],
    path: PathLike | Destination,
    labels: pl.Series | None = None,
) -> None:
    """Write candidates with a column `label`, empty or with `labels`. `design` comes back in a `LabelSet`."""
    record = {
        "format_version": _STAMP_VERSION,
        "collex": __version__,
        "rows": rows["candidate"].n_unique(),
    }
    packed = _to_base32(zlib.compress(records.as_json(record | {"settings": design}).encode(), 9))
    stamps = [
        f"collex{_STAMP_VERSION}.{packed if at == 0 or len(packed) <= _LONGEST_REPEATED else ''}."
        + _to_base32(key.encode())
        for at, key in enumerate(rows["candidate"])
    ]
    first = [name for name in ("candidate", "form") if name in rows.columns]
    sheet = rows.select(
        *first, pl.lit(labels).cast(pl.String).alias("label"), pl.exclude(*first, "label", DESIGN)
    )
    sheet = sheet.with_columns(pl.Series(DESIGN, stamps, pl.String))
    write_table(with_settings(sheet, design), path)


def _damage_error(where: Message) -> CollexError:
    return CollexError(
        "{where}: the cell in the column {design} is not as {collex sample} wrote it. Restore it from a "
        "copy of the sheet, or delete the row if it was added.",
        where=where,
        design=DESIGN,
    )


def _read_design(packed: str, where: Message) -> records.Record:
    unpacker = zlib.decompressobj()
    try:
        text = unpacker.decompress(_from_base32(packed), _LONGEST_DESIGN)
    except (ValueError, zlib.error):
        raise _damage_error(where) from None
    if not unpacker.eof:
        raise _damage_error(where)
    return records.readable_record(records.from_json(text, where), where)


def read_stamps(rows: Rows, shown: pl.Series) -> tuple[dict[str, Any], pl.Series]:
    """A sheet's design, and each row's candidate as it was drawn."""
    designs: dict[str, int] = {}
    drawn = []
    for row, cell in enumerate(as_text(rows, DESIGN)):
        stamp = _STAMP.fullmatch((cell or "").strip().lower())
        if stamp is None:
            raise _damage_error(rows.where(row))
        records.readable_record({"format_version": int(stamp[1]), "settings": {}}, rows.source)
        designs.setdefault(stamp[2], row)
        try:
            drawn.append(_from_base32(stamp[3]).decode())
        except ValueError:
            raise _damage_error(rows.where(row)) from None
    designs.pop("", None)
    found = [_read_design(packed, rows.where(row)) for packed, row in designs.items()]
    if len(found) > 1:
        first, second, *_ = designs.values()
        raise CollexError(
            "{where} come from different samples. Keep each in its own file.", where=rows.both(first, second)
        )
    keys = pl.Series("candidate", drawn, pl.String)
    if not found or keys.n_unique() != found[0].get("rows"):
        raise CollexError(
            "{source} no longer has the rows that were drawn, so it is no random sample. Restore them, or "
            "delete the column {design} to use the rest as plain labels.",
            source=rows.source,
            design=DESIGN,
        )
    _check_aligned(rows, as_keys(shown), as_keys(keys))
    return found[0]["settings"], keys


def _check_aligned(rows: Rows, shown: pl.Series, drawn: pl.Series) -> None:
    """Refuse a sheet in which only some columns were sorted, which parts the labels from their stamps."""
    shown, drawn = (words.str.strip_chars_start("'") for words in (shown, drawn))
    unshown = drawn.filter(shown.ne_missing(drawn))
    if (row := first_true((shown != drawn) & shown.is_in(unshown.implode()))) is not None:
        raise CollexError(
            "{where}: {shown!r} stands in the row that was drawn as {drawn!r}. Some columns were sorted "
            "without the others: undo that, and sort whole rows.",
            where=rows.where(row),
            shown=shown[row],
            drawn=drawn[row],
        )
