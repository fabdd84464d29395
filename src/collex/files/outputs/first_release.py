"""Recognising the output of collex 0.1.0, which put a checksum only beside TSV and CSV tables.

Any program that saves one of these files anew changes its make-up, and that is what is looked for here.
A word that was retyped in a text editor does not show, so a copy is kept of each file that is replaced.
"""

from __future__ import annotations

import csv
import html
import io
import json
import re
import shutil
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path

from collex.core.errors import CollexError
from collex.core.keys import LIST_SEPARATOR
from collex.core.messages import note, some
from collex.files.access import content_suffix, read_bytes
from collex.files.cache import cache_folder, new_folder_for_copies

_VERSION = b'"collex": "0.1.0"'
_PAGE_START = b'<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n<meta name="generator"'
_PAGE_END = re.compile(
    rb"<footer>Made with collex 0\.1\.0\. [^<]*</footer>\n</main>\n"
    rb'(?:<script.*dataset\.drawn = "true";</script>\n)?</body>\n</html>\Z',
    re.DOTALL,
)
_TBX = re.compile(
    rb"""<\?xml version='1\.0' encoding='UTF-8'\?>\n<tbx [^>]*>
  <tbxHeader>\s*<fileDesc>\s*<sourceDesc>\s*<p>collex [^<]*</p>\s*</sourceDesc>\s*</fileDesc>\s*</tbxHeader>
  <text>
    <body>(?:
      <conceptEntry id="c\d+">
        <langSec [^>]*>
          <termSec>
            <term>[^<]*</term>(?:
            <descrip type="context">[^<]*</descrip>)?(?:
            <note>[^<]*</note>)?
          </termSec>
        </langSec>
      </conceptEntry>)++
    </body>
  </text>
</tbx>"""
)
_WORKBOOK_PARTS = {
    "[Content_Types].xml",
    "_rels/.rels",
    "docProps/app.xml",
    "docProps/core.xml",
    "xl/_rels/workbook.xml.rels",
    "xl/styles.xml",
    "xl/theme/theme1.xml",
    "xl/workbook.xml",
    "xl/worksheets/sheet1.xml",
    "xl/worksheets/sheet2.xml",
}
_COLUMN_OF_COLLEX = re.compile(
    r"id|l[12]|w\d+|f[12]?|N|candidate|form|length|docs|frequency|f_reference|variants|examples"
    r"|(?:n_)?supplements|abbreviation|stands_for"
)
_SHEET_COLUMNS = {"candidate", "form", "label", "examples", "collex_sample"}
_FIGURE_NAME = re.compile(
    r"(?:length-\d+-)?(?:f-\d+-(?:\d+|up)-)?"
    r"(?:(?:average-)?precision|recall|n-best|list-tests|measures|baseline|strata|criteria(?:-sixths)?|lengths"
    r"|supplements|supplement-counts|estimates|estimated-precision|base-data|settings"
    r"|(?:top|ranks|estimated)-\d+(?:-[a-z0-9_-]+)?)\.(?:pdf|svg|png|csv|tex)"
)
_FIGURE_END = {".tex": b"\\end{tabular}\n", ".svg": b"</svg>", ".pdf": b"%%EOF"}
_SECONDS_TO_WRITE_FIGURES = 30


def _is_page(data: bytes) -> bool:
    return data.startswith(_PAGE_START) and _PAGE_END.search(data) is not None


def _is_tbx(data: bytes) -> bool:
    return _VERSION in data and _TBX.fullmatch(data) is not None


def _is_workbook(data: bytes) -> bool:
    """Spreadsheet programs add a table of shared strings, and libraries the time at which they saved."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            undated = all(part.date_time[0] == 1980 for part in archive.infolist())
            if set(archive.namelist()) != _WORKBOOK_PARTS or not undated:
                return False
            return b'<t>"0.1.0"</t>' in archive.read("xl/worksheets/sheet2.xml")
    except zipfile.BadZipFile:
        return False


def _is_parquet(data: bytes) -> bool:
    """Polars drops the settings when it writes a frame again, and other writers sign with their name."""
    return _VERSION in data[-(2**22) :] and b"Polars" in data[-200:]


def _is_data_set(data: bytes) -> bool:
    try:
        size, settings, header, *rows, end = data.decode().split("\n")
        record = json.loads(settings.removeprefix("##:: collex = "))
        declared = {*record["text_columns"], *record["float_columns"], *record["boolean_columns"]}
    except (ValueError, KeyError, TypeError):
        return False
    return (
        _VERSION in settings.encode()
        and (size, end) == (f"##:: size = {len(rows)}", "")
        and all(name in declared or _COLUMN_OF_COLLEX.fullmatch(name) for name in header.split("\t"))
        and all(row.count("\t") == header.count("\t") for row in rows)
    )


def _is_blank_sheet(data: bytes) -> bool:
    text = data.decode("utf-8-sig", "replace")
    if text.startswith("candidate\t"):
        reader = csv.DictReader(io.StringIO(text), delimiter="\t", quoting=csv.QUOTE_NONE)
    else:
        reader = csv.DictReader(io.StringIO(text))
    try:
        if not {"label", "collex_sample"} <= set(reader.fieldnames or ()) <= _SHEET_COLUMNS:
            return False
        return all(row["label"] == "" and row["collex_sample"] and None not in row for row in reader)
    except csv.Error:
        return False


_CHECKS: dict[str, Callable[[bytes], bool]] = {
    ".html": _is_page,
    ".htm": _is_page,
    ".tbx": _is_tbx,
    ".xlsx": _is_workbook,
    ".parquet": _is_parquet,
    ".ds": _is_data_set,
    ".csv": _is_blank_sheet,
    ".tsv": _is_blank_sheet,
}


def looks_as_written(path: Path) -> bool:
    """Whether a file without a checksum has just the make-up that 0.1.0 gave it."""
    check = _CHECKS.get(content_suffix(path))
    return check is not None and check(read_bytes(path))


def doubtful_terms(path: Path) -> set[str]:
    """The terms of a TBX file that are none of their own forms: corrected on the page, or retyped since."""
    entries = re.findall(r"<term>([^<]*)</term>(.*?)</termSec>", read_bytes(path).decode(), re.DOTALL)
    forms = (re.search(r"<note>(?:[^<]*\n)?Forms: ([^<\n]*)", rest) for _, rest in entries)
    return {
        html.unescape(term)
        for (term, _), listed in zip(entries, forms, strict=True)
        if listed and term not in listed[1].split(LIST_SEPARATOR)
    }


def figures_in(folder: Path) -> dict[Path, bool]:
    """The files that `--figures` of 0.1.0 left in a folder, each with whether it looks as written."""
    settings = folder / "settings.tex"
    if not (settings.is_file() and b"collex & 0.1.0" in settings.read_bytes()):
        return {}
    # One run wrote them all at once, and the settings last.
    finished = settings.stat().st_mtime + _SECONDS_TO_WRITE_FIGURES
    return {
        path: path.stat().st_mtime < finished
        and path.read_bytes().endswith(_FIGURE_END.get(path.suffix, b""))
        for path in folder.iterdir()
        if _FIGURE_NAME.fullmatch(path.name) and path.is_file()
    }


def keep_copies(paths: Sequence[Path]) -> None:
    """Copy files into the cache, from which they expire like all else there, and say so."""
    names = some([path.name for path in paths], 3)
    try:
        folder = new_folder_for_copies()
        for path in paths:
            shutil.copyfile(path, folder / path.name)
    except OSError as error:
        raise CollexError(
            "collex 0.1.0 wrote {names} without a checksum, and no copy can be kept in {folder}: {cause}.",
            "If you changed nothing there, add {--overwrite}.",
            names=names,
            folder=cache_folder(),
            cause=error.strerror,
        ) from None
    note(
        "Replacing {names} of collex 0.1.0. In case you edited that, a copy is in {folder}.",
        names=names,
        folder=folder,
    )
