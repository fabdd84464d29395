"""`collex cache`."""

from __future__ import annotations

from typing import Annotated

import typer

from collex.core.messages import counted
from collex.files.cache import DAYS_KEPT, CacheSummary, cache_summary, clear_cache


def _size(summary: CacheSummary) -> str:
    return f"{summary.size / 2**20:,.1f} MB" if summary.size >= 2**20 else counted(summary.size, "byte")


def command(
    clear: Annotated[
        bool,
        typer.Option("--clear", metavar="", help="Empty it, and remove the temporary files of killed runs."),
    ] = False,
) -> None:
    """Show or clear the cache of tagged text."""
    if clear:
        removed = clear_cache()
        entries = counted(removed.tagged, "entry", "entries")
        print(f"Removed {entries} ({_size(removed)}) from {removed.folder}.")
        return
    summary = cache_summary()
    print(f"Folder:          {summary.folder}")
    print(f"Size:            {_size(summary)}")
    print(f"Tagged text:     {counted(summary.tagged, 'entry', 'entries')}")
    print(f"An entry goes after {DAYS_KEPT} days without use. `collex cache --clear` removes all now.")
