"""`collex profile`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

from typer import Argument

import collex
from collex.cli.declaring import (
    CorpusArgument,
    destination_of,
    options_from,
    output_option,
)
from collex.cli.terminal import print_table
from collex.messages import log


@options_from("profile")
def command(
    corpus: CorpusArgument,
    word: Annotated[str, Argument(metavar="WORD", help="The headword.")],
    output: Annotated[Path | None, output_option("PAGE.html", "A page, or a table in any format.")] = None,
    **options: Any,
) -> None:
    """Show what goes with a word: its collocates by pattern, with examples."""
    from collex.report.profile import profile_destination

    destination = destination_of(profile_destination, output, options, corpus)
    result = collex.profile(corpus, word, **options)
    if destination:
        result.save(destination)
        log.info(f"Wrote the profile to {output}.")
        return
    for title, rows in result.groups().items():
        shown = rows.select("form", "f", rows["log_dice"].round(1), "example")
        print_table(shown.columns, shown.rows(), title)
