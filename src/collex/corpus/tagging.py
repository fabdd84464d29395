"""Raw text to batches. Tagging is the slow step, so each piece of text is tagged once and cached."""

from __future__ import annotations

import hashlib
import io
import pickle
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from collex.arrays import changes, factorize, packs
from collex.cache import cache_folder
from collex.corpus.batch import FORM, Batch, parse_from
from collex.corpus.options import Reading
from collex.corpus.sources import RawFile
from collex.corpus.tagsets import Tagset, built_in
from collex.corpus.word_types import annotated
from collex.documents.reading import Unreadable, chunks, other_language, read_documents
from collex.errors import CollexError
from collex.files import replacing
from collex.messages import counted, log, progress, some
from collex.running.runner import Runner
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
    """Texts that are tagged together, and the file that caches their tokens."""

    cached: Path
    names: list[str | None]
    characters: int


class Tagging:
    """Tags files, and remembers where their tokens are cached."""

    def __init__(self, reading: Reading, skipped: list[str]) -> None:
        self.tagger = tagger_for(reading.lang, reading.model)
        self._reading, self._skipped = reading, skipped
        self._folder = cache_folder() / "tagged"
        self._chunks: dict[Path, list[Chunk]] = {}

    def _pieces(self, file: RawFile) -> Iterator[tuple[str | None, str]]:
        path, name, lang, reading = file.path, file.name, self.tagger.lang, self._reading
        foreign: dict[str, list[str]] = {}  # so that many rows of a table make one note
        try:
            for document in read_documents(
                path, lang=lang, encoding=reading.encoding, text_column=reading.text_column
            ):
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
        for other, labels in foreign.items():
            self._skipped.append(f"{some(labels)} (its language is {other}, not {lang})")

    def _untagged(self, files: list[RawFile], share: dict[Path, float]) -> Iterator[tuple[Path, list[str]]]:
        """Note the chunks of each file, and yield those that the cache lacks."""
        for file in files:
            own = self._chunks[file.path] = []
            for group in packs(self._pieces(file), lambda piece: len(piece[1]), _CHUNK_CHARACTERS / 2):
                texts = [text for _, text in group]
                digest = hashlib.sha256(repr((self.tagger.fingerprint, texts)).encode()).hexdigest()
                chunk = Chunk(
                    self._folder / f"{digest[:40]}.parquet",
                    [label for label, _ in group],
                    sum(map(len, texts)),
                )
                own.append(chunk)
                if chunk.cached not in share and not chunk.cached.exists():
                    share[chunk.cached] = chunk.characters
                    yield chunk.cached, texts

    def prepare(self, files: list[RawFile], runner: Runner) -> None:
        """Tag whatever of these files is not cached yet."""
        sizes: dict[Path, float] = {}
        # The texts wait on disk: all must be read first, to know how much work there is.
        waiting = [(cached, runner.scratch.pickled(texts)) for cached, texts in self._untagged(files, sizes)]
        if not waiting:
            return
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise CollexError(
                f"The cache {self._folder} cannot be written: {error.strerror}. "
                "Set COLLEX_CACHE to another folder."
            ) from None
        total = int(sum(sizes.values()))
        log.info(
            f"Tagging {counted(total, 'character')} with {self.tagger.name}. "
            f"The result is cached in {self._folder}."
        )
        tasks = ((self.tagger, texts) for _, texts in waiting)
        most = 1 + total // _CHARACTERS_WORTH_A_PROCESS
        with progress("Tagging", total) as advance:
            frames = runner.map_in_processes(_tag, tasks, self.tagger.memory, most)
            for frame, (cached, _) in zip(frames, waiting, strict=True):
                with replacing(cached) as draft:
                    draft.write_bytes(frame)
                advance(sizes[cached])

    def blocks(self, files: list[RawFile], size: int) -> Iterator[TaggedBlock]:
        tagset = fine_tagset(self.tagger.lang, self.tagger.model is not None)
        frames: list[pl.DataFrame] = []
        names: list[str | None] = []
        filled = share = 0.0
        for path in (file.path for file in files):
            characters = sum(chunk.characters for chunk in self._chunks[path])
            for chunk in self._chunks[path]:
                frames.append(_cached(chunk.cached).with_columns(pl.col("doc") + len(names)))
                names += chunk.names
                filled += 4 * chunk.characters  # a token takes more room as a row than as text
                share += path.stat().st_size * chunk.characters / max(characters, 1)
                if filled >= size:
                    yield TaggedBlock(pl.concat(frames), names, tagset, self.tagger.lang, share)
                    frames, names, filled, share = [], [], 0, 0
        if frames:
            yield TaggedBlock(pl.concat(frames), names, tagset, self.tagger.lang, share)


def _tag(tagger: Tagger, texts: Path) -> bytes:
    buffer = io.BytesIO()
    tagger.tag(pickle.loads(texts.read_bytes())).write_parquet(buffer)
    return buffer.getvalue()


def _cached(path: Path) -> pl.DataFrame:
    try:
        return pl.read_parquet(path.read_bytes())
    except (OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
        path.unlink(missing_ok=True)
        raise CollexError(
            f"The cached file {path} was damaged and is now removed. Run the command again."
        ) from None
