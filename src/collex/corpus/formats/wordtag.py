"""word/TAG: a sentence a line, or a token a line with a line of = or a blank one between sentences."""

from __future__ import annotations

import re
from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from collex.core.arrays import Ints, Mask, mask_at, shifted
from collex.corpus.formats.base import BlockItems, FileSample, Format, ItemKind, Layout, kinds_of
from collex.corpus.formats.pieces import spaced_items

# Traits: a token a line, whose sentences end at blank lines or else at punctuation; and word_TAG.
_TOKEN_A_LINE, _BY_PUNCTUATION, _UNDERSCORE = "a token a line", "final", "_"
_WRAPPED = "wrapped"  # lines are filled to a width, and end no sentence
_FINAL = (".", "!", "?")
_RULE = r"^={3,}$"
# The tag follows the last slash, but for TreeTagger's IN/that.
_WORD_AND_TAG = r"^(?P<form>.+?)/(?P<tag>IN/that|[^/]+)$"
_WORD_UNDERSCORE_TAG = r"^(?P<form>.+)_(?P<tag>[^_]+)$"


def _items(lines: list[str]) -> list[str]:
    return [item for line in lines for item in line.split() if not re.match(_RULE, item)]


def _has_underscores(items: list[str]) -> bool:
    return sum(bool(re.search(r"._[^_a-z]{1,12}$", item[-14:])) for item in items) > 0.7 * len(items)


def _recognises(lines: list[str]) -> bool:
    text = "\n".join(lines)
    if text.count("/") + text.count("_") + text.count("===") < 0.7 * len(text.split()):  # as in prose
        return False
    items = _items(lines)
    tagged = sum(bool(re.search(r"./[^/]{1,40}$", item[-50:])) and "://" not in item for item in items)
    return tagged > 0.7 * len(items) or _has_underscores(items)


def _pattern(traits: tuple[str, ...]) -> str:
    return _WORD_UNDERSCORE_TAG if _UNDERSCORE in traits else _WORD_AND_TAG


def _is_wrapped(lines: list[str]) -> bool:
    """Whether most lines are full, and break off in mid-sentence, though the text has final punctuation."""
    breaks = [
        (line.rstrip(), after.split()[0]) for line, after in pairwise(lines) if line.strip() and after.strip()
    ]
    width = max((len(line) for line, _ in breaks), default=0)
    full = [line for line, word in breaks if len(line) + len(word) >= 0.9 * width]
    open_ended = sum(any(map(str.isalnum, re.split("[/_]", line.split()[-1])[0])) for line in full)
    has_stops = any(item[0] in _FINAL and item[1:2] in "/_" for item in _items(lines))
    return (
        has_stops and width <= 200 and len(full) >= 0.8 * len(breaks) and open_ended > max(0.6 * len(full), 2)
    )


def _describe_layout(layout: Layout) -> list[str]:
    if _BY_PUNCTUATION in layout.traits:
        return ["sentences end at final punctuation"]
    return ["sentences end at blank lines" if _TOKEN_A_LINE in layout.traits else "a sentence a line"]


def _sample(lines: list[str]) -> FileSample:
    items = _items(lines)
    traits: tuple[str, ...] = (_UNDERSCORE,) if _has_underscores(items[:100]) else ()
    pattern = re.compile(_pattern(traits))
    rows = [list(match.groups()) for item in items if (match := pattern.match(item[-200:]))]
    sizes = [len(_items([line])) for line in "\n".join(lines).strip().split("\n")]
    if sum(size > 1 for size in sizes) <= sizes.count(1) / 20:
        traits += (_TOKEN_A_LINE,) if 0 in sizes else (_TOKEN_A_LINE, _BY_PUNCTUATION)
    elif _is_wrapped(lines):
        traits += (_WRAPPED, _BY_PUNCTUATION)
    return FileSample(rows, ("form", "tag"), traits)


def _sentence_end(layout: Layout) -> bytes:
    if _WRAPPED in layout.traits:
        return rb"(?:\n|\s[.!?][/_][^\s/_]++)[ \t\r]*\n"
    if _TOKEN_A_LINE not in layout.traits:
        return rb"\n"
    final = rb"|[.!?][/_][^\s/_]++" if _BY_PUNCTUATION in layout.traits else b""
    return rb"\n(?:={3,}%s)?[ \t\r]*\n" % final


def _with_split_words_joined(
    types: pl.DataFrame, ids: Ints, kinds: NDArray[np.uint8], line_ends: Mask
) -> pl.DataFrame:
    """GENIA has words with a space in them: `HIV- 1/NN`. A plain word without a tag stays a broken line."""
    halves = np.flatnonzero((kinds == ItemKind.BROKEN) & ~line_ends & shifted(kinds == ItemKind.WORD, 1))
    halves = halves[types["item"].gather(ids[halves]).str.contains(r"^[^/]*[\d-][^/]*$").to_numpy()]
    whole = types[ids[halves + 1]].with_columns(
        form=pl.lit(types["item"].gather(ids[halves])) + " " + pl.col("form")
    )
    ids[halves + 1] = len(types) + np.arange(len(halves))
    kinds[halves] = ItemKind.IGNORED
    return pl.concat([types, whole])


def _read(data: bytes, layout: Layout, with_parse: bool) -> BlockItems:
    ids, types, line_ends = spaced_items(data)
    item = pl.col("item")
    types = types.with_columns(item.str.extract_groups(_pattern(layout.traits)).struct.unnest())
    kinds = kinds_of(
        types,
        ids,
        (item == "", ItemKind.IGNORED),
        (item.str.contains(_RULE), ItemKind.SENTENCE_END),
        (pl.col("tag").is_null(), ItemKind.BROKEN),
    )
    types = _with_split_words_joined(types, ids, kinds, line_ends)
    ends = np.flatnonzero(line_ends)
    if _TOKEN_A_LINE in layout.traits or _WRAPPED in layout.traits:
        items_so_far = np.cumsum(kinds != ItemKind.IGNORED)[ends]
        ends = ends[items_so_far == shifted(items_so_far, -1, 0)]
    if _BY_PUNCTUATION in layout.traits:
        final = types["form"].is_in(_FINAL).fill_null(False)
        ends = np.append(ends, np.flatnonzero(final.to_numpy().take(ids)))
    words = types.select("form", pl.col("tag").alias(layout.columns.roles[-1]))
    return BlockItems(
        words, ids, kinds, "word/TAG for every word", line_ends, opens_sentence=mask_at(ends + 1, len(ids))
    )


WORDTAG = Format("word/TAG", (), _recognises, _sample, _sentence_end, _read, _describe_layout)
