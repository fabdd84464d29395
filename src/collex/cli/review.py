from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from collex.cli.options import READING, with_options


@with_options(READING)
def command(
    table: Annotated[Path, Argument(help="The candidates to judge.")],
    corpus: Annotated[
        list[Path] | None, Option(help="The corpus or index that the table came from, for concordance lines.")
    ] = None,
    store: Annotated[
        Path | None,
        Option(help="The file that keeps the labels.", show_default="NAME.labels.db beside the table"),
    ] = None,
    annotator: Annotated[
        str | None, Option(help="Whose labels these are.", show_default="your login name")
    ] = None,
    port: Annotated[int | None, Option(help="The port on 127.0.0.1. 0 takes any that is free.")] = None,
    measure: Annotated[
        str | None, Option(help="The measure or column to start from.", show_default="the default ranking")
    ] = None,
    seed: Annotated[int, Option(help="Orders the rows that tie.")] = 0,
    browser: Annotated[bool, Option(help="Open the page in your browser.")] = True,
    **reading: Any,
) -> None:
    """Judge candidates in your browser, in an order that learns from you."""
    from collex.api.review import review

    review(
        table,
        corpus=corpus or None,
        store=store,
        annotator=annotator,
        port=port,
        measure=measure,
        seed=seed,
        browser=browser,
        announce=lambda address: print(address, flush=True),
        **reading,
    )
