"""`collex export`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import collex
from collex.cli.declaring import (
    options_from,
    output_option,
)
from collex.messages import counted, log


@options_from("export")
def command(
    table: Annotated[Path, Argument(help="The candidates that were judged.")],
    labels: Annotated[
        list[Path], Option(metavar="FILE", help="A label store or label file. Repeat for more.")
    ],
    more_labels: Annotated[list[Path] | None, Argument(hidden=True, metavar="")] = None,
    *,
    output: Annotated[Path, output_option("GLOSSARY", "The file to write: .xlsx, .csv, .tsv or .tbx.")],
    **options: Any,
) -> None:
    """Write the accepted terms to a spreadsheet, or to TBX for CAT tools."""
    terms = collex.export(table, [*labels, *(more_labels or [])], output, **options)
    log.info(f"Wrote {counted(len(terms), 'term')} to {output}.")
