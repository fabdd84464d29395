from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    sheet: Annotated[
        Path | None, Argument(help="A sheet from `collex sample`, with every row labelled.")
    ] = None,
    hits: Annotated[int | None, Option(help="Without a sheet: the true candidates in the sample.")] = None,
    sample: Annotated[int | None, Option(help="Without a sheet: the size of the sample.")] = None,
    population: Annotated[int | None, Option(help="Without a sheet: how many it was drawn from.")] = None,
    confidence: Annotated[float, Option(help="How sure the bound is, between 0 and 1.")] = 0.99,
    encoding: Annotated[str | None, Option(help="The sheet's encoding, if it is not recognised.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the figures as JSON, at full precision.")] = False,
) -> None:
    """From a labelled sample, bound the number of true candidates in its pool."""
    from collex.api.estimate import estimate
    from collex.report.findings import bound_findings

    bound = estimate(
        sheet, hits=hits, sample=sample, population=population, confidence=confidence, encoding=encoding
    )
    print(json.dumps(bound, indent=2) if as_json else "\n".join(bound_findings(bound)))
