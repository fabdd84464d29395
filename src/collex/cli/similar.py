"""`collex similar`."""

from __future__ import annotations

from typing import Any

import collex
from collex.cli.declaring import CorpusArgument, destination_of, options_from
from collex.cli.profile import PageOption, WordArgument
from collex.cli.terminal import print_table
from collex.core.messages import note


@options_from("similar")
def command(corpus: CorpusArgument, word: WordArgument, output: PageOption = None, **options: Any) -> None:
    """List the words that share a word's collocates."""
    from collex.report.profile import profile_destination

    destination = destination_of(profile_destination, output, options, corpus)
    result = collex.similar(corpus, word, **options)
    if destination:
        result.save(destination)
        note("Wrote the similar words to {output}.", output=output)
    else:
        shown = result.table.with_columns(result.table["score"].round(3))
        print_table(shown.columns, shown.rows())
