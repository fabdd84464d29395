"""An open corpus: what it offers, and a way to run a function on each of its batches."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from collex.arrays import packs
from collex.corpus.batch import Batch
from collex.corpus.changes import report_changes
from collex.corpus.duplicates import without_duplicates
from collex.corpus.formats import FORMATS
from collex.corpus.language_check import in_language
from collex.corpus.languages import language_code
from collex.corpus.manifest import SHARDS
from collex.corpus.options import Reading
from collex.corpus.reading import TextBlock
from collex.corpus.recognition import TokenFile
from collex.corpus.shards import ShardBlock
from collex.corpus.sources import Index, RawFile, Source, find_sources, name_and_path
from collex.corpus.spans import Span, spans
from collex.corpus.tagsets import recorded_tagset
from collex.corpus.texts import Texts, texts_in
from collex.corpus.totals import Outline, Place, Totals
from collex.documents.notes import NO_TEXT
from collex.errors import CollexError
from collex.files import PathLike, expanded, is_path, readable
from collex.languages import Language, language
from collex.messages import counted, log, progress, some
from collex.outputs import paths_among
from collex.privacy import without_folders
from collex.running import Runner

if TYPE_CHECKING:
    from collex.corpus.tagging import Tagging

Result = TypeVar("Result")
CorpusLike = PathLike | Texts | Iterable[Any]  # paths, a frame or series of texts, or spaCy Docs

_MOST_SKIPPED_NAMED = 50
_SHARD_EXPANSION = 8  # a shard holds about as many tokens as this many times its size in CoNLL-U


class Block(Protocol):
    """A task's share of the corpus."""

    @property
    def share(self) -> float: ...

    def read(self, with_parse: bool) -> Batch: ...


def _on_batch(
    block: Block, with_parse: bool, function: Callable[..., Result], *arguments: Any
) -> tuple[Result, Outline]:
    batch = block.read(with_parse)
    return function(batch, *arguments), Outline.of(batch)


class Corpus:
    def __init__(self, corpus: CorpusLike, reading: Reading) -> None:
        self.reading = replace(reading, lang=reading.lang and language_code(reading.lang))
        texts = texts_in(corpus, self.reading.text_column)
        single = texts or is_path(corpus) or hasattr(corpus, "has_annotation")
        given: list[Any] = [corpus] if single else list(corpus)  # type: ignore[arg-type]
        self.totals = Totals()  # known after the first scan
        docs, self.paths = None, []
        if given and all(hasattr(each, "has_annotation") for each in given):
            from collex.corpus.tagging import block_of_docs

            own = {doc.lang_ for doc in given} - {"", "xx"}
            if self.reading.lang and own and self.reading.lang not in own:
                raise CollexError(f"The Docs are in {min(own)}, not {self.reading.lang}. Leave out `lang`.")
            docs = block_of_docs(given, self.reading.lang)
        elif given and all(is_path(each) for each in given):
            self.paths = expanded(given)
        elif not texts:
            raise CollexError(
                "A corpus is a path, a list of paths, collex.Texts, a frame or series of texts, or spaCy "
                "Docs."
            )
        self.name = (
            some([str(path) for path in self.paths], 3) or f"The list of {'texts' if texts else 'Docs'}"
        )
        found = find_sources(self.paths, self.reading)
        self._skipped, self.seen = found.skipped, found.seen
        self.sources = in_language(
            without_duplicates(found.found, self._skipped), self.reading, self._skipped
        )
        if texts:
            self.sources = [RawFile(Path(self.name), self.name, in_folder=False, texts=texts.texts)]
        self._skipped += [
            f"{each.file.name} ({NO_TEXT})"
            for each in self.sources
            if isinstance(each, TokenFile) and each.is_empty
        ]
        offers = [self._offer(source) for source in self.sources if not _is_blank(source)]
        self._blocks: Sequence[Block] = [docs] if docs else []  # in place of the sources' own
        if docs:
            offers.append(("spaCy Docs", docs.lang, docs.tagged, docs.parsed))
        self.lang = self._language({lang for _, lang, _, _ in offers if lang})
        self.tagged = all(tagged for _, _, tagged, _ in offers)
        self.parsed = bool(offers) and all(parsed for _, _, _, parsed in offers)
        self._has_some_parse = any(parsed for _, _, _, parsed in offers)
        self._contents = Counter(description for description, _, _, _ in offers)

    def _language(self, found: set[str]) -> str | None:
        for index in self._indexes:
            if self.reading.lang and index.manifest.lang not in (None, self.reading.lang):
                raise CollexError(
                    f"The index {index.path.name} was made for the language {index.manifest.lang}, not "
                    f"{self.reading.lang}. Leave out --lang, or index the corpus again with it."
                )
        if self.reading.lang or len(found) < 2:
            return self.reading.lang or next(iter(found), None)
        raise CollexError(f"{self.name} mixes languages ({', '.join(sorted(found))}). Name one with --lang.")

    def _offer(self, source: Source) -> tuple[str, str | None, bool, bool]:
        """A description, the language, and whether there are tags and a parse."""
        if isinstance(source, Index):
            return "index", source.manifest.lang, source.manifest.tagged, source.manifest.parsed
        if isinstance(source, RawFile):
            tagger = self.tagging.tagger
            return f"raw text through {tagger.name}", tagger.lang, tagger.tagged, tagger.parses
        columns = source.layout.columns
        tagsets = ["UPOS"] * ("upos" in columns.roles) + ([columns.tagset.title] if columns.tagset else [])
        facts = [FORMATS[source.layout.format].title, f"{' and '.join(tagsets) or 'no'} tags"]
        facts += ["lemmas"] * bool({"lemma", "lempos"} & set(columns.roles)) + ["parsed"] * columns.parsed
        facts += FORMATS[source.layout.format].guesses(source.layout)
        facts += [source.encoding.note] * source.encoding.guessed
        return ", ".join(facts), columns.lang, columns.tagged, columns.parsed

    @property
    def language(self) -> Language:
        """The language with its traits, which may be the unknown one."""
        return language(self.lang)

    @cached_property
    def tagging(self) -> Tagging:
        from collex.corpus.tagging import Tagging

        return Tagging(self.reading, self._skipped)

    @property
    def raw_files(self) -> list[RawFile]:
        return [source for source in self.sources if isinstance(source, RawFile)]

    @property
    def _indexes(self) -> list[Index]:
        return [source for source in self.sources if isinstance(source, Index)]

    @property
    def settings(self) -> dict[str, Any]:
        """What it takes to read the corpus the same way again."""
        given = self.reading.recorded()
        given |= {"tagset": recorded_tagset(self.reading.tagset)} if self.reading.tagset else {}
        return without_folders({"corpus": [str(path) for path in self.paths], **given, "lang": self.lang})

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files and folders that no result of this corpus may replace, those behind an index included."""
        originals = [Path(root.path) for index in self._indexes for root in index.manifest.roots]
        return paths_among(self.paths, originals, self.reading.tagset)

    def document_titles(self, names: Iterable[str]) -> list[str]:
        """Documents' names as results show them: without the folders above the corpus."""
        given = [*self.paths, *(Path(root.given) for index in self._indexes for root in index.manifest.roots)]
        folders = sorted({str(path).removesuffix(path.name) for path in given}, key=len, reverse=True)
        above = re.compile("|".join(re.escape(readable(folder)) for folder in folders))
        return [name[found.end() :] if (found := above.match(name)) else name for name in names]

    def require_tags(self, purpose: str) -> None:
        if self.tagged:
            return
        if self.raw_files and not self.tagging.tagger.tagged:
            raise CollexError(
                f"{self.raw_files[0].name} is raw text, and {purpose} needs word classes. "
                "Name its language with --lang de, en or nl, or a spaCy pipeline with --model. "
                "For a sentence a line, see --format tokens."
            )
        indexed = any(not index.manifest.tagged for index in self._indexes)
        remedy = "index its text again with" if indexed else "have it tagged with --format text"
        raise CollexError(
            f"{self.name} has text without tags, and {purpose} needs word classes. "
            f"Use --pattern ngrams or window, or {remedy} --lang LANGUAGE."
        )

    def announce(self) -> None:
        kinds = "; ".join(
            f"{kind} ({counted(n, 'file')})" if n > 1 else kind for kind, n in self._contents.items()
        )
        log.info(f"Reading {self.name}: {kinds or 'no text'}; language {self.lang or 'unknown'}.")
        models = {index.manifest.settings.get("model") for index in self._indexes}
        if self.reading.model and not self.raw_files and self.reading.model not in models:
            log.warning(f"--model is not used: it tags raw text, and {self.name} has none.")
        for index in self._indexes:
            report_changes(index)
        if self._has_some_parse and not self.parsed:
            log.warning(f"Only some files of {self.name} have a parse, so collex goes by the tags alone.")

    def report_skipped(self) -> None:
        if self._skipped:
            named = some([f"\n  {each}" for each in sorted(self._skipped)], _MOST_SKIPPED_NAMED)
            log.warning(f"Skipped:{named}")

    def blocks_of(self, sources: Iterable[Source], size: int) -> Iterator[Block]:
        """Small neighbours of one layout share a block, and a large file makes many."""

        def sort_of(source: Source) -> object:
            return source.layout if isinstance(source, TokenFile) else type(source)

        for _, group in groupby(sources, sort_of):
            alike = list(group)
            if isinstance(alike[0], TokenFile):
                layout = alike[0].layout
                end, bulk = FORMATS[layout.format].sentence_end(layout), FORMATS[layout.format].bulk
                files = (each.file for each in alike if isinstance(each, TokenFile))
                pieces: Iterator[Span] = (
                    span for file in files for span in spans(file, end, int(bulk * size))
                )
                for pack in packs(pieces, lambda span: span.size, bulk * size / 2):
                    yield TextBlock(pack, layout, self.lang, self.reading.skip_bad)
            elif isinstance(alike[0], RawFile):
                yield from self.tagging.blocks([each for each in alike if isinstance(each, RawFile)], size)
            else:
                shards = (path for each in alike if isinstance(each, Index) for path in _shards(each))
                for paths in packs(shards, _size, size / _SHARD_EXPANSION):
                    yield ShardBlock(paths, sum(map(_size, paths)))

    def with_blocks(self, blocks: Sequence[Block]) -> Corpus:
        """A part of this corpus, once it has been scanned."""
        part = copy(self)
        part._blocks = blocks
        return part

    def scan(
        self,
        runner: Runner,
        label: str,
        function: Callable[..., Result],
        *arguments: Any,
        with_parse: bool = False,
    ) -> Iterator[tuple[Result, Place]]:
        """`function(batch, *arguments)` for each batch, in the order of the corpus."""
        first = not self.totals.tokens
        if first:
            self.announce()
            if self.raw_files:
                self.tagging.prepare(self.raw_files, runner)
            self.report_skipped()
        totals, shares = Totals(), []

        def tasks() -> Iterator[tuple[Any, ...]]:
            for block in self._blocks or self.blocks_of(self.sources, runner.block_size):
                shares.append(block.share)
                yield block, with_parse, function, *arguments

        with progress(label, self.size) as advance:
            for number, (result, outline) in enumerate(runner.map(_on_batch, tasks())):
                yield result, totals.add(outline)
                advance(shares[number])
        if first:
            self.check(totals)
            self.totals = totals

    def check(self, totals: Totals) -> None:
        totals.report_flaws(self.name)
        if not totals.tokens:
            raise CollexError(
                f"{self.name} is empty: it has no words, so no candidates. Name files that hold text."
            )

    @cached_property
    def size(self) -> int:
        """Bytes on disk."""
        in_memory = sum(file.size for file in self.raw_files if file.texts)
        return in_memory or sum(_size(path) for source in self.sources for path in files_of(source))


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _shards(index: Index) -> list[Path]:
    return [index.path / SHARDS / name for file in index.manifest.files for name in file.shards]


def files_of(source: Source) -> list[Path]:
    if isinstance(source, Index):
        return _shards(source)
    return [name_and_path(source)[1]]


def _is_blank(source: Source) -> bool:
    return isinstance(source, TokenFile) and source.blank
