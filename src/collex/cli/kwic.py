"""`collex kwic`."""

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
from collex.cli.terminal import print_concordance


@options_from("kwic")
def command(
    corpus: CorpusArgument,
    candidate: Annotated[str, Argument(metavar="QUERY", help="A word or phrase; with --table, a candidate.")],
    output: Annotated[Path | None, output_option("TABLE", "Save the lines as a table.")] = None,
    **options: Any,
) -> None:
    """Show each occurrence of a word, phrase or candidate in its context."""
    from collex.tables import table_destination

    destination = destination_of(table_destination, output, options, corpus)
    lines = collex.kwic(corpus, candidate, **options)
    if destination:
        collex.write_table(lines, destination)
    else:
        print_concordance(lines.rows())
