"""`--pairing`, which several patterns have."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import ClassVar, Self

from collex.core.errors import CollexError
from collex.core.messages import Message, either
from collex.options import option
from collex.patterns.declaration import PatternOptions


@dataclass(frozen=True)
class PairingOptions(PatternOptions):
    """A pattern's own class names the pairings that it has, and its default where there is no parse."""

    pairings: ClassVar[tuple[str, ...]]
    without_parse: ClassVar[str]

    pairing: str | None = option(
        None,
        "Which words go together. For pnv: sentence, clause or dependency. For adjn: adjacent, phrase or "
        "dependency. Default: dependency with a parse or a parser, else the second.",
        metavar="P",
        choices=("sentence", "clause", "adjacent", "phrase", "dependency"),
        label="Pairing",
    )

    def completed(self, corpus_name: Message, parsed: bool) -> Self:
        """With the best pairing that the corpus allows, unless one was named."""
        if self.pairing and self.pairing not in self.pairings:
            raise CollexError(
                "This pattern has no pairing {pairing}. Choose from {pairings}.",
                pairing=self.pairing,
                pairings=", ".join(self.pairings),
            )
        if self.pairing == "dependency" and not parsed:
            raise CollexError(
                "{corpus_name} has no parse.",
                either(
                    terminal="Use {--pairing:{without_parse}}, or parse raw text with {--model}.",
                    page="Use {--pairing:{without_parse}}.",
                    without_parse=self.without_parse,
                ),
                corpus_name=corpus_name,
            )
        return replace(self, pairing=self.pairing or ("dependency" if parsed else self.without_parse))

    def reads_parse(self) -> bool:
        """Only the pairing by dependency does."""
        return self.pairing == "dependency"

    def title_suffix(self) -> str:
        """The pairing."""
        return f"{self.pairing} pairing"
