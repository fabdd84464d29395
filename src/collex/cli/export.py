from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from collex.cli.options import READING, OverwriteOption, with_options
from collex.messages import counted, log


@with_options(READING)
def command(
    table: Annotated[Path, Argument(help="The candidates that were judged.")],
    labels: Annotated[list[Path], Option(help="A label store or label file. Repeat for more.")],
    output: Annotated[
        Path, Option("--output", "-o", help="The glossary to write: .xlsx, .csv, .tsv or .tbx.")
    ],
    corpus: Annotated[
        list[Path] | None, Option(help="The corpus or index, for examples where the table has none.")
    ] = None,
    rule: Annotated[
        str, Option(help="Who must accept a term, of those who judged it: any, all or majority.")
    ] = "any",
    annotator: Annotated[str | None, Option(help="Use only this annotator's labels.")] = None,
    lang: Annotated[
        str | None, Option(help="The language, such as de or en-GB, where the table records none.")
    ] = None,
    tbx: Annotated[
        int, Option(help="The version of TBX: 2008, which OmegaT and Weblate need, or 2019.")
    ] = 2008,
    overwrite: OverwriteOption = False,
    **reading: Any,
) -> None:
    """Write the accepted terms to a spreadsheet, or to TBX for CAT tools."""
    from collex.api.export import export

    terms = export(
        table,
        labels,
        output,
        corpus=corpus or None,
        rule=rule,
        annotator=annotator,
        lang=lang,
        tbx=tbx,
        overwrite=overwrite,
        **reading,
    )
    log.info(f"Wrote {counted(len(terms), 'term')} to {output}.")
