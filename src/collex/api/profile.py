"""What goes with a word."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

import polars as pl

from collex.api.options import CorpusOptions, opened, require_at_least
from collex.candidates.choice import as_key
from collex.candidates.collocates import collocates
from collex.candidates.lookup import commonest_lemma
from collex.corpus import CorpusLike
from collex.errors import CollexError
from collex.files import PathLike
from collex.messages import log
from collex.outputs import Destination, destination_for
from collex.table import Table, origin_of, with_settings


def _is_page(path: PathLike) -> bool:
    return Path(path).suffix.lower() in (".html", ".htm")


def profile_destination(path: PathLike, overwrite: bool = False, inputs: Sequence[Path] = ()) -> Destination:
    """Fail now, before the long work, if a profile may not be written to `path`."""
    from collex.tables import table_destination

    return (Destination if _is_page(path) else table_destination)(path, overwrite, inputs)


@dataclass(frozen=True)
class Profile:
    word: str
    table: Table

    def groups(self) -> dict[str, pl.DataFrame]:
        return {str(title): rows for (title,), rows in self.table.group_by("group", maintain_order=True)}

    def html(self) -> str:
        from collex.report.profile import profile_page

        return profile_page(self.word, self.groups(), self.table.settings)

    def save(self, path: PathLike | Destination, *, overwrite: bool = False) -> None:
        """Write a page (.html), or a table in any format.

        With `overwrite`, it also replaces a file that collex did not write, or that was edited since.
        """
        from collex.report.page import write_page
        from collex.tables import write_table

        destination = destination_for(path, overwrite, origin_of(self.table).inputs)
        if _is_page(destination.path):
            write_page(self.html(), destination)
        else:
            write_table(self.table, destination)

    def _repr_html_(self) -> str:
        from collex.report.page import in_frame

        return in_frame(self.html())


def profile(
    corpus: CorpusLike, word: str, *, min_freq: int = 2, top: int = 12, **options: Unpack[CorpusOptions]
) -> Profile:
    """A word's collocates by pattern, ranked by logDice, each with its usual form and an example."""
    require_at_least(1, min_freq=min_freq, top=top)
    headword = as_key(word)
    if not headword:
        raise CollexError("Name the word to profile.")
    with opened(corpus, options) as (source, runner):
        rows = collocates(source, headword, min_freq, top, runner)
        if (
            rows.is_empty()
            and (lemma := commonest_lemma(source, headword, runner))
            and as_key(lemma) != headword
        ):
            log.info(f"{word} is a form of {lemma}.")
            word, headword = lemma, as_key(lemma)
            rows = collocates(source, headword, min_freq, top, runner)
    if rows.is_empty() and " " in headword:
        raise CollexError(
            f"A profile is of one word. For {word!r}, try `collex kwic`, or profile a part of it."
        )
    if rows.is_empty():
        raise CollexError(
            f"{word!r} has no collocate with f ≥ {min_freq} in {source.name}. "
            "Check its spelling, or lower --min-freq."
        )
    own = {"word": headword, "min_freq": min_freq, "top": top, "corpus_tokens": source.totals.tokens}
    return Profile(word, with_settings(rows, source.settings | own, source.inputs))
