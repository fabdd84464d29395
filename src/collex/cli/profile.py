from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

from collex.cli.options import READING, CorpusArgument, OverwriteOption, with_options
from collex.cli.terminal import print_table
from collex.messages import log


@with_options(READING)
def command(
    corpus: CorpusArgument,
    word: Annotated[str, typer.Argument(metavar="WORD", help="The headword.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="PAGE.html", help="A page, or a table in any format."),
    ] = None,
    min_freq: Annotated[int, typer.Option(metavar="N", help="Keep what occurs at least so often.")] = 2,
    top: Annotated[int, typer.Option(metavar="N", help="Collocates in each group.")] = 12,
    overwrite: OverwriteOption = False,
    **options: Any,
) -> None:
    """Show what goes with a word: its collocates by pattern, with examples."""
    from collex.api.profile import profile, profile_destination
    from collex.outputs import paths_among

    inputs = paths_among(corpus, options["tagset"])
    destination = profile_destination(output, overwrite, inputs) if output else None
    result = profile(corpus, word, min_freq=min_freq, top=top, **options)
    if destination:
        result.save(destination)
        log.info(f"Wrote the profile to {output}.")
        return
    for title, rows in result.groups().items():
        shown = rows.select("form", "f", rows["log_dice"].round(1), "example")
        print_table(shown.columns, shown.rows(), title)
