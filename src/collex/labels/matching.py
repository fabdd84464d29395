"""Which row of a table a term is. The page, agreement, evaluation, learning and export all ask here.

A row is named by its key, which is its normalised `candidate`. Whether two spellings are one term is
decided by `collex.tables.matching.matches`. This module only chooses among the rows that it finds.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain

import polars as pl

from collex.core.columns import PATTERN_BY_COLUMN
from collex.core.keys import LIST_SEPARATOR, as_key, fingerprint, listed_texts, normalised, row_keys
from collex.core.table import settings_of, with_settings
from collex.labels.migration.old_keys import rows_of_old_keys
from collex.labels.records import terms_in
from collex.labels.terms import JudgedTerm, term_id
from collex.languages import language_named
from collex.tables.matching import language_of, matches

_WORD_CLASSES = {"NOUN": "noun", "PROPN": "noun", "ADJ": "adjective", "VERB": "verb", "ADV": "adverb"}


def shown_form(table: pl.DataFrame) -> pl.Expr:
    """The text that people are shown for a row of this table."""
    return pl.coalesce(
        pl.col(name).cast(pl.String) for name in ("headword", "form", "candidate") if name in table.columns
    )


def spellings_of(table: pl.DataFrame) -> pl.Expr:
    """The list of a row's spellings in this table, with the one that is shown first."""
    others = [pl.col("form").cast(pl.String)] if "form" in table.columns else []
    if "variants" in table.columns:
        others.append(listed_texts(pl.col("variants").cast(pl.String).fill_null("")))
    return (
        pl.concat_list(shown_form(table), *others)
        .list.drop_nulls()
        .list.unique(maintain_order=True)
        .alias("spellings")
    )


def word_class_of(table: pl.DataFrame) -> pl.Expr:
    """A row's word class as TBX names it, or null."""
    tag = pl.col("pos") if {"pos", "headword"} <= {*table.columns} else pl.lit(None)
    return tag.cast(pl.String).replace_strict(_WORD_CLASSES, default=None, return_dtype=pl.String)


def _typed_form(entry: str, key: str | None, spellings: list[str] | None) -> str | None:
    if spellings is None or not entry:
        return None
    attested = (
        (each for each in spellings if each == entry),
        (each for each in spellings if as_key(each) == as_key(entry)),
    )
    is_written_out = entry != key and not entry.islower() and not entry.isupper()
    return next(chain(*attested), entry if is_written_out else None)


def _unchanged_row(term: JudgedTerm, rows: Mapping[str, list[str]]) -> str | None:
    """The row that has both a key of this term and its form. Most terms need no search."""
    own = (key for key in reversed(term.keys) if key in rows)
    return next((key for key in own if term.has_old_key or term.form in (key, *rows[key])), None)


def _best_row(
    term: JudgedTerm, matched: Mapping[str, list[str]], rows: Mapping[str, list[str]]
) -> str | None:
    """Of the rows that a term's spellings or keys lead to, the one that fits best. None if two are level.

    `matched` has the term's spellings that match each row, and `rows` each row's own spellings.
    """
    fits = {}
    for key in {*matched, *(key for key in term.keys if key in rows)}:
        texts, spellings = matched.get(key, []), rows[key]
        is_shown_so = term.form == spellings[0] or (term.form.isupper() and term.form in spellings)
        key_recency = term.keys.index(key) + 1 if key in term.keys else 0
        # A rare spelling in common proves nothing: *leaves* belongs to both `leaf` and `leave`.
        usual = {as_key(key), as_key(spellings[0])}.intersection(map(as_key, texts))
        if any(fit := (is_shown_so, key_recency, as_key(term.form) in map(as_key, texts), len(usual))):
            fits[key] = fit
    best = [key for key, fit in fits.items() if fit == max(fits.values())]
    return best[0] if len(best) == 1 else None


class Matcher:
    """A table, ready to be asked which rows terms are. `lang` serves where it records no language."""

    def __init__(self, table: pl.DataFrame, lang: str | None = None) -> None:
        self.table = table
        self.keys = row_keys(table["candidate"].cast(pl.String))
        self.language = language_of(table) or language_named(lang)
        recorded = settings_of(table)
        guesses = (pattern for column, pattern in PATTERN_BY_COLUMN.items() if column in table.columns)
        self.target_lang: str | None = recorded.get("target_lang")
        self._pattern: str | None = recorded.get("pattern") or next(guesses, None)
        self._found: dict[JudgedTerm, str | None] = {}

    @cached_property
    def distinct_keys(self) -> pl.Series:
        """In the table's order."""
        return self.keys.unique(maintain_order=True)

    @cached_property
    def fingerprint(self) -> str:
        """The same for tables with the same keys."""
        return fingerprint(self.distinct_keys)

    def rows_with(self, keys: pl.Series) -> pl.DataFrame:
        """The first row of each of these keys, in the table's order, with its key as `candidate`.

        The key as the table writes it is in `written_key`, and the text that people see in `shown`.
        """
        wanted = self.keys.is_in(keys.implode()).arg_true()
        wanted = wanted.filter(self.keys.gather(wanted).is_first_distinct())
        rows = self.table[wanted]
        return rows.with_columns(
            shown=shown_form(rows), written_key="candidate", candidate=self.keys.gather(wanted)
        )

    def _spellings_by_key(self, keys: Iterable[str]) -> dict[str, list[str]]:
        if not (wanted := list(keys)):
            return {}
        rows = self.rows_with(pl.Series(wanted, dtype=pl.String))
        spellings = rows.with_columns(candidate="written_key").select(spellings_of(rows))["spellings"]
        return dict(zip(rows["candidate"], spellings.to_list(), strict=True))

    def word_classes(self, keys: Iterable[str]) -> dict[str, str]:
        """By key, for those of these rows that have one."""
        if not (wanted := list(keys)) or "pos" not in self.table.columns:
            return {}
        rows = self.rows_with(pl.Series(wanted, dtype=pl.String))
        return dict(rows.select("candidate", word_class=word_class_of(rows)).drop_nulls().iter_rows())

    def terms_of(self, keys: Iterable[str]) -> dict[str, JudgedTerm]:
        """For each of these keys that the table has, its row as a new term."""
        lang, terms = self.language.code or None, {}
        rows = self._spellings_by_key(keys)
        classes = self.word_classes(rows)
        for key, spellings in rows.items():
            id = term_id(lang, key, spellings[0])
            terms[key] = JudgedTerm(
                id, (key,), tuple(spellings), lang, self._pattern, self.fingerprint, classes.get(key)
            )
            self._found[terms[key]] = key
        return terms

    def typed_forms(self, labels: pl.DataFrame) -> pl.Series:
        """For labels with their rows' `key` and no `shown` form: the form that the entry stands for, or null.

        An entry that the corpus lacks and that has no capital may be a key, whose words are lemmas.
        """
        rows = self.rows_with(labels["key"])
        rows = rows.select("written_key", key="candidate", spellings=spellings_of(rows))
        known = labels.select("key", "entry").join(rows, on="key", how="left", maintain_order="left")
        forms = (_typed_form(*row) for row in known.select("entry", "written_key", "spellings").iter_rows())
        return pl.Series("typed_form", forms, pl.String).set(labels["shown"] != "", None)

    def find(self, terms: Sequence[JudgedTerm]) -> list[str | None]:
        """The key of each term's row. None where there is none, or where it could be either of two."""
        new = [term for term in dict.fromkeys(terms) if term not in self._found]
        rows = self._spellings_by_key(key for term in new for key in term.keys)
        found = {term: _unchanged_row(term, rows) for term in new}
        if moved := [term for term in new if found[term] is None and not self._is_key_of_triple(term)]:
            found |= self._search(moved, rows)
        self._found |= found
        return [self._found[term] for term in terms]

    def _is_key_of_triple(self, term: JudgedTerm) -> bool:
        """Such an entry means only its own row: *in Fragen kommen* is not the idiom *in Frage kommen*."""
        is_typed = not (term.seen_in or term.has_old_key)
        return self._pattern == "pnv" and is_typed and term.form.islower()

    def _search(self, terms: list[JudgedTerm], rows: dict[str, list[str]]) -> dict[JudgedTerm, str | None]:
        """The rows of terms whose key or form has changed. `rows` has the spellings under their keys."""
        as_noun = self.language.casing.as_noun  # a key has lost the capital that tells a noun from a verb
        entries = [(term, text) for term in terms for text in term.spellings or [as_noun(term.form)]]
        pairs = matches(self.table, pl.Series([text for _, text in entries]), self.language)
        keys = self.keys.gather(pairs["row"]).to_list()
        rows = rows | self._spellings_by_key(keys)
        matched: dict[JudgedTerm, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for entry, key in zip(pairs["entry"], keys, strict=True):
            term, text = entries[entry]
            matched[term][key].append(text)
        found = {term: _best_row(term, matched[term], rows) for term in terms}
        if old := [term for term in terms if term.has_old_key and not matched[term]]:
            old_keys = [as_key(term.keys[0]) for term in old]
            repaired = rows_of_old_keys(old_keys, self._all_spellings(), self.language, self._pattern)
            found |= zip(old, repaired, strict=True)
        return found

    def _all_spellings(self) -> pl.DataFrame:
        texts = self.table.select(key=self.keys, text=pl.concat_list(self.keys, spellings_of(self.table)))
        return texts.explode("text").with_columns(normalised(pl.col("text"))).unique()


def _as_table(terms: Mapping[str, JudgedTerm]) -> Matcher:
    """Terms by their keys, as the rows of a table that other terms can be looked for in."""
    rows = [
        (key, term.form, LIST_SEPARATOR.join(f"{text} (1)" for text in term.spellings))
        for key, term in terms.items()
    ]
    settings = {
        "lang": next((term.lang for term in terms.values() if term.lang), None),
        "pattern": next((term.pattern for term in terms.values() if term.pattern), None),
    }
    return Matcher(
        with_settings(pl.DataFrame(rows, ["candidate", "form", "variants"], orient="row"), settings)
    )


def _shared_keys(labels: pl.DataFrame) -> list[str]:
    """For labels without a row, a key that is the same where their terms are.

    The rows of one table stay apart, and so do the entries of one sheet. Earlier tables are looked for among
    later ones, and last come the terms that were only typed.
    """
    terms = terms_in(labels)
    origins: dict[tuple[int, str], list[JudgedTerm]] = defaultdict(list)
    for term, source in dict(zip(terms[::-1], labels["source"].reverse(), strict=True)).items():
        origins[(0, term.seen_in) if term.seen_in else (2, source) if source else (1, "")].append(term)
    known: dict[str, JudgedTerm] = {}
    keys: dict[JudgedTerm, str] = {}
    for origin in sorted(origins, key=lambda origin: origin[0]):
        group = origins[origin]
        found = _as_table(known).find(group) if known else [None] * len(group)
        for term, key in zip(group, found, strict=True):
            keys[term] = key or term.keys[-1]
            known.setdefault(keys[term], term)
    return [keys[term] for term in terms]


def with_rows(labels: pl.DataFrame, matcher: Matcher | None) -> pl.DataFrame:
    """A `label_frame` with `key`, with `in_table` where that is a row's key, and with `own_key`.

    Labels that find no row, or have no table to find it in, still share a key if their terms are the same.
    `own_key` names a term apart from the row that it found: it is the key of no other row.
    """
    keys = pl.Series(matcher.find(terms_in(labels)) if matcher else [None] * len(labels), dtype=pl.String)
    own_keys, in_table = labels["keys"].list.last(), keys.is_not_null()
    if matcher and len(moved := own_keys.filter(own_keys != keys)):
        is_taken = own_keys.is_in(matcher.rows_with(moved)["candidate"].implode())
        own_keys = labels["term"].zip_with(is_taken, own_keys)
    if len(rowless := keys.is_null().arg_true()):
        keys.scatter(rowless, _shared_keys(labels[rowless]))
    return labels.with_columns(key=keys, in_table=in_table, own_key=own_keys)
