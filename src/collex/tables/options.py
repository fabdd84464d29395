"""The options of every verb that reads a table or a list."""

from __future__ import annotations

from dataclasses import dataclass

from collex.options import Options, option


@dataclass(frozen=True)
class Decoding(Options):
    """How to read text files."""

    encoding: str | None = option(
        None, "The encoding of text files, where it is not recognised.", metavar="NAME"
    )
