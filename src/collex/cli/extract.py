from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

from collex.cli.options import PATTERN, READING, CorporaArgument, OverwriteOption, with_options


def _filter(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel="Filters, which change no score")


@with_options(PATTERN, READING)
def command(
    corpus: CorporaArgument,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="TABLE", help="A .tsv, .csv, .xlsx, .parquet or .ds file."),
    ] = None,
    measure: Annotated[
        list[str] | None,
        typer.Option(metavar="M", help="A measure; the first one ranks. Default: all that apply."),
    ] = None,
    reference: Annotated[
        list[Path] | None,
        typer.Option(metavar="CORPUS", help="Rank by how much commoner a candidate is than there."),
    ] = None,
    examples: Annotated[
        int, typer.Option(metavar="N", help="Add so many example sentences to each row.")
    ] = 0,
    seed: Annotated[int, typer.Option(metavar="N", help="Decides the order of ties.")] = 0,
    min_freq: Annotated[int, _filter("N", "Keep candidates that occur at least so often.")] = 2,
    min_docs: Annotated[int, _filter("N", "Keep candidates that occur in at least so many documents.")] = 1,
    stoplist: Annotated[
        list[Path] | None, _filter("LIST", "Words that no candidate may start or end with.")
    ] = None,
    known: Annotated[list[Path] | None, _filter("LIST", "Terms that you have already.")] = None,
    top: Annotated[int | None, _filter("N", "Keep only the best rows.")] = None,
    overwrite: OverwriteOption = False,
    **options: Any,
) -> None:
    """Find and rank the terms or collocations of a corpus."""
    from collex.api.extract import extract
    from collex.cli.output import destination_of, emit

    destination = destination_of(output, overwrite, corpus, reference, stoplist, known, options["tagset"])
    table = extract(
        corpus,
        measures=measure,
        reference=reference or None,
        examples=examples,
        seed=seed,
        min_freq=min_freq,
        min_docs=min_docs,
        stoplist=stoplist or None,
        known=known or None,
        top=top,
        **options,
    )
    emit(table, destination)
