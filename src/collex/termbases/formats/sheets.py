"""Termbases in sheets: a row for each concept, and one or more columns for each language."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from collex.core.messages import note, some
from collex.documents.term_headings import heading_of
from collex.files.sheets.grid import Cells, Grid, column_of, filled
from collex.files.sheets.header import find_header
from collex.languages import language_named
from collex.tables.truth import label_meanings
from collex.termbases.concepts import UNKNOWN_LANGUAGE, Concept, Languages, Status, Term, Termbase
from collex.termbases.formats.cells import terms_in_cell
from collex.termbases.statuses import StatusReader

_STATUS_ROLES: dict[str, Status] = {
    "forbidden": "forbidden",
    "preferred": "preferred",
    "admitted": "admitted",
}
_MAIN_ROLES = ("term", "translation")
_TERM_ROLES = (*_MAIN_ROLES, "synonym", "abbreviation", *_STATUS_ROLES)


@dataclass(frozen=True)
class TermbaseColumn:
    """A column of a termbase that collex understands."""

    index: int
    role: str
    language: str | None
    is_flag: bool = False  # its cells say yes or no to what its heading names

    @property
    def has_terms(self) -> bool:
        """Whether its cells are terms, and not something about terms."""
        return self.role in _TERM_ROLES and not self.is_flag


@dataclass(frozen=True)
class TermbaseHeader:
    """The row that heads a termbase, and its columns."""

    row: int
    columns: list[TermbaseColumn]

    @property
    def names_language_or_status(self) -> bool:
        """Whether it says more than a list's header does: a language, or which terms may be used."""
        return any(column.language or column.role in ("status", *_STATUS_ROLES) for column in self.columns)

    @property
    def has_translations(self) -> bool:
        """Whether a column is headed as that of the translations."""
        return any(column.role == "translation" for column in self.columns)


@lru_cache(1024)
def _is_yes(cell: str) -> bool | None:
    return (label_meanings() | {"x": True}).get(cell.strip().lower())


def _columns(header: Cells, below: Sequence[Cells]) -> list[TermbaseColumn]:
    """The columns whose headings collex understands."""
    columns = []
    for index, cell in enumerate(header):
        if heading := heading_of(cell):
            cells = column_of(below, index)
            is_flag = heading.role in _STATUS_ROLES and all(_is_yes(each) is not None for each in cells)
            column = TermbaseColumn(index, *heading, is_flag)
            # ID, No and Nr are the codes of languages too.
            numbers = sum(any(map(str.isdigit, each)) for each in cells)
            if not (column.has_terms and len(cell.strip(" .")) == 2 and 2 * numbers >= len(cells)):
                columns.append(column)
    # Beside other columns of terms, "Source" says where an entry comes from.
    main = [column for column in columns if column.role in _MAIN_ROLES]
    strays = [column for column in main if not column.language]
    if len(main) - len(strays) < 2:
        strays = [column for column in strays if column.role == "term" and column != main[0]]
    return [column for column in columns if column not in strays]


def _termbase_headings(cells: Cells, below: Sequence[Cells]) -> int | None:
    """The vocabulary for a termbase of several columns."""
    if "candidate" in cells:  # a table of candidates, which is a plain list
        return None
    columns = _columns(cells, below) if len(filled(cells)) > 1 else []
    has_terms = any(column.has_terms and (column.role == "term" or column.language) for column in columns)
    # One word may be an entry that happens to name a language, as "cat" does Catalan.
    names = (cells[column.index] for column in columns if column.language)
    has_language = any(len(name) > 3 and not name.islower() for name in names)
    return 2 * (has_terms and (len(columns) > 1 or (has_language and not any(map(str.isdigit, cells)))))


def find_term_header(sheet: Grid) -> TermbaseHeader | None:
    """The row that heads a termbase of several columns, or None."""
    at = find_header(head := sheet.head(), _termbase_headings)
    if at is None:
        return None
    below = [cells for _, cells in sheet.body(at).rows()]  # a column's first term may be far down
    return TermbaseHeader(at, _columns(head[sheet.places[at]], below))


def _with_languages(columns: list[TermbaseColumn], lang: str, target_lang: str) -> list[TermbaseColumn]:
    """The columns with a language for each that has terms. Synonyms have that of the terms to their left."""
    named = [each.language for each in columns if each.role == "term" and each.language]
    if lang and any(language_named(tag) == language_named(lang) for tag in named):
        lang = UNKNOWN_LANGUAGE  # beside the column of that language, one headed `term` is in another
    completed, latest = [], lang
    for column in columns:
        if column.has_terms:
            latest = column.language or {"term": lang, "translation": target_lang}.get(column.role, latest)
        completed.append(replace(column, language=latest) if column.has_terms else column)
    return completed


def _columns_described_by(column: TermbaseColumn, columns: list[TermbaseColumn]) -> list[TermbaseColumn]:
    """The columns of terms that a status or word class is about.

    That is the nearest on its left. One that stands alone, before or after all languages, is about each.
    """
    terms = [
        each for each in columns if each.has_terms and (column.language or each.language) == each.language
    ]
    main = [each for each in terms if each.role in _MAIN_ROLES] or terms
    before = [each for each in terms if each.index < column.index]
    is_alone = sum((each.role, each.language) == (column.role, column.language) for each in columns) == 1
    if not before or (is_alone and before[-1:] == terms[-1:]):
        return main
    return before[-1:]


class _RowReader:
    """Makes a concept of each row under one header."""

    def __init__(self, columns: list[TermbaseColumn], statuses: StatusReader) -> None:
        self._columns, self._statuses = columns, statuses
        self._about = {each: _columns_described_by(each, columns) for each in columns if not each.has_terms}

    def _status(self, column: TermbaseColumn, cells: Cells) -> Status | None:
        found = [_STATUS_ROLES.get(column.role)]
        for other, described in self._about.items():
            if column in described and other.role == "status":
                found.append(self._statuses.status(cells[other.index]))
            elif column in described and other.is_flag and _is_yes(cells[other.index]):
                found.append(_STATUS_ROLES[other.role])
        return "forbidden" if "forbidden" in found else next(filter(None, found), None)

    def _text(self, role: str, cells: Cells, about: TermbaseColumn | None = None) -> str | None:
        columns = (each for each, described in self._about.items() if about is None or about in described)
        return next(filter(None, (cells[each.index] for each in columns if each.role == role)), None)

    def _terms(self, cells: Cells) -> Iterator[Term]:
        for column in (column for column in self._columns if column.has_terms):
            for text, is_short in terms_in_cell(cells[column.index]):
                kind = "abbreviation" if is_short or column.role == "abbreviation" else None
                word_class = self._text("word_class", cells, column)
                yield Term(text, column.language or "", self._status(column, cells), kind, word_class)

    def concept(self, cells: Cells) -> Concept:
        texts = {role: self._text(role, cells) for role in ("definition", "context", "note")}
        return Concept(tuple(self._terms(cells)), **texts)


def _with_forbidden_pairs_joined(concepts: Sequence[Concept]) -> list[Concept]:
    """The concepts, where a forbidden row that repeats a term of an allowed row has joined that row."""
    joined = list(concepts)
    allowed = {
        (term.language, term.text): at
        for at, concept in enumerate(concepts)
        for term in concept.terms
        if not term.is_forbidden
    }
    in_any_case = {(language, text.lower()): at for (language, text), at in allowed.items()}
    for at, concept in enumerate(concepts):
        homes = [allowed.get((term.language, term.text)) for term in concept.terms]
        alike = [in_any_case.get((term.language, term.text.lower())) for term in concept.terms]
        if set(homes) == {None} and None in alike:  # unless the row forbids nothing but a capital
            homes = alike
        home = next((home for home in homes if home is not None), None)
        if home is not None and all(term.is_forbidden for term in concept.terms):
            others = (term for term, place in zip(concept.terms, homes, strict=True) if place != home)
            joined[home] = replace(joined[home], terms=(*joined[home].terms, *others))
            joined[at] = Concept(())
    return [concept for concept in joined if concept.terms]


def sheet_termbase(sheet: Grid, header: TermbaseHeader, languages: Languages) -> Termbase:
    """The concepts below a header. Columns headed `term` and `translation` have the given `languages`."""
    columns = _with_languages(header.columns, *languages)
    headings, body = sheet.frame.row(header.row), [cells for _, cells in sheet.body(header.row).rows()]
    roles = {column.index: column.role for column in columns}
    if unused := [repr(cell) for index, cell in enumerate(headings) if cell and index not in roles]:
        note("{source}: these columns are not read: {unused}.", source=sheet.source, unused=some(unused, 12))
    statuses = StatusReader(sheet.source)
    concepts = list(map(_RowReader(columns, statuses).concept, body))
    statuses.warn_of_unknown()
    verdicts = (
        heading or f"column {index + 1}"
        for index, heading in enumerate(headings)
        if roles.get(index) != "forbidden" and {*map(_is_yes, {*column_of(body, index)})} == {True, False}
    )
    return Termbase(sheet.source, tuple(_with_forbidden_pairs_joined(concepts)), tuple(verdicts))
