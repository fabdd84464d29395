"""Which cells of a list are its entries, where the file leaves that open.

The candidates settle it: a title or a column of definitions matches none of them. If two readings both
match, the choice would change the result, and collex stops.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

import polars as pl

from collex.core.errors import CollexError
from collex.core.messages import counted, note, some
from collex.languages import Language, file_words
from collex.tables.lists import entries_of
from collex.tables.matching import as_entries, matches
from collex.tables.own_columns import own_columns
from collex.tables.rows import Rows
from collex.tables.sources import as_text, tidy

Matcher = Callable[[pl.Series], pl.Series]  # of some texts, those that match a candidate

# A column in another language has a few words in common with the right one.
_CLEAR_LEAD = 3
_SEPARATED = r"[^,;]+"


def _is_heading(cell: str) -> bool:
    """Whether all its words are usual in a header, as in "English term" or "Benennung (DE)"."""
    words = re.findall(r"[^\s()_/-]+", cell.lower())
    return bool(words) and all(word in file_words("glossary_headings") for word in words)


def _cells(rows: Rows, name: str) -> pl.Series:
    return tidy(as_text(rows, name)).drop_nulls().alias("candidate")


def _all_cells(rows: Rows) -> pl.Series:
    columns = [name for name in rows.frame.columns if not rows.frame[name].dtype.is_nested()]
    return pl.concat([pl.Series("candidate", [], pl.String), *(_cells(rows, name) for name in columns)])


def _parts(entries: pl.Series) -> pl.Series:
    return tidy(entries.str.extract_all(_SEPARATED).explode()).drop_nulls()


def _quoted(texts: pl.Series) -> str:
    return some([repr(text[:40]) for text in texts.head(3)], 3)


def _below_own_header(rows: Rows) -> Rows:
    """A header in other words than `term` stands above a column of numbers, or has the usual headings."""
    if rows.headed or rows.headings or min(rows.frame.shape) < 2 or rows.frame.dtypes[0] != pl.String:
        return rows
    first = [(cell or "").strip().lower() for cell in rows.frame.row(0)]
    above_numbers = any(
        cell
        and not any(map(str.isdigit, cell))
        and column[1:].str.contains(r"^\s*\d+\s*$").fill_null(False).all()
        for cell, column in zip(first, rows.frame, strict=True)
    )
    if not (above_numbers or sum(map(_is_heading, first)) > 1):
        return rows
    note("{where} is read as the header.", where=rows.where(0))
    return replace(rows.after(0), headings=tuple(cell or "" for cell in rows.frame.row(0)))


def _check_left_out(rows: Rows, entries: pl.Series, matching: Matcher) -> None:
    """What was taken for a title, and other worksheets, must hold nothing that would have counted."""
    if rows.title and len(lost := matching(pl.Series(rows.title))):
        raise CollexError(
            "{source}: {lost} stands above the header, so it may be a title or an entry. Delete the title, "
            "or put a header `term` on the first line.",
            source=rows.source,
            lost=_quoted(lost),
        )
    for sheet in rows.other_sheets:
        lost = matching((cells := _all_cells(sheet)).filter(~cells.is_in(entries.implode())))
        # A worksheet about the list, such as a change log, shares a few single words with any corpus.
        if lost.str.contains(" ").any() or len(lost) * 2 > len(cells):
            raise CollexError(
                "{source} is read as the list, but {sheet_source} has entries too: {lost}. Put them all on "
                "one worksheet, or hide the others.",
                source=rows.source,
                sheet_source=sheet.source,
                lost=_quoted(lost),
            )


def _only_column(rows: Rows, matching: Matcher) -> pl.Series:
    entries = entries_of(rows).drop_nulls()
    if not entries.str.contains("[,;]").any() or len(matching(entries)) or not len(matching(_parts(entries))):
        return entries
    if len(entries) > 1:
        raise CollexError(
            "{source}: no line matches a candidate, but parts between its commas do. Put one entry on each "
            "line, or head the column of entries `term`.",
            source=rows.source,
        )
    note("{source} is one line, so it is split at its commas.", source=rows.source)
    return _parts(entries)


def _column_name(rows: Rows, name: str) -> str:
    heading = rows.headings[rows.frame.get_column_index(name)] if rows.headings else ""
    return repr(heading) if heading else f"column {int(name) + 1}" if name.isdigit() else repr(name)


def _best_column(rows: Rows, matching: Matcher) -> pl.Series:
    names = [name for name in rows.frame.columns if not rows.frame[name].dtype.is_nested()]
    matched = matching(_all_cells(rows).unique()).implode()
    counts = {name: int(_cells(rows, name).unique().is_in(matched).sum()) for name in names}
    best, *others = sorted(names, key=lambda name: -counts[name])
    rivals = [name for name in others if counts[name]]
    if len(rows.frame) == 1 and rivals and not rows.headings:
        note("{source} is one row, so each of its cells is an entry.", source=rows.source)
        return _all_cells(rows)
    first = next((name for name in names if counts[name]), best)  # past a column of numbers
    runner_up = counts[others[0]] if others else 0
    needed = 0 if best == names[0] else runner_up + 1 if best == first else _CLEAR_LEAD * runner_up
    if rivals and counts[best] < needed:
        found = (f"{_column_name(rows, name)} ({counts[name]:,})" for name in (best, *rivals))
        raise CollexError(
            "{source} has entries that match in several columns: {found}. Head the one to use `term`.",
            source=rows.source,
            found=some(list(found)),
        )
    note(
        "{source} has {columns}. The entries are in {column_name}.",
        source=rows.source,
        columns=counted(len(names), "column"),
        column_name=_column_name(rows, best),
    )
    return _cells(rows, best)


def _check_headed_column(rows: Rows, entries: pl.Series, matching: Matcher) -> None:
    """In a glossary of two languages, the column headed `term` may be the one that the corpus is not in."""
    others = [name for name in own_columns(rows.frame, {}) if rows.frame[name].dtype == pl.String]
    if not others:
        return
    own = len(matching(entries.unique()))
    counts = {name: len(matching(_cells(rows, name).unique())) for name in others}
    best = max(counts, key=lambda name: counts[name])
    if counts[best] >= _CLEAR_LEAD * max(own, 1):
        raise CollexError(
            "{source}: the column of terms has {matches}, and {best!r} has {count:,}. Head the one to use "
            "`term`, or delete the other.",
            source=rows.source,
            matches=counted(own, "match", "matches"),
            best=best,
            count=counts[best],
        )
    note(
        "{source}: the entries are those headed `term`, not those in {others}.",
        source=rows.source,
        others=some(others),
    )


def chosen_entries(rows: Rows, matching: Matcher) -> pl.Series:
    """The entries of a list of terms, as written: those under `term`, else the column that matches."""
    rows = _below_own_header(rows)
    entries = (
        _only_column(rows, matching) if rows.headed or rows.frame.width < 2 else _best_column(rows, matching)
    )
    if rows.headed:
        _check_headed_column(rows, entries, matching)
    _check_left_out(rows, entries, matching)
    return entries


def stop_words(rows: Rows, matching: Matcher) -> pl.Series:
    """The entries of a stop list. They are single words, so people also put many on a line."""
    rows = _below_own_header(rows)
    if rows.headed or rows.frame.width < 2:
        entries = entries_of(rows).drop_nulls()
    elif not rows.headings and _is_running_list(rows):
        entries = _all_cells(rows)
    else:
        entries = _best_column(rows, matching)
    _check_left_out(rows, entries, matching)
    if len(entries) == 1 and not len(matching(entries)):
        entries = entries.str.split(" ").explode()
    has_words = entries.str.contains(r"\p{L}[,;]")
    return pl.concat([entries.filter(~has_words), _parts(entries.filter(has_words))])


def _is_running_list(rows: Rows) -> bool:
    """Whether all columns hold words that hardly repeat, unlike counts, word classes or comments."""
    rest = _all_cells(replace(rows, frame=rows.frame[:, 1:]))
    return bool(rest.str.contains(r"^[\p{Ll}'’-]+$").all()) and rest.n_unique() > 0.9 * len(rest)


def matched_entries(table: pl.DataFrame, rows: Rows, language: Language) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A list's distinct entries as `text` and as `written`, and the pairs of `entry` and `row` that match."""

    def matching(texts: pl.Series) -> pl.Series:
        return texts.gather(matches(table, texts, language)["entry"].unique().sort())

    written = chosen_entries(rows, matching)
    spelled = pl.DataFrame({"text": as_entries(written, language), "written": written})
    entries = spelled.unique("text", keep="first", maintain_order=True)
    # *RAM* and *ram* are one entry, which then means both rows.
    spelled = spelled.unique("written").join(entries.select("text").with_row_index("entry"), on="text")
    pairs = matches(table, spelled["written"], language)
    return entries, pairs.with_columns(spelled["entry"].gather(pairs["entry"])).unique().sort("entry", "row")
