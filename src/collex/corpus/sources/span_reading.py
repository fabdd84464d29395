"""From spans of a tagged or tokenised file to a batch."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import polars as pl

from collex.core import limits
from collex.core.arrays import Ints, mask_at
from collex.core.errors import CollexError
from collex.core.messages import Message
from collex.corpus.batch import Batch, Flaws, metadata_frame, parse_from
from collex.corpus.formats import FORMATS
from collex.corpus.formats.base import BlockItems, ItemKind, Layout
from collex.corpus.sources.spans import Span
from collex.corpus.word_types import annotate_types
from collex.languages import Language

# Files that were joined have byte order marks in the middle. Before a tab or a slash, one is a token.
_INNER_BOM = re.compile(rb"\xef\xbb\xbf(?<![^\n]...)(?![\t/])")


class _Opening(NamedTuple):
    item: int
    is_marked: bool  # by a line of its own, and not only by the start of a file
    span: int
    name: str


@dataclass(frozen=True)
class TextBlock:
    """One span of a large file, or several small files of one layout."""

    spans: tuple[Span, ...]
    layout: Layout
    language: Language
    skip_bad: bool

    @property
    def share(self) -> float:
        """Its bytes on disk."""
        return sum(span.share for span in self.spans)

    def read(self, with_parse: bool) -> Batch:
        """Its sentences. Raises `CollexError` at the first broken line, unless `skip_bad`."""
        pieces = [span.read() for span in self.spans]
        first_lines = np.cumsum([0, *(piece.count(b"\n") for piece in pieces[:-1])])
        data = b"".join(pieces)
        if self.layout.format != "tokens" and b"\xef" in data:  # there, all but white space is a token
            data = _INNER_BOM.sub(b"", data)
        items, undecodable = self._items(data, with_parse and self.layout.columns.parsed)
        faults = self._faults(items, undecodable)
        if faults and not self.skip_bad:
            item = min(faults)
            line = item if items.line_ends is None else int(items.line_ends[:item].sum())
            raise self._error(
                line,
                first_lines,
                Message("{fault}.", "Correct it, or leave it out with {--skip-bad}.", fault=faults[item]),
            )
        items.kinds[list(faults)] = ItemKind.BROKEN
        return self._batch(items, first_lines)

    def _error(self, line: int, first_lines: Ints, message: Message) -> CollexError:
        which = _span_of(line, first_lines)
        span = self.spans[which]
        line = span.file.line_at(span.offset) + line - first_lines[which]
        return CollexError("{file}, line {line}: {message}", file=span.file.name, line=line, message=message)

    def _items(self, data: bytes, with_parse: bool) -> tuple[BlockItems, list[int]]:
        """The items, and the lines that are not text."""
        read = FORMATS[self.layout.format].read
        if b"\0" not in data:
            try:
                return read(data, self.layout, with_parse), []
            except pl.exceptions.ComputeError:
                pass  # Polars does not say where the invalid UTF-8 is
        lines = data.split(b"\n")
        undecodable = [
            n
            for n, line in enumerate(lines)
            if b"\0" in line or line.decode(errors="ignore").encode() != line
        ]
        for number in undecodable:
            lines[number] = b"?"
        return read(b"\n".join(lines), self.layout, with_parse), undecodable

    def _faults(self, items: BlockItems, undecodable: list[int]) -> dict[int, Message]:
        faults = dict.fromkeys(
            np.flatnonzero(items.kinds == ItemKind.BROKEN).tolist(),
            Message("expected {expected}", expected=items.expected),
        )
        sizes = items.types["form"].str.len_bytes().fill_null(0)
        if (sizes > limits.MAX_TOKEN_CHARACTERS).any():
            too_long = (
                items.types["form"].str.len_chars().fill_null(0) > limits.MAX_TOKEN_CHARACTERS
            ).to_numpy()
            message = Message(
                "a token is longer than the limit of {limit:,} characters", limit=limits.MAX_TOKEN_CHARACTERS
            )
            faults |= dict.fromkeys(np.flatnonzero(too_long[items.ids]).tolist(), message)
        message = Message(
            "this is not text in the encoding that the file starts in ({--encoding} names another)"
        )
        return faults | dict.fromkeys(_first_items(items, np.array(undecodable, dtype=int)).tolist(), message)

    def _batch(self, items: BlockItems, first_lines: Ints) -> Batch:
        # Few items are not words, so their places among the words come from counting those few.
        is_word = items.kinds == ItemKind.WORD
        others = np.flatnonzero(~is_word)
        kinds, size = items.kinds[others], len(is_word) - len(others)

        def place(at: Ints) -> Ints:
            return at - np.searchsorted(others, at)

        places = others - np.arange(len(others))
        openings = self._openings(items, others[kinds == ItemKind.DOCUMENT], first_lines)
        opening_items = [each.item for each in openings]
        document_starts = place(np.array(opening_items, dtype=np.intp))
        starts: list[Ints] = [np.array([0]), places[kinds >= ItemKind.SENTENCE_END], document_starts]
        if items.opens_sentence is not None:
            starts.append(place(np.flatnonzero(items.opens_sentence)))
        sentence_starts = np.flatnonzero(mask_at(np.concatenate(starts), size))
        glued = None if items.glued is None else items.glued[is_word]
        if (kinds == ItemKind.GLUE).any():
            glued = mask_at(places[(kinds == ItemKind.GLUE) & (places > 0)] - 1, size)
        types, unknown = annotate_types(items.types, self.layout.columns.tagset, self.language)
        batch = Batch(
            types,
            items.ids[is_word] if len(others) else items.ids,
            sentence_starts,
            document_starts,
            [each.name for each in openings],
            glued,
            metadata=self._metadata(openings, first_lines),
        )
        if items.line_ends is None and (batch.sentence_sizes > limits.MAX_SENTENCE_TOKENS).any():
            start = sentence_starts[np.argmax(batch.sentence_sizes > limits.MAX_SENTENCE_TOKENS)]
            message = Message(
                "a sentence is longer than the limit of {limit:,} tokens. Mark where sentences end.",
                limit=limits.MAX_SENTENCE_TOKENS,
            )
            raise self._error(int(np.flatnonzero(is_word)[start]), first_lines, message)
        unparsed = 0
        if items.heads is not None and items.relations is not None:
            (relations, labels), heads = items.relations, items.heads[is_word]
            batch = replace(batch, parse=parse_from(batch, heads, relations[is_word], labels))
            unparsed = int(np.count_nonzero(heads < 0))
        if (kinds == ItemKind.BROKEN).any():
            batch = _without_broken(batch, items, others[kinds == ItemKind.BROKEN], opening_items)
        stray = sum(span.metadata.stray_lines for span in self.spans if span.metadata)
        flaws = Flaws(_counted_tags(batch, unknown), unparsed_tokens=unparsed, stray_metadata=stray)
        return replace(batch, flaws=batch.flaws + flaws)

    def _openings(self, items: BlockItems, marks: Ints, first_lines: Ints) -> list[_Opening]:
        """The documents that open here, in order: one with each file, and one at each of the `marks`."""
        firsts = enumerate(zip(_first_items(items, first_lines).tolist(), self.spans, strict=True))
        openings = [
            _Opening(at, False, own, span.file.title) for own, (at, span) in firsts if not span.offset
        ]
        owners = np.searchsorted(first_lines, marks, side="right") - 1
        for at, own, name in zip(marks.tolist(), owners.tolist(), items.document_names, strict=False):
            openings.append(_Opening(at, True, own, name or self.spans[own].file.title))
        return sorted(openings)

    def _metadata(self, openings: list[_Opening], first_lines: Ints) -> pl.DataFrame | None:
        found = [span.metadata for span in self.spans if span.metadata]
        if not found:
            return None
        # Only a block's first span can continue a document, since only a file's last span is small.
        of_documents = [{**self.spans[0].file.metadata, **found[0].first} if self.spans[0].offset else {}]
        for at, is_marked, own, _ in openings:
            given = found[own].by_line.get(at - first_lines[own], {}) if is_marked else found[own].first
            of_documents.append({**self.spans[own].file.metadata, **given})
        return metadata_frame(of_documents)


def _span_of(line: int, first_lines: Ints) -> int:
    return int(np.searchsorted(first_lines, line, side="right")) - 1


def _first_items(items: BlockItems, lines: Ints) -> Ints:
    """The first item of each of these lines."""
    if items.line_ends is None or not lines.any():
        return lines
    return np.append(0, np.flatnonzero(items.line_ends) + 1)[lines]


def _without_broken(batch: Batch, items: BlockItems, broken: Ints, documents: list[int]) -> Batch:
    """Leave out each sentence with a broken line: closing the gap would make false neighbours."""
    opens = (items.kinds >= ItemKind.SENTENCE_END) | (
        False if items.opens_sentence is None else items.opens_sentence
    )
    opens[documents] = True
    stretch = np.cumsum(opens)
    spoiled = np.isin(stretch[items.kinds == ItemKind.WORD][batch.sentence_starts], stretch[broken])
    rest = batch.with_sentences(~spoiled)
    lines = broken if items.line_ends is None else np.searchsorted(np.flatnonzero(items.line_ends), broken)
    return replace(rest, flaws=Flaws({}, len(np.unique(lines)), len(batch) - len(rest)))


def _counted_tags(batch: Batch, tags: pl.Series) -> dict[str, int]:
    if tags.null_count() == len(tags):
        return {}
    counts = Counter[str]()
    occurrences = pl.DataFrame({"tag": tags, "n": np.bincount(batch.tokens, minlength=len(tags))})
    for tag, count in occurrences.drop_nulls().filter(pl.col("n") > 0).iter_rows():
        counts[tag] += count
    return counts
