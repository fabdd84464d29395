from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

from collex.cli.options import READING, CorpusArgument, with_options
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
    **options: Any,
) -> None:
    """Show what goes with a word: its collocates by pattern, with examples."""
    from collex.api.profile import check_profile_destination, profile
    from collex.files import check_not_an_input

    if output:
        check_not_an_input(output, corpus, options["tagset"])
        check_profile_destination(output)
    result = profile(corpus, word, min_freq=min_freq, top=top, **options)
    if output:
        result.save(output)
        log.info(f"Wrote the profile to {output}.")
        return
    for title, rows in result.groups().items():
        shown = rows.select("form", "f", rows["log_dice"].round(1), "example")
        print_table(shown.columns, shown.rows(), title)
