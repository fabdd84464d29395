from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

from collex.cli.options import READING, CorporaArgument, OverwriteOption, with_options


@with_options(READING)
def command(
    corpus: CorporaArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="INDEX", help="The folder to write.")],
    overwrite: OverwriteOption = False,
    **options: Any,
) -> None:
    """Read and tag a corpus once. The index then stands for it in every command."""
    from collex.api.index import index

    index(corpus, output, overwrite=overwrite, **options)
