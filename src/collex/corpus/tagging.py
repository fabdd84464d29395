"""Raw text to batches. Tagging is the slow step, so each piece of text is tagged once and cached."""

from __future__ import annotations

import pickle
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from collex.arrays import changes, factorize, packs
from collex.cache import remove_unused
from collex.corpus.batch import FORM, Batch, parse_from
from collex.corpus.options import Reading
from collex.corpus.sources import RawFile
from collex.corpus.tagsets import Tagset, built_in
from collex.corpus.word_types import annotated
from collex.documents.notes import Notes, report_guesses
from collex.documents.plain import plain_text
from collex.documents.reading import Document, Unreadable, chunks, other_language, read_documents
from collex.errors import CollexError
from collex.messages import counted, log, progress, some
from collex.running import Runner
from collex.tagging.entries import Entries, frame_of, key_of, tagged_rows
from collex.tagging.taggers import Tagger, frame_from_docs, tagger_for

_CHUNK_CHARACTERS = 60_000
# Below this, starting processes that each load the model takes longer than it saves.
_CHARACTERS_WORTH_A_PROCESS = 100_000


def fine_tagset(lang: str | None, by_spacy: bool) -> Tagset | None:
    name = {"de": "stts", "en": "penn" if by_spacy else "c5", "nl": "cgn"}.get(lang or "")
    return built_in(name) if name else None


@dataclass(frozen=True)
class TaggedBlock:
    """Tokens as a tagger gives them. `names` has one for each `doc`, None where a document goes on."""

    frame: pl.DataFrame
    names: list[str | None]
    tagset: Tagset | None
    lang: str | None
    share: float = 0

    @property
    def tagged(self) -> bool:
        return bool(self.frame["upos"].is_not_null().any())

    @property
    def parsed(self) -> bool:
        return not self.frame["head"].has_nulls()

    def read(self, with_parse: bool) -> Batch:
        frame = self.frame
        ids, types = factorize(frame.select("form", "lemma", "upos", tag="xpos"))
        # Without a tagger, only the characters show what is punctuation.
        guess = pl.when(FORM.str.contains(r"^\p{P}+$")).then(pl.lit("PUNCT")).otherwise(pl.lit("X"))
        types = annotated(types.with_columns(pl.col("upos").fill_null(guess)), self.tagset, self.lang)[0]
        docs = frame["doc"].to_numpy()
        opened = [doc for doc, name in enumerate(self.names) if name is not None]
        batch = Batch(
            types,
            ids,
            np.flatnonzero(changes(frame["sentence"].to_numpy()) | changes(docs)),
            np.searchsorted(docs, opened),
            [name for name in self.names if name is not None],
            ~frame["space_after"].to_numpy(),
        )
        if not with_parse:
            return batch
        relations, labels = factorize(frame.select("deprel"))
        heads = frame["head"].fill_null(0).to_numpy()
        return replace(batch, parse=parse_from(batch, heads, relations, labels["deprel"]))


def block_of_docs(docs: list[Any], lang: str | None) -> TaggedBlock:
    frame, own = frame_from_docs(docs)
    names: list[str | None] = [f"Doc {number}" for number in range(1, len(docs) + 1)]
    return TaggedBlock(frame, names, fine_tagset(lang or own, by_spacy=True), lang or own)


@dataclass(frozen=True)
class Chunk:
    """Texts that are tagged together, and the key under which their tokens are cached."""

    key: str
    names: list[str | None]
    characters: int


class _Part(NamedTuple):
    chunk: Chunk
    rows: bytes
    share: float  # of its file's bytes, to show progress


class Tagging:
    """Tags files, and remembers where their tokens are cached."""

    def __init__(self, reading: Reading, skipped: list[str]) -> None:
        self.tagger = tagger_for(reading.lang, reading.model)
        self._reading, self._skipped = reading, skipped
        self._entries = Entries()
        self._has_said_lost = False
        self._chunks: dict[Path, list[Chunk]] = {}
        self._guesses: dict[str, list[str]] = {}

    def _documents(self, file: RawFile, notes: Notes) -> Iterator[Document]:
        lang, reading = self.tagger.lang, self._reading
        if file.texts is None:
            return read_documents(
                file.path, lang=lang, encoding=reading.encoding, text_column=reading.text_column, notes=notes
            )
        numbered = enumerate(file.texts, 1)
        return (
            Document(f"Text {number}", plain_text(text, lang)) for number, text in numbered if text.strip()
        )

    def _pieces(self, file: RawFile) -> Iterator[tuple[str | None, str]]:
        path, name, lang = file.path, file.name, self.tagger.lang
        foreign: dict[str, list[str]] = {}  # so that many rows of a table make one note
        notes = Notes()
        try:
            for document in self._documents(file, notes):
                label = document.name.replace(str(path), name, 1)
                if self.tagger.tagged and lang and (other := other_language(document.text, lang)):
                    foreign.setdefault(other, []).append(label)
                    continue
                for number, text in enumerate(chunks(document.text, _CHUNK_CHARACTERS)):
                    yield None if number else label, text
        except Unreadable as error:
            if not file.in_folder:
                raise
            self._skipped.append(f"{name} ({error.reason})")
        self._skipped += [f"{name} ({part})" for part in notes.left_out]
        for guess in notes.guesses:
            self._guesses.setdefault(guess, []).append(name)
        for other, labels in foreign.items():
            self._skipped.append(f"{some(labels)} (its language is {other}, not {lang})")

    def _chunks_of(self, file: RawFile) -> Iterator[tuple[Chunk, list[str]]]:
        for group in packs(self._pieces(file), lambda piece: len(piece[1]), _CHUNK_CHARACTERS / 2):
            names, texts = [name for name, _ in group], [text for _, text in group]
            yield Chunk(key_of(self.tagger, texts), names, sum(map(len, texts))), texts

    def _untagged(self, files: list[RawFile]) -> Iterator[tuple[Chunk, list[str]]]:
        """Note the chunks of each file, and yield those that the cache lacks, each once."""
        seen: set[str] = set()
        for file in files:
            own = self._chunks[file.path] = []
            for chunk, texts in self._chunks_of(file):
                own.append(chunk)
                if chunk.key not in seen and not self._entries.touch(chunk.key):
                    yield chunk, texts
                seen.add(chunk.key)
        report_guesses(self._guesses)

    def prepare(self, files: list[RawFile], runner: Runner) -> None:
        """Tag whatever of these files is not cached yet. Small files share a task."""
        # The texts wait on disk: all must be read first, to know how much work there is.
        waiting = [
            ([chunk for chunk, _ in task], runner.scratch.pickled([texts for _, texts in task]))
            for task in packs(self._untagged(files), lambda each: each[0].characters, _CHUNK_CHARACTERS / 2)
        ]
        remove_unused()  # only now, when the entries that this run needs count as used
        if not waiting:
            return
        self._entries.create_folder()
        total = sum(chunk.characters for task, _ in waiting for chunk in task)
        log.info(
            f"Tagging {counted(total, 'character')} with {self.tagger.name}. "
            f"The result is cached in {self._entries.folder}."
        )
        tasks = ((self.tagger, texts) for _, texts in waiting)
        most = 1 + total // _CHARACTERS_WORTH_A_PROCESS
        with progress("Tagging", total) as advance:
            results = runner.map_in_processes(_tag, tasks, self.tagger.memory, most)
            for entries, (task, _) in zip(results, waiting, strict=True):
                for chunk, rows in zip(task, entries, strict=True):
                    self._entries.write(chunk.key, rows)
                advance(sum(chunk.characters for chunk in task))

    def _rows_of(self, file: RawFile) -> Iterator[tuple[Chunk, bytes]]:
        """Each chunk's tokens, from the cache. What it has lost since `prepare` is tagged again."""
        texts: dict[str, list[str]] = {}
        for chunk in self._chunks[file.path]:
            rows = self._entries.read(chunk.key)
            if rows is None:
                texts = texts or {each.key: group for each, group in self._chunks_of(file)}
                if chunk.key not in texts:
                    raise CollexError(f"{file.name} changed while it was being read. Run the command again.")
                if not self._has_said_lost:
                    log.info("Tagging again what is damaged in the cache, or was removed from it just now.")
                    self._has_said_lost = True
                [rows] = tagged_rows(self.tagger, [texts[chunk.key]])
                self._entries.write(chunk.key, rows)
            yield chunk, rows

    def _parts(self, files: list[RawFile]) -> Iterator[_Part]:
        for file in files:
            characters = sum(chunk.characters for chunk in self._chunks[file.path])
            for chunk, rows in self._rows_of(file):
                yield _Part(chunk, rows, file.size * chunk.characters / max(characters, 1))

    def blocks(self, files: list[RawFile], size: int) -> Iterator[TaggedBlock]:
        """The tokens of files that were prepared, in blocks that take about `size` bytes."""
        tagset = fine_tagset(self.tagger.lang, self.tagger.model is not None)
        # A token takes more room as a row than as text.
        for parts in packs(self._parts(files), lambda part: 4 * part.chunk.characters, size):
            frame = frame_of([part.rows for part in parts], [len(part.chunk.names) for part in parts])
            names = [name for part in parts for name in part.chunk.names]
            yield TaggedBlock(frame, names, tagset, self.tagger.lang, sum(part.share for part in parts))


def _tag(tagger: Tagger, groups: Path) -> list[bytes]:
    return tagged_rows(tagger, pickle.loads(groups.read_bytes()))
