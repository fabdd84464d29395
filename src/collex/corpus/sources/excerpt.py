"""The sentences that a scan has set aside, as a source."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from typing_extensions import override

from collex.corpus.sources.base import Block, BlockPlan, Source


@dataclass(frozen=True, eq=False)
class Excerpt(Source):
    """Blocks that are ready. The corpus that they come from has said what they hold."""

    ready: Sequence[Block]
    name = "The excerpt"
    size = 0
    contents = None

    @classmethod
    @override
    def blocks(cls, alike: Sequence[Excerpt], plan: BlockPlan) -> Iterator[Block]:
        return (block for each in alike for block in each.ready)
