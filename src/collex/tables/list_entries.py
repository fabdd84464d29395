"""Which cells of a list are its entries.

The file alone decides, so a list has the same entries for every table. The candidates only show where a
choice is in doubt: if what it left out would have matched too, collex stops and says how to choose.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import polars as pl

from collex.core.errors import CollexError
from collex.core.messages import note, some
from collex.documents.term_headings import heading_of
from collex.files.sheets.grid import Cells, Grid, column_of, filled
from collex.files.sheets.header import CERTAIN, count_title_rows, find_header
from collex.languages import Language, file_words
from collex.tables.lists import entries_of
from collex.tables.matching import as_entries, matches
from collex.tables.numbers import without_total
from collex.tables.own_columns import own_columns
from collex.tables.rows import Rows
from collex.tables.sources import as_text, tidy

Matcher = Callable[[pl.Series], pl.Series]  # of some texts, those that match a candidate

_CLEAR_LEAD = 3  # a column in another language has a few words in common with the right one
_NUMBER_OR_CODE = r"^(?:\P{L}*|\p{L}{1,3}[-_]?\d+)$"


def _heads_terms(cell: str) -> bool:
    """Whether a cell is a heading such as "Begriff". In lower case it may be an entry."""
    return cell[:1].isupper() and heading_of(cell) == ("term", None)


def _list_headings(cells: Cells, below: Sequence[Cells]) -> int | None:
    """The vocabulary for a header in other words than `term`: usual headings, or a name above numbers."""
    if len(filled(cells)) < 2:
        return 0
    named = (column_of(below, at) for at, cell in enumerate(cells) if re.fullmatch(r"\D*[^\d\s]\D*", cell))
    if below and any(len(column) == len(below) and all(map(str.isdigit, column)) for column in named):
        return CERTAIN
    words = (set(re.findall(r"[^\s()_/-]+", cell.lower())) for cell in filled(cells))
    usual = sum(each <= file_words("glossary_headings") for each in words if each)
    if below and (usual > 1 or any(map(_heads_terms, cells))):
        return 2
    return None if any(map(str.isdigit, filled(cells))) else 0


def _cells(rows: Grid, name: str) -> pl.Series:
    return tidy(as_text(rows, name)).drop_nulls().alias("candidate")


def _all_cells(rows: Grid) -> pl.Series:
    names = (name for name, dtype in rows.frame.schema.items() if not dtype.is_nested())
    return pl.concat([pl.Series("candidate", [], pl.String), *(_cells(rows, name) for name in names)])


def _split_at_commas(entries: pl.Series) -> pl.Series:
    """The parts between commas and semicolons, but for those in "1,25-diol" and "t(15;17)"."""
    return tidy(entries.str.extract_all(r"(?:\([^()]*\)|\d,\d|[^,;])+").explode()).drop_nulls()


def _quoted(texts: pl.Series) -> str:
    return some([repr(text[:40]) for text in texts.head(3)], 3)


def _rows_of_entries(rows: Rows) -> tuple[Rows, Cells]:
    """The rows without a title, a total or a header that does not say `term`, and that header."""
    if set(rows.frame.dtypes) != {pl.String}:
        return rows, ()
    first, *others = rows.frame.columns
    rows = without_total(rows, [first, *others[1:]], others[:1])
    if rows.headed:
        return rows, ()
    at = find_header(head := rows.head(), _list_headings)
    above = list(head.values())[: count_title_rows(head) if at is None else at]
    title = tuple(cell for cells in above for cell in filled(cells))
    if at is not None:
        note("{where} is read as the header.", where=rows.where(at))
        return replace(rows.after(at), title=title), head[rows.places[at]]
    if title:
        note("{source}: {title!r} is read as the title.", source=rows.source, title=title[0][:60])
    return replace(rows.after(len(above) - 1), title=title), ()


def _columns_of_words(rows: Rows, header: Cells) -> dict[str, pl.Series]:
    """The columns that may hold the entries, by what messages call them, with the likeliest first.

    Numbers and codes are none. Nor are kinds such as word classes, which repeat.
    """
    columns = {}
    for at, (name, dtype) in enumerate(rows.frame.schema.items()):
        heading = header[at].strip() if header else "" if name.isdigit() else name
        if not dtype.is_nested():
            columns[repr(heading) if heading else f"column {int(name) + 1}"] = _cells(rows, name)
    words = {
        name: each
        for name, each in columns.items()
        if 2 * each.str.contains(_NUMBER_OR_CODE).sum() < len(each)
    }
    varied = {name: each for name, each in words.items() if 2 * each.n_unique() > len(each)}
    found = varied or {name: each for name, each in columns.items() if each.str.contains(r"\p{L}").any()}
    found = found or columns
    return dict(sorted(found.items(), key=lambda column: not _heads_terms(column[0].strip("'"))))


def _first_column_of_words(rows: Rows, header: Cells, matching: Matcher) -> pl.Series:
    """The entries of a list that has several columns. Raises an error if another could be meant."""
    columns = _columns_of_words(rows, header)
    chosen, entries = next(iter(columns.items()))
    if len(columns) > 1:
        others = {name: each.filter(~each.is_in(entries.implode())) for name, each in columns.items()}
        counts = {name: len(matching(each.unique())) for name, each in (others | {chosen: entries}).items()}
        if any(_CLEAR_LEAD * count > counts[chosen] for name, count in counts.items() if name != chosen):
            raise CollexError(
                "{source} has several columns that may hold the entries: {columns}. "
                "Head the one to use `term`. If all of them do, put one entry on each line.",
                source=rows.source,
                columns=some([f"{name} ({_quoted(each.head(2))})" for name, each in columns.items()]),
            )
    note("{source} has several columns. The entries are in {column}.", source=rows.source, column=chosen)
    return entries


def _check_other_columns(rows: Rows, entries: pl.Series, matching: Matcher) -> None:
    """In a glossary of two languages, the column headed `term` may be the one that the corpus is not in."""
    others = [name for name in own_columns(rows.frame, {}) if rows.frame[name].dtype == pl.String]
    least = _CLEAR_LEAD * max(len(matching(entries.unique())), 1) if others else 0
    for name in others:
        if len(matching(_cells(rows, name).unique())) >= least:
            raise CollexError(
                "{source}: the column {name!r} matches far more candidates than the column of terms. "
                "Head the one to use `term`, and delete the other.",
                source=rows.source,
                name=name,
            )


def _check_title_and_other_sheets(rows: Rows, entries: pl.Series, matching: Matcher) -> None:
    """They are left out, so they must hold nothing that would have counted."""
    if rows.title and len(lost := matching(pl.Series(rows.title))):
        raise CollexError(
            "{source}: {lost} stands above the list, so it may be a title or an entry. Delete the title, "
            "or put a header `term` on the first line.",
            source=rows.source,
            lost=_quoted(lost),
        )
    for sheet in rows.other_sheets:
        lost = matching((cells := _all_cells(sheet)).filter(~cells.is_in(entries.implode())))
        # A worksheet about the list, such as a change log, shares a few single words with any corpus.
        if lost.str.contains(" ").any() or len(lost) * 2 > len(cells):
            raise CollexError(
                "{source} is read as the list, but {other} has entries too: {lost}. Put them all on one "
                "worksheet, or hide the others.",
                source=rows.source,
                other=sheet.source,
                lost=_quoted(lost),
            )


def _term_entries(rows: Rows, matching: Matcher) -> pl.Series:
    """The entries of a list of terms, as written: those under `term`, else the first column of words."""
    rows, header = _rows_of_entries(rows)
    entries = entries_of(rows).drop_nulls()
    if rows.headed:
        _check_other_columns(rows, entries, matching)
    elif len(rows.frame) == 1 and not header and (rows.unit == "line" or rows.frame.width > 1):
        entries = _split_at_commas(pl.concat(_columns_of_words(rows, header).values()))
        if len(entries) > 1:
            note("{source} is one line, so each of its parts is an entry.", source=rows.source)
    elif rows.frame.width > 1:
        entries = _first_column_of_words(rows, header, matching)
    if (
        entries.str.contains("[,;]").any()
        and not len(matching(entries))
        and len(matching(_split_at_commas(entries)))
    ):
        raise CollexError(
            "{source}: no line matches a candidate, but parts between its commas do. Put one entry on each "
            "line, or head the column of entries `term`.",
            source=rows.source,
        )
    _check_title_and_other_sheets(rows, entries, matching)
    return entries


def stop_words(rows: Rows, matching: Matcher) -> pl.Series:
    """The entries of a stop list. They are single words, so people also put many on a line."""
    rows, header = _rows_of_entries(rows)
    if rows.headed or rows.frame.width < 2:
        entries = entries_of(rows).drop_nulls()
    elif not header and _has_words_in_all_columns(rows):
        entries = _all_cells(rows)
    else:
        entries = _first_column_of_words(rows, header, matching)
    _check_title_and_other_sheets(rows, entries, matching)
    if len(entries) == 1 and rows.unit == "line":
        entries = entries.str.split(" ").explode()
    has_words = entries.str.contains(r"\p{L}[,;]")
    return pl.concat([entries.filter(~has_words), _split_at_commas(entries.filter(has_words))])


def _has_words_in_all_columns(rows: Rows) -> bool:
    """Whether all columns hold words that hardly repeat, unlike counts, word classes or comments."""
    rest = _all_cells(replace(rows, frame=rows.frame[:, 1:]))
    return bool(rest.str.contains(r"^[\p{Ll}'’-]+$").all()) and rest.n_unique() > 0.9 * len(rest)


def matched_entries(table: pl.DataFrame, rows: Rows, language: Language) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A list's distinct entries as `text` and as `written`, and the pairs of `entry` and `row` that match."""

    def matching(texts: pl.Series) -> pl.Series:
        return texts.gather(matches(table, texts, language)["entry"].unique().sort())

    written = _term_entries(rows, matching)
    spelled = pl.DataFrame({"text": as_entries(written, language), "written": written})
    entries = spelled.unique("text", keep="first", maintain_order=True)
    # *RAM* and *ram* are one entry, which then means both rows.
    spelled = spelled.unique("written").join(entries.select("text").with_row_index("entry"), on="text")
    pairs = matches(table, spelled["written"], language)
    return entries, pairs.with_columns(spelled["entry"].gather(pairs["entry"])).unique().sort("entry", "row")
