"""spaCy Docs, which bring their own tokens."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from typing_extensions import override

from collex.core.errors import CollexError
from collex.corpus.sources.base import BlockPlan, Contents, Source
from collex.corpus.sources.tagging import Passage, TaggedBlock
from collex.languages import Language
from collex.languages.tagsets import pipeline_tagset
from collex.tagging.pipelines import frame_from_docs


@dataclass(frozen=True, eq=False)
class SpacyDocs(Source):
    """A list of Docs. Each is a document of one segment, called by its number."""

    block: TaggedBlock

    @classmethod
    def of(cls, docs: list[Any], language: Language) -> SpacyDocs:
        """Raises `CollexError` if the Docs are not in the language that the user named."""
        frame, own = frame_from_docs(docs)
        if language and own and own is not language:
            raise CollexError(
                "The Docs are in {own}, not {language}. Leave out `lang`.", own=own, language=language
            )
        passages = [Passage(f"Doc {number}", {}, True, [0]) for number in range(1, len(docs) + 1)]
        return cls(TaggedBlock(frame, passages, pipeline_tagset(language or own), language or own))

    @property
    @override
    def name(self) -> str:
        return "The list of Docs"

    @property
    @override
    def size(self) -> int:
        return int(self.block.frame["form"].str.len_chars().sum())

    @property
    @override
    def contents(self) -> Contents:
        frame = self.block.frame
        tagged, parsed = bool(frame["upos"].is_not_null().any()), not frame["head"].has_nulls()
        return Contents("spaCy Docs", self.block.language, tagged, parsed)

    @classmethod
    @override
    def blocks(cls, alike: Sequence[SpacyDocs], plan: BlockPlan) -> Iterator[TaggedBlock]:
        return (replace(each.block, share=each.size, with_metadata=plan.with_metadata) for each in alike)
