"""From the translation memories among a corpus's files to its two sides."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from collex.corpus.options import Reading
from collex.corpus.sources.base import Source
from collex.corpus.sources.memory import MemoryFile
from collex.corpus.tagging import Tagging
from collex.documents.memories.memory import Overview
from collex.documents.memories.sides import Combinations, chosen_sides, tags_in
from collex.documents.notes import NO_TEXT
from collex.documents.unreadable import Unreadable
from collex.messages import some


def with_sides(sources: Sequence[Source], reading: Reading, skipped: list[str]) -> list[Source]:
    """The sources, with each memory set to read the source side. What is left out is added to `skipped`."""
    overviews = _overviews([each for each in sources if isinstance(each, MemoryFile)], skipped)
    sided = _sided(overviews, reading, skipped) if overviews else {}
    found = (sided.get(each) if isinstance(each, MemoryFile) else each for each in sources)
    return list(filter(None, found))


def _overviews(files: Sequence[MemoryFile], skipped: list[str]) -> dict[MemoryFile, Overview]:
    overviews = {}
    for file in files:
        try:
            overview = file.memory.overview()
        except Unreadable as error:
            if not file.in_folder:
                raise Unreadable(file.name, *error.args[1:]) from None
            skipped.append(f"{file.name} ({error.reason})")
            continue
        if overview.samples:
            overviews[file] = overview
        else:
            skipped.append(f"{file.name} ({NO_TEXT})")
    return overviews


def _sided(
    overviews: dict[MemoryFile, Overview], reading: Reading, skipped: list[str]
) -> dict[MemoryFile, MemoryFile]:
    tags = {file: tags_in(each, reading.lang, reading.target_lang) for file, each in overviews.items()}
    combinations: Combinations = Counter()
    for file, overview in overviews.items():
        for keys, count in overview.combinations.items():
            combinations[tuple(tags[file][key] for key in keys)] += count
    name = some([file.name for file in overviews], 3)
    source, target = chosen_sides(combinations, reading.lang, reading.target_lang, name)
    tagging = Tagging(Reading(where=reading.where), [], of_translations=True)
    sided = {}
    for file, own in tags.items():
        sided[file] = replace(file, tags=own, side=source, source=source)
        if target:
            sided[file] = replace(sided[file], translation=replace(sided[file], side=target, tagging=tagging))
    return sided
