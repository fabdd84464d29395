"""Which row of a table a label means. The page, agreement, evaluation, learning and export all ask here.

Labels come as a frame like that of `Store.current`. A row is named by its key, which is its normalised
`candidate`.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

import polars as pl

from collex.core.keys import LIST_SEPARATOR, as_key, fingerprint, listed_texts, normalised, row_keys
from collex.core.table import settings_of, with_settings
from collex.labels.endings import by_endings, by_verb_lemma
from collex.labels.store import says_anything
from collex.languages import language_named
from collex.tables.matching import as_keys, language_of, matches

# What a judgement keeps of its row, so that it can find it again under another key, or with no table.
TABLE_ROW = pl.Struct(
    {
        "key": pl.String,
        "spellings": pl.List(pl.String),
        "table": pl.String,  # the same for rows of one table
        "lang": pl.String,
        "target_lang": pl.String,
        "pattern": pl.String,
    }
)
# Who wrote an entry into a sheet may have inflected it. A row of a table is as collex wrote it.
TYPED = pl.col("source").is_not_null() & pl.col("shown").eq("") & pl.col("table_row").is_null()

_TELLING_COLUMNS = {"supplements": "pnv", "abbreviation": "terms"}  # for a table without settings
_CLUES = ("candidate", "entry", "shown", "table_row", "source")
_FOUND = {"place": pl.get_index_type(), "key": pl.String}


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


def stored_row(field: str) -> pl.Expr:
    """A field of the row that each label keeps, or null."""
    return pl.col("table_row").str.json_decode(TABLE_ROW).struct.field(field)


def _each_variant(rows: pl.DataFrame) -> pl.DataFrame:
    """A row for each normalised `variant`. On a whole table this is far quicker than `listed_texts`."""
    variant = pl.col("variant")
    rows = rows.with_columns(variant=pl.col("variants").str.strip_suffix(")").str.split(f"){LIST_SEPARATOR}"))
    rows = rows.drop("variants").explode("variant").with_columns(variant.str.strip_chars_end("0123456789"))
    return rows.filter(variant.str.ends_with(" (")).with_columns(normalised(variant.str.strip_suffix(" (")))


def _typed_form(entry: str, key: str | None, spellings: list[str] | None) -> str | None:
    if spellings is None or not entry:
        return None
    attested = (
        (each for each in spellings if each == entry),
        (each for each in spellings if as_key(each) == as_key(entry)),
    )
    is_written_out = entry != key and not entry.islower() and not entry.isupper()
    return next(chain(*attested), entry if is_written_out else None)


class Matcher:
    """A table, ready to be asked which rows labels mean. `lang` serves where it records no language."""

    def __init__(self, table: pl.DataFrame, lang: str | None = None) -> None:
        self.table = table
        self.keys = row_keys(table["candidate"].cast(pl.String))
        recorded = settings_of(table)
        self.language = language_of(table) or language_named(lang)
        telling = (pattern for column, pattern in _TELLING_COLUMNS.items() if column in table.columns)
        self._settings = {
            "lang": self.language.code,
            "pattern": recorded.get("pattern") or next(telling, None),
        }
        if target_lang := recorded.get("target_lang"):
            self._settings["target_lang"] = target_lang
        self._triples = self._settings["pattern"] == "pnv"
        self._searched: dict[tuple[str | None, ...], str | None] = {}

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

    def describe(self, keys: pl.Series) -> pl.DataFrame:
        """What a judgement keeps of these rows: `key`, `shown` and `table_row`."""
        rows = self.rows_with(keys)
        about = {"table": self.fingerprint, **self._settings}
        described = [
            json.dumps({"key": key, "spellings": spellings, **about}, ensure_ascii=False)
            for key, spellings in rows.select("candidate", spellings_of(rows)).iter_rows()
        ]
        return rows.select(key="candidate", shown="shown", table_row=pl.Series(described, dtype=pl.String))

    def typed_forms(self, labels: pl.DataFrame) -> pl.Series:
        """For labels with their rows' `key`: the form that each one's entry stands for, or null.

        An entry that the corpus lacks and that has no capital may be a key, whose words are lemmas.
        """
        rows = self.rows_with(labels["key"])
        rows = rows.select("written_key", key="candidate", spellings=spellings_of(rows))
        known = labels.select("key", "entry").join(rows, on="key", how="left", maintain_order="left")
        forms = (_typed_form(*row) for row in known.select("entry", "written_key", "spellings").iter_rows())
        return pl.Series("typed_form", forms, pl.String).set(~labels.select(TYPED).to_series(), None)

    @cached_property
    def distinct_keys(self) -> pl.Series:
        """In the table's order."""
        return self.keys.unique(maintain_order=True)

    @cached_property
    def fingerprint(self) -> str:
        """The same for tables with the same keys."""
        return fingerprint(self.distinct_keys)

    def prepare(self) -> None:
        """Work out now what the first question would wait for."""
        _ = self.fingerprint, self._acronyms

    def find(self, labels: pl.DataFrame) -> pl.Series:
        """The key of each label's row. Null where there is none, or where it could be either of two."""
        found = self._as_own_keys(labels)
        strays = (~found.is_in(self._among(found))).arg_true()
        if strays.is_empty():
            return found
        clues = labels[strays].select(_CLUES)
        new = clues.filter(pl.Series([each not in self._searched for each in clues.iter_rows()]))
        if len(new):
            self._searched.update(zip(new.iter_rows(), self._search(new), strict=True))
        return found.scatter(
            strays, pl.Series([self._searched[each] for each in clues.rows()], dtype=pl.String)
        )

    @cached_property
    def _acronyms(self) -> pl.DataFrame:
        """Each `acronym` whose `lower` case is the key of another row, with the `key` of its own row."""
        rows = pl.DataFrame({"key": self.keys, "acronym": self.keys})
        if {"abbreviation", "variants"} <= {*self.table.columns}:
            short, variants = (self.table[name].cast(pl.String) for name in ("abbreviation", "variants"))
            is_merged = pl.lit(variants).str.contains(pl.lit(short + " ("), literal=True).fill_null(False)
            rows = pl.concat([rows, pl.DataFrame({"key": self.keys, "acronym": short}).filter(is_merged)])
        rows = rows.filter(pl.col("acronym").str.contains(r"\p{Lu}")).with_columns(
            lower=normalised(pl.col("acronym"))
        )
        return rows.filter(rows["lower"].is_in(self._among(rows["lower"]))).unique("lower", keep="first")

    def _as_own_keys(self, labels: pl.DataFrame) -> pl.Series:
        """The labels' keys.

        One that was judged or typed in capitals means the acronym, where there are both.
        """
        lower = normalised(pl.col("candidate"))
        if self._acronyms.is_empty():
            return labels.select(key=lower).to_series()
        seen = pl.concat_str(
            "candidate", "entry", "shown", stored_row("key"), separator="\n", ignore_nulls=True
        )
        both = labels.select(lower=lower, seen=seen).join(
            self._acronyms, on="lower", how="left", maintain_order="left"
        )
        is_acronym = pl.col("seen").str.contains(pl.col("acronym"), literal=True)
        return both.select(key=pl.when(is_acronym).then("key").otherwise("lower")).to_series()

    def _among(self, keys: pl.Series) -> pl.Series:
        """Those that the table has, as one list. Hashing the few is quicker than hashing the table."""
        return self.keys.filter(self.keys.is_in(keys.implode())).implode()

    def _search(self, labels: pl.DataFrame) -> pl.Series:
        """For labels whose key the table lacks. Each stops at the first step that finds any row."""
        labels = labels.with_row_index("place").with_columns(
            typed=TYPED, written=pl.coalesce(pl.col("entry").replace("", None), "candidate")
        )
        found = pl.DataFrame(schema=_FOUND)
        steps = (self._by_row_key, self._by_form, self._by_spellings, self._as_written, self._by_endings)
        for step in (*steps, self._by_verb_lemma, self._by_form_cell):
            left = labels.join(found, on="place", how="anti")
            if len(left):
                found = pl.concat([found, step(left).select(*_FOUND).unique()])
        sure = found.unique("place", keep="none")
        return labels.join(sure, on="place", how="left", maintain_order="left")["key"]

    @cached_property
    def _spellings(self) -> pl.DataFrame:
        """Each row's `key` with each `text` that it goes by. `usual` marks the key itself and the form."""
        form = self.table.select(normalised(shown_form(self.table))).to_series()
        usual = pl.DataFrame({"key": self.keys, "text": form})
        parts = [
            usual.with_columns(text=normalised(pl.col("key"))),
            usual.filter(pl.col("text") != pl.col("key")),
        ]
        if {"headword", "form"} <= {*self.table.columns}:
            commonest = usual.with_columns(text=as_keys(self.table["form"].cast(pl.String)))
            parts.append(commonest.filter(pl.col("text") != form, pl.col("text") != pl.col("key")))
        parts = [part.with_columns(usual=True) for part in parts]
        if "variants" in self.table.columns:
            listed = usual.with_columns(variants=self.table["variants"].cast(pl.String)).drop_nulls()
            others = _each_variant(listed).filter(
                pl.col("variant") != pl.col("key"), pl.col("variant") != pl.col("text")
            )
            parts.append(others.select("key", text="variant", usual=False))
        return pl.concat(parts)

    def _spelled(self, texts: pl.DataFrame) -> pl.DataFrame:
        texts = texts.with_columns(normalised(pl.col("text")))
        return texts.join(self._spellings.filter(pl.col("text").is_in(texts["text"].implode())), on="text")

    def _by_row_key(self, labels: pl.DataFrame) -> pl.DataFrame:
        rows = labels.select("place", stored_row("key"))
        return rows.filter(rows["key"].is_in(self._among(rows["key"])))

    def _by_form(self, labels: pl.DataFrame) -> pl.DataFrame:
        return self._spelled(labels.drop_nulls("table_row").select("place", text="shown"))

    def _by_form_cell(self, labels: pl.DataFrame) -> pl.DataFrame:
        """Last, since a sheet's form may have been corrected to the spelling of another row."""
        return self._spelled(labels.filter(pl.col("table_row").is_null()).select("place", text="shown"))

    def _by_spellings(self, labels: pl.DataFrame) -> pl.DataFrame:
        # A rare spelling in common proves nothing: *leaves* belongs to both `leaf` and `leave`.
        texts = labels.select("place", text=stored_row("spellings")).explode("text")
        return self._spelled(texts).filter("usual")

    def _as_written(self, labels: pl.DataFrame) -> pl.DataFrame:
        """The key or entry among the rows' spellings, whatever its capitals, apostrophes and hyphens."""
        labels = labels.filter(pl.col("table_row").is_null())
        # One triple's form can be another's key, so only an entry with a capital is taken for a form.
        is_key = pl.col("typed") & ~pl.col("written").str.contains(r"\p{Lu}") & self._triples
        found = [pl.DataFrame(schema=_FOUND)]
        for (key_only,), part in labels.group_by(is_key):
            rows = self.keys.to_frame().with_columns(text="key") if key_only else self._spellings
            # With no language nothing is lemmatised, which would take *training* for `train`.
            plain = with_settings(rows.select(candidate="text"), {"pattern": self._settings["pattern"]})
            pairs = matches(plain, part["written"])
            found.append(
                pl.DataFrame([part["place"].gather(pairs["entry"]), rows["key"].gather(pairs["row"])])
            )
        return pl.concat(found)

    def _by_endings(self, labels: pl.DataFrame) -> pl.DataFrame:
        """A guess, and so only for labels that keep no spellings."""
        labels = labels.filter(pl.col("table_row").is_null(), ~(pl.col("typed") & self._triples))
        if labels.is_empty():
            return pl.DataFrame(schema=_FOUND)
        texts = labels.select("place", "typed", text=normalised(pl.col("written")))
        return by_endings(texts, self._spellings, self.language, self._settings["pattern"])

    def _by_verb_lemma(self, labels: pl.DataFrame) -> pl.DataFrame:
        texts = labels.filter(~pl.col("typed")).select("place", text=normalised(pl.col("candidate")))
        rows = by_verb_lemma(texts, self.language, self._settings["pattern"])
        return rows.filter(rows["key"].is_in(self._among(rows["key"])))


def _tables_in(labels: pl.DataFrame) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    """The labels of each table, the latest table first, with as much of that table as they keep."""
    kept = labels.with_columns(row=pl.col("table_row").str.json_decode(TABLE_ROW)).drop_nulls("row")
    for _, part in kept.reverse().group_by(pl.col("row").struct.field("table"), maintain_order=True):
        rows = part.select(pl.col("row").struct.unnest())
        yield part, rows.with_columns(form=pl.col("spellings").list.first())


def _table_of(rows: pl.DataFrame) -> pl.DataFrame:
    variants = pl.col("spellings").list.eval(pl.element() + " (1)").list.join(LIST_SEPARATOR)
    settings = {name: rows[name].drop_nulls().first() for name in ("lang", "pattern")}
    return with_settings(rows.select(candidate="key", form="form", variants=variants), settings)


def _keys_without_table(labels: pl.DataFrame) -> pl.Series:
    """The same key for labels that mean one row, going by the rows that they keep.

    Rows of one table stay apart. Those of an earlier table are looked for among the later ones.
    """
    labels = labels.with_row_index("at")
    keys = labels.select(key=pl.coalesce(stored_row("key"), normalised(pl.col("candidate")))).to_series()
    known: pl.DataFrame | None = None
    for part, rows in _tables_in(labels):
        if known is not None:
            found = Matcher(_table_of(known)).find(part)
            keys.scatter(part["at"], found.fill_null(rows["key"]))
            rows = pl.concat([known, rows.filter(found.is_null())])
        known = rows.unique("key", keep="first", maintain_order=True)
    bare = labels.filter(pl.col("table_row").is_null())
    if known is not None and len(bare):
        keys.scatter(bare["at"], Matcher(_table_of(known)).find(bare).fill_null(keys.gather(bare["at"])))
    return keys


def _plurals_as_singulars(labels: pl.DataFrame) -> pl.Expr:
    """With no spellings and no language to go by, one annotator's typed *hind legs* is another's `hind leg`.

    Not so if anyone has judged both, which shows that they are two candidates.
    """
    key = pl.col("key")
    singular = key.str.strip_suffix("s")
    judged_both = (key.n_unique().over("annotator", singular) > 1).any().over(singular)
    bare = labels.filter(pl.col("table_row").is_null())["key"].implode()
    return pl.when(TYPED & singular.is_in(bare) & ~judged_both).then(singular).otherwise(key)


def with_rows(labels: pl.DataFrame, matcher: Matcher | None) -> pl.DataFrame:
    """The labels that say anything, each with `key`, and with `in_table` where that is a row's key.

    Labels that find no row, or have no table to find it in, still share a key if they mean the same.
    """
    labels = labels.filter(says_anything())
    keys = matcher.find(labels) if matcher else pl.repeat(None, len(labels), dtype=pl.String, eager=True)
    labels = labels.with_columns(in_table=keys.is_not_null())
    if len(rowless := keys.is_null().arg_true()):
        keys.scatter(rowless, _keys_without_table(labels[rowless]))
    labels = labels.with_columns(key=keys)
    return labels if matcher else labels.with_columns(key=_plurals_as_singulars(labels))
