"""The first pass, reduce side: all partial counts of some buckets to finished rows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from collex.arrays import Groups, shifted
from collex.counting.partial import KEYS, LISTED, SPELLINGS, Stream, pooled
from collex.counting.request import Request
from collex.keys import LIST_SEPARATOR, NO_SUPPLEMENT, counted_entry
from collex.patterns.occurrences import Spellings, key_texts
from collex.running.scratch import Columns, Scratch, Stored, loaded

MOST_VARIANTS = 20
MOST_SUPPLEMENTS = 5
# One text that defines CASE says nothing about thousands of *cases*.
_LEAST_NOTED_SHARE = 1 / 200


@dataclass(frozen=True)
class Reduced:
    rows: pl.DataFrame  # the candidates that pass the cut-off
    keys: Columns  # their word ids
    everything: Stored  # all keys, with the low and the high half of f
    occurrences: int
    types: int  # these three leave out what is not listed
    tokens: int
    hapaxes: int


def reduce(
    tables: dict[Stream, list[Stored]], request: Request, get_words: Callable[[], pl.Series], scratch: Scratch
) -> Reduced:
    [stream] = (stream for stream in tables if stream.name == KEYS)
    table, length, words = loaded(tables[stream]), stream.length, get_words()
    groups = Groups(list(table[:length]))
    f = groups.sum(table[length])
    keys = table[:length].take(groups.firsts, axis=1)
    sums = {name: pooled(groups, name, table[length + 4 + at]) for at, name in enumerate(stream.sums)}
    listed = sums.pop(LISTED, f)
    passing = np.flatnonzero((f >= request.min_freq) & (listed > 0))
    # The parts come in the order of the corpus, so a document that spans batches shows in adjacent rows.
    docs, first, last = table[length + 1 : length + 4].take(groups.order, axis=1)
    docs -= (first == shifted(last, -1)) & ~groups.opens
    own_keys = keys.take(passing, axis=1)
    rows = pl.DataFrame(
        {
            "candidate": key_texts(list(own_keys), words),
            **{f"w{slot}": words.gather(key) for slot, key in enumerate(own_keys, 1)},
            **{
                name: values.take(passing)
                for name, values in {"f": f, "docs": groups.sum_sorted(docs), **sums}.items()
            },
        }
    )
    for detail in (other for other in tables if other is not stream):
        counts = _details(loaded(tables[detail]), own_keys)
        if detail.name != SPELLINGS:
            usual = pl.col("f").sum().over("row") >= _LEAST_NOTED_SHARE * rows["f"].gather(counts["row"])
            rows = _with_rows(rows, _commonest(_as_texts(counts.filter(usual), words), detail.name))
        elif (piece := request.query.pattern.supplement_piece) is not None:
            rows = _with_rows(
                _with_rows(rows, _commonest(_as_texts(counts, words), "form")),
                _supplements(counts, piece, words),
            )
        else:
            rows = _with_rows(rows, _form_and_variants(rows, _as_texts(counts, words)))
    everything = scratch.keep(np.vstack([keys, f, f >> 32], dtype=np.uint32, casting="unsafe"))
    shown = f[listed > 0]
    return Reduced(
        rows, own_keys, everything, int(f.sum()), len(shown), int(shown.sum()), int(np.sum(shown == 1))
    )


def _details(table: Columns, keys: Columns) -> pl.DataFrame:
    """For the rows that have these keys: "row", the pieces "0", "1"…, "joints" and "f"."""
    key_names = [f"key{slot}" for slot in range(len(keys))]
    pieces = [str(piece) for piece in range(len(table) - len(keys) - 2)]
    details = pl.DataFrame(dict(zip([*key_names, *pieces, "joints", "f"], table, strict=True)))
    rows = pl.DataFrame(dict(zip(key_names, keys, strict=True))).with_row_index("row")
    return (
        details.join(rows, on=key_names)
        .group_by("row", *pieces, "joints")
        .agg(pl.col("f").cast(pl.Int64).sum())
    )


def _as_texts(details: pl.DataFrame, words: pl.Series) -> pl.DataFrame:
    pieces = [column.to_numpy() for column in details.select(r"^\d+$")]
    return details.select("row", "f", text=Spellings(pieces, details["joints"].to_numpy()).texts(words))


def _by_row(texts: pl.DataFrame) -> pl.DataFrame:
    """Each row's distinct texts: the commonest first, and equals in code-point order."""
    counts = texts.group_by("row", "text").agg(pl.col("f").sum())
    return counts.sort("row", "f", "text", descending=[False, True, False])


def _commonest(texts: pl.DataFrame, name: str) -> pl.DataFrame:
    return _by_row(texts).filter(pl.col("row").is_first_distinct()).select("row", pl.col("text").alias(name))


def _summaries(texts: pl.DataFrame, most: int) -> pl.DataFrame:
    entries = _by_row(texts).with_columns(entry=counted_entry(pl.col("text"), pl.col("f")))
    lists = entries.group_by("row").agg(
        pl.col("text", "f").first(), "entry", distinct=pl.len().cast(pl.Int64)
    )
    return lists.with_columns(pl.col("entry").list.head(most).list.join(LIST_SEPARATOR))


def _form_and_variants(rows: pl.DataFrame, texts: pl.DataFrame) -> pl.DataFrame:
    others = texts.group_by("row").agg(pl.col("f").sum())
    own = rows[others["row"]]
    as_key = others.select("row", f=own["f"] - pl.col("f"), text=own["candidate"]).filter(pl.col("f") > 0)
    summaries = _summaries(pl.concat([texts, as_key]), MOST_VARIANTS)
    return summaries.select("row", form="text", variants=pl.when(pl.col("distinct") > 1).then("entry"))


def _supplements(details: pl.DataFrame, piece: int, words: pl.Series) -> pl.DataFrame:
    texts = details.select("row", "f", text=words.gather(details[str(piece)]).replace("", NO_SUPPLEMENT))
    summaries = _summaries(texts, MOST_SUPPLEMENTS)
    return summaries.select("row", supplements="entry", n_supplements="distinct", commonest_supplement_f="f")


def _with_rows(rows: pl.DataFrame, additions: pl.DataFrame) -> pl.DataFrame:
    """More columns for the rows that `additions` numbers; empty for the rest."""
    numbers = pl.DataFrame({"row": pl.int_range(len(rows), dtype=pl.UInt32, eager=True)})
    return rows.hstack(numbers.join(additions, on="row", how="left", maintain_order="left").drop("row"))
