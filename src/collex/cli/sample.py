from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from collex.cli.options import PATTERN, READING, OverwriteOption, with_options
from collex.messages import log


@with_options(PATTERN, READING)
def command(
    source: Annotated[list[Path], Argument(metavar="TABLE|CORPUS...", help="What to draw candidates from.")],
    output: Annotated[
        Path, Option("--output", "-o", metavar="SHEET", help="The sheet to label: .xlsx, .csv or .tsv.")
    ],
    size: Annotated[int | None, Option(metavar="N", help="Draw so many candidates.")] = None,
    rate: Annotated[float | None, Option(metavar="R", help="Draw this share of them, such as 0.1.")] = None,
    min_freq: Annotated[int | None, Option(metavar="N", help="Only candidates at least so frequent.")] = None,
    max_freq: Annotated[int | None, Option(metavar="N", help="Only candidates at most so frequent.")] = None,
    top: Annotated[
        int | None, Option(metavar="N", help="Only the N best of each measure, within the frequency range.")
    ] = None,
    measure: Annotated[
        list[str] | None,
        Option(metavar="M", help="Whose lists --top takes. Default: all measures that apply."),
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Another seed draws another sample.")] = 0,
    overwrite: OverwriteOption = False,
    **options: Any,
) -> None:
    """Draw a random sample of candidates into a sheet to label."""
    from collex.api.sample import sample

    pool: dict[str, Any] = {"min_freq": min_freq, "max_freq": max_freq, "top": top, "measures": measure}
    sample(source, output, size=size, rate=rate, seed=seed, overwrite=overwrite, **pool, **options)
    log.info(f"Wrote {output}. Put 1 or 0 in every row of its column `label`, then run estimate or evaluate.")
