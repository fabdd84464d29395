"""From the translation memories among a corpus's files to its two sides."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from collex.core.messages import Message, some, warn
from collex.corpus.options import Reading
from collex.corpus.sources.base import FileSource, Source
from collex.corpus.sources.memory import MemoryFile
from collex.corpus.sources.tagged import TokenFile
from collex.corpus.tagging import Tagging
from collex.documents.memories.memory import SOURCE, TARGET, Overview
from collex.documents.memories.sides import Combinations, chosen_sides, tags_in
from collex.documents.notes import NO_TEXT
from collex.documents.unreadable import Unreadable
from collex.files.access import content_suffix


def with_sides(
    sources: Sequence[Source], named: Sequence[Path], reading: Reading, skipped: list[Message]
) -> list[Source]:
    """The sources, with each memory set to read the source side.

    Args:
        sources: All that were found.
        named: The paths that the user gave.
        reading: Has the languages that the user named.
        skipped: Gains the files that are left out, each with the reason.
    """
    sources = _of_one_kind(sources, named, reading, skipped)
    overviews = _overviews([each for each in sources if isinstance(each, MemoryFile)], skipped)
    sided = _sided(overviews, reading, skipped) if overviews else {}
    found = (sided.get(each) if isinstance(each, MemoryFile) else each for each in sources)
    return list(filter(None, found))


def _of_one_kind(
    sources: Sequence[Source], named: Sequence[Path], reading: Reading, skipped: list[Message]
) -> list[Source]:
    """Folders give their documents or their memories: those that there are more of, unless the user says."""
    sources = [each for each in sources if not (isinstance(each, TokenFile) and each.is_empty)]
    memories = [each for each in sources if isinstance(each, MemoryFile) and each.in_folder]
    documents = [each for each in sources if not (isinstance(each, MemoryFile) or each.translation)]
    left_out: Sequence[Source]
    if reading.target_lang or len(memories) > len(documents):
        paths = {path.resolve() for path in named}
        left_out = [
            each for each in documents if isinstance(each, FileSource) and each.file.path not in paths
        ]
        reason = Message("a document among translation memories")
    else:
        left_out = memories
        reason = Message("a translation memory among documents; {--target-lang} reads the memories")
    skipped += [Message("{each} ({reason})", each=each.name, reason=reason) for each in left_out]
    gone = set(left_out)
    return [each for each in sources if each not in gone]


def _overviews(files: Sequence[MemoryFile], skipped: list[Message]) -> dict[MemoryFile, Overview]:
    overviews = {}
    for file in files:
        try:
            overview = file.memory.overview()
        except Unreadable as error:
            if not file.in_folder:
                raise error.renamed(file.name) from None
            skipped.append(Message("{file} ({reason})", file=file.name, reason=error.reason))
            continue
        if overview.samples:
            overviews[file] = overview
        else:
            skipped.append(Message("{file} ({no_text})", file=file.name, no_text=NO_TEXT))
    return overviews


def _tags(overviews: dict[MemoryFile, Overview], reading: Reading) -> dict[MemoryFile, dict[str, str]]:
    """A file that is too short to show a language takes the one that all others have on that side."""
    tags = {file: tags_in(each, reading.lang, reading.target_lang) for file, each in overviews.items()}
    for key in (SOURCE, TARGET):
        usual = {own[key] for own in tags.values() if own.get(key, key) != key}
        for own in tags.values():
            if len(usual) == 1 and own.get(key) == key:
                [own[key]] = usual
    return tags


def _sided(
    overviews: dict[MemoryFile, Overview], reading: Reading, skipped: list[Message]
) -> dict[MemoryFile, MemoryFile]:
    tags, name = _tags(overviews, reading), some([file.name for file in overviews], 3)
    combinations: Combinations = Counter()
    for file, overview in overviews.items():
        for keys, count in overview.combinations.items():
            combinations[tuple(tags[file][key] for key in keys)] += count
    source, target = chosen_sides(combinations, reading.lang, reading.target_lang, name)
    sided = {}
    for file, own in tags.items():
        found = set(own.values())
        has_no_other = found <= set(source.tags)
        if has_no_other and target and content_suffix(file.file.path) == ".pot":
            skipped.append(
                Message("{file} (a template, whose texts the translations have too)", file=file.name)
            )
        elif has_no_other or (target and found & set(source.tags) and found & set(target.tags)):
            sided[file] = replace(file, tags=own, side=source, source=source)
        else:
            skipped.append(
                Message("{file} (its languages are {values})", file=file.name, values=", ".join(own.values()))
            )
    if target and any(tags[file][key] in target.tags for file in sided for key in overviews[file].samples):
        tagging = Tagging(Reading(where=reading.where), [], of_translations=True)
        return {
            file: replace(each, translation=replace(each, side=target, tagging=tagging))
            for file, each in sided.items()
        }
    if target:
        warn(
            "{name} has no finished translation into {tag}, so only its source is read.",
            name=name,
            tag=target.tags[0],
        )
    return sided
