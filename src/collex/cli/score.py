from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from collex.cli.options import OverwriteOption
from collex.cli.output import destination_of, emit


def command(
    table: Annotated[
        Path,
        Argument(help="Candidates with counts: TSV, CSV, xlsx, Parquet, a UCS .ds or an NSP count file."),
    ],
    measure: Annotated[
        list[str] | None,
        Option(
            help="A measure to add, or a numeric column (NAME:asc ranks low first). Repeat for more; "
            "the first ranks the rows. Without it, all that apply are added."
        ),
    ] = None,
    labels: Annotated[
        list[Path] | None,
        Option(help="A label file, sheet or store to learn from. Adds the column `learned` and ranks by it."),
    ] = None,
    seed: Annotated[int, Option(help="Orders the rows that tie.")] = 0,
    encoding: Annotated[
        str | None, Option(help="The encoding of text files, if it is not recognised.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="The table to write: .tsv, .csv, .xlsx, .parquet or .ds.")
    ] = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Add measures to a table of candidates, and rank it."""
    from collex.api.score import score

    destination = destination_of(output, overwrite, labels)  # the table itself may be scored in place
    emit(score(table, measures=measure, labels=labels or None, seed=seed, encoding=encoding), destination)
