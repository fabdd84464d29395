"""`collex app`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

from typer import Argument

import collex
from collex.cli.declaring import options_from


@options_from("app")
def command(
    folder: Annotated[
        Path | None,
        Argument(help="Where your projects are kept, or one project. Default: collex-projects in your home."),
    ] = None,
    **options: Any,
) -> None:
    """Use collex in your browser: from dropped files to a glossary or a word profile."""
    collex.app(folder, announce=lambda address: print(address, flush=True), **options)
