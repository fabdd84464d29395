from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

from collex.cli.options import PATTERN, READING, CorpusArgument, OverwriteOption, with_options
from collex.cli.terminal import print_concordance


@with_options(PATTERN, READING)
def command(
    corpus: CorpusArgument,
    candidate: Annotated[str, typer.Argument(metavar="CANDIDATE", help="Its key, or any of its spellings.")],
    table: Annotated[
        Path | None,
        typer.Option("--table", metavar="TABLE", help="Search with the settings that made this table."),
    ] = None,
    limit: Annotated[int | None, typer.Option(metavar="N", help="Show only the first lines.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Save the lines as a table.")
    ] = None,
    overwrite: OverwriteOption = False,
    **options: Any,
) -> None:
    """Show each counted occurrence of a candidate in its context."""
    from collex.api.kwic import kwic
    from collex.cli.output import destination_of
    from collex.tables import write_table

    destination = destination_of(output, overwrite, corpus, table, options["tagset"])
    lines = kwic(corpus, candidate, table=table, limit=limit, **options)
    if destination:
        write_table(lines, destination)
    else:
        print_concordance(lines.rows())
