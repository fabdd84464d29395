"""The verbs that look something up in a corpus."""

from __future__ import annotations

from collex.api.verbs import verb
from collex.corpus import CorpusLike, Reading
from collex.patterns import PatternChoice
from collex.running import Resources
from collex.search.concordancer import ConcordanceOptions, Concordancer
from collex.table import Table


@verb
def kwic(
    corpus: CorpusLike,
    candidate: str,
    *,
    options: ConcordanceOptions,
    choice: PatternChoice,
    reading: Reading,
    resources: Resources,
) -> Table:
    """A line for each occurrence of a word or phrase: `document`, `left`, `match` and `right`.

    With a table or a pattern, these are just the occurrences that are counted, so they number its f.
    `settings["total"]` counts those past the limit too.

    Args:
        corpus: As for `extract`.
        candidate: A candidate's key or any of its spellings; without a table or pattern, any word or phrase.
        pattern: Show only what this pattern counts.
    """
    return Concordancer(corpus, options.table, reading, resources, choice).find(candidate, options.limit)
