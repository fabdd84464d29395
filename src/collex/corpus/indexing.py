"""Reading and tagging a corpus once, into shards.

A shard is named after its source and the settings, so a shard that exists need not be made again.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from collex.corpus.corpus import Block, Corpus, files_of
from collex.corpus.duplicates import digest_of
from collex.corpus.manifest import (
    SHARDS,
    IndexedFile,
    Manifest,
    Root,
    is_index,
    read_manifest,
    write_manifest,
)
from collex.corpus.shards import read_shard, write_shard
from collex.corpus.sources import Index, RawFile, Source
from collex.corpus.totals import Outline, Totals
from collex.errors import CollexError
from collex.messages import counted, log, progress
from collex.running import Runner
from collex.version import __version__

_OWN_FILE = re.compile(r"([0-9a-f]{24}-\d+-\d+|\.collex-[0-9a-f]+)\.parquet")


def prepare_folder(index: Path) -> Manifest:
    """What an earlier run left. A new index gets a manifest that marks it as unfinished."""
    try:
        if not is_index(index) and index.exists() and (not index.is_dir() or any(index.iterdir())):
            raise CollexError(f"{index} exists and is not an index. Name a new folder.")
        (index / SHARDS).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CollexError(f"{index} cannot be written: {error.strerror}. Choose another place.") from None
    manifest = read_manifest(index) if is_index(index) else Manifest()
    write_manifest(index, manifest)
    return manifest


def _entry(corpus: Corpus, source: Source) -> IndexedFile:
    [path] = files_of(source)
    status = path.stat()
    tagger = corpus.tagging.tagger.fingerprint if isinstance(source, RawFile) else None
    # ctime also moves when a file is changed and its mtime is set back.
    identity = (status.st_size, status.st_mtime_ns, status.st_ctime_ns, source, corpus.lang, corpus.parsed)
    stamp = hashlib.sha256(repr((identity, corpus.reading, tagger, __version__)).encode(errors="replace"))
    return IndexedFile(str(path), status.st_size, status.st_mtime_ns, stamp.hexdigest()[:24], [])


def _shard(block: Block, with_parse: bool, path: Path) -> Outline:
    if path.exists():
        return Outline.of(read_shard(path, with_parse=False))
    batch = block.read(with_parse)
    write_shard(batch, path)
    return Outline.of(batch)


def build_index(corpus: Corpus, index: Path, runner: Runner, overwrite: bool = False) -> None:
    if not corpus.paths or any(isinstance(source, Index) for source in corpus.sources):
        raise CollexError(
            "`collex index` reads corpus files. An index or a list of Docs can be used as it is."
        )
    folder = index.resolve() / SHARDS
    before = prepare_folder(index)
    if before.tagged and not corpus.tagged and not overwrite:
        raise CollexError(
            f"{index} is tagged, and this run would replace it with untagged text. "
            "Give --lang or --model again, or add --overwrite."
        )
    earlier = before.files
    done = {each.stamp: each for each in earlier if all((folder / name).exists() for name in each.shards)}
    entries = [_entry(corpus, source) for source in corpus.sources]
    work = [pair for pair in zip(corpus.sources, entries, strict=True) if pair[1].stamp not in done]
    for _, entry in work:
        entry.digest = digest_of(Path(entry.path))
    corpus.announce()
    if raw := [source for source, _ in work if isinstance(source, RawFile)]:
        corpus.tagging.prepare(raw, runner)
    corpus.report_skipped()
    shares, totals = [], Totals()

    def tasks() -> Iterator[tuple[Block, bool, Path]]:
        for source, entry in work:
            for number, block in enumerate(corpus.blocks_of([source], runner.block_size)):
                entry.shards.append(f"{entry.stamp}-{runner.block_size}-{number}.parquet")
                shares.append(block.share)
                yield block, corpus.parsed, folder / entry.shards[-1]

    with progress("Indexing", sum(entry.size for _, entry in work)) as advance:
        for number, outline in enumerate(runner.map(_shard, tasks())):
            totals.add(outline)
            advance(shares[number])
    if len(work) == len(entries):
        corpus.check(totals)
    else:
        totals.report_flaws(corpus.name)
    files = [done.get(entry.stamp, entry) for entry in entries]
    roots = [Root(str(path), str(path.resolve())) for path in corpus.paths]
    passed_over = sorted(set(map(str, corpus.seen)) - {entry.path for entry in files})
    traits = corpus.lang, corpus.tagged, corpus.parsed
    write_manifest(index, Manifest(True, *traits, corpus.settings, files, roots, passed_over))
    current = {name for each in files for name in each.shards}
    for path in folder.iterdir():
        if path.name not in current and _OWN_FILE.fullmatch(path.name):
            path.unlink()
    log.info(
        f"Indexed {counted(len(work), 'file')} ({counted(totals.tokens, 'token')}) in {index}; "
        f"{len(entries) - len(work):,} unchanged."
    )
