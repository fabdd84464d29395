"""What identifies a candidate, and the stable order among candidates that tie."""

from __future__ import annotations

import unicodedata

import numpy as np
import polars as pl
from numpy.typing import NDArray

# A cell of the columns `variants` and `supplements` reads "T cells (12) | T-cell (3)".
LIST_SEPARATOR = " | "
NO_SUPPLEMENT = "∅"


def normalised(text: pl.Expr) -> pl.Expr:
    """Text as keys hold it: NFC, lower case, single spaces."""
    lower = text.str.normalize("NFC").str.replace_all("İ", "i", literal=True).str.to_lowercase()
    return lower.str.replace_all(r"\s+", " ").str.strip_chars(" ")


def as_key(text: str) -> str:
    """As `normalised`, for one word or phrase that a user typed."""
    # Without a UTF-8 locale, Python hands on the bytes of an argument as surrogates.
    text = text.encode(errors="surrogateescape").decode(errors="replace")
    return " ".join(unicodedata.normalize("NFC", text).replace("İ", "i").lower().split())


def row_keys(candidates: pl.Series) -> pl.Series:
    """What labels call rows: their normalised keys. An acronym keeps its capitals beside its homograph."""
    written = pl.col("written")
    rows = candidates.to_frame("written").with_columns(key=normalised(written))
    cased = rows.filter(written != pl.col("key"), written.str.contains(r"\p{Lu}{2}"))["key"]
    twins = rows.filter(written.is_in(cased.implode()))["key"]
    is_apart = pl.col("key").is_in(twins.implode()) & written.str.contains(r"\p{Lu}{2}")
    return rows.select(key=pl.when(is_apart).then(written).otherwise("key")).to_series()


def counted_entry(text: pl.Expr, count: pl.Expr) -> pl.Expr:
    """An entry of a cell like `variants`: "T cells (12)"."""
    return pl.format("{} ({})", text, count)


def listed_texts(cell: pl.Expr) -> pl.Expr:
    """The texts of a `variants` or `supplements` cell, as a list without the counts."""
    return cell.str.extract_all(r"(?s).+? \(\d+\)( \| |$)").list.eval(
        pl.element().str.replace(r" \(\d+\)( \| )?$", "")
    )


def mix(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """SplitMix64's finaliser (Steele, Lea & Flood 2014)."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))


def tie_hash(keys: pl.Series, seed: int = 0) -> NDArray[np.uint64]:
    """A hash of each key and the seed that no version or machine changes. Ties are ordered by it.

    It starts from mix(mix(seed) + length in bytes), and mixes in the UTF-8 bytes eight at a time.
    """
    keys = keys.fill_null("")
    left = keys.str.len_bytes().to_numpy().astype(np.int64)
    data = keys.str.join("").cast(pl.Binary).item() + bytes(8)
    words = np.ndarray(len(data) - 7, dtype="<u8", buffer=data, strides=(1,))
    masks = np.array([2 ** (8 * size) - 1 for size in range(9)], dtype=np.uint64)
    hashes = mix(mix(np.array([seed % 2**64], dtype=np.uint64)) + left.astype(np.uint64))
    rows, offsets = np.arange(len(keys)), np.cumsum(left) - left
    while len(rows):
        hashes[rows] = mix(hashes[rows] ^ (words[offsets] & masks[np.minimum(left, 8)]))
        longer = np.flatnonzero(left > 8)
        rows, offsets, left = rows[longer], offsets[longer] + 8, left[longer] - 8
    return hashes


def fingerprint(candidates: pl.Series) -> str:
    """Tells one set of candidates from another, whatever their order."""
    return f"{int(tie_hash(candidates).sum()):016x}"


def shuffled(candidates: pl.Series, seed: int) -> NDArray[np.intp]:
    """Row indices in a random order that depends only on the keys and the seed."""
    # Mixed once more, or the sample would favour the rows that win ties.
    return np.argsort(mix(tie_hash(candidates, seed)))


def without_accents(texts: pl.Expr) -> pl.Expr:
    """For sorting and searching. What is left stays decomposed, so compare it only with its like."""
    return texts.str.normalize("NFD").str.replace_all(r"\p{Mn}", "")
