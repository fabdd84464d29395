"""`collex check`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import collex
from collex.cli.declaring import CorporaArgument, destination_of, options_from, output_option
from collex.cli.output import emit
from collex.cli.terminal import print_table
from collex.core.messages import counted, note

if TYPE_CHECKING:
    import polars as pl

_ROWS_OF_A_KIND = 10
_MOST_WIDTH = 40


def _show_commonest(findings: pl.DataFrame) -> None:
    import polars as pl

    first = findings.filter(pl.col("f").rank("ordinal", descending=True).over("finding") <= _ROWS_OF_A_KIND)
    shortened = pl.col("found", "places").str.replace(rf"(?s)^(.{{{_MOST_WIDTH}}}).+", "${1}…")
    shown = first.with_columns(shortened).select("term", "finding", "found", "f", "places")
    print_table(shown.columns, shown.rows())
    note("For all rows with their places and examples, add {-o:FILE.xlsx} (or .tsv, .csv, .parquet).")


@options_from("check")
def command(
    corpus: CorporaArgument,
    termbase: Annotated[
        Path, Option(metavar="FILE", help="TBX, a sheet with a column for each language, or a list.")
    ],
    output: Annotated[Path | None, output_option("TABLE", "Save the findings as a table.")] = None,
    **options: Any,
) -> None:
    """Hold documents or a translation memory against a termbase."""
    from collex.tables import table_destination

    destination = destination_of(table_destination, output, options, corpus, termbase)
    findings = collex.check(corpus, termbase, **options)
    if destination:
        collex.write_table(findings, destination)
    elif not sys.stdout.isatty():
        emit(findings, None)
    elif len(findings):
        _show_commonest(findings)
    kinds = findings.group_by("finding", maintain_order=True).len().iter_rows()
    told = ", ".join(f"{count:,} {kind}" for kind, count in kinds)
    if told:
        note(
            "{findings}: {told}.",
            "Wrote them to {output}." if output else "",
            findings=counted(len(findings), "finding"),
            told=told,
            output=output,
        )
    else:
        note("No findings.")
