"""The verbs that look something up in a corpus."""

from __future__ import annotations

from collex.core.errors import CollexError
from collex.core.table import Table
from collex.corpus import CorpusLike, Reading
from collex.options import flag_of
from collex.options.verbs import verb
from collex.patterns import PatternChoice
from collex.running import Resources
from collex.search.asking import Asker, ConcordanceOptions
from collex.search.concordance import LineOptions
from collex.search.cql import is_cql


@verb
def kwic(
    corpus: CorpusLike,
    candidate: str,
    *,
    options: ConcordanceOptions,
    lines: LineOptions,
    choice: PatternChoice,
    reading: Reading,
    resources: Resources,
) -> Table:
    """A line for each occurrence of a word, phrase or query: `document`, `left`, `match` and `right`.

    With a table or a pattern, these are just the occurrences that are counted, so they number its f.
    `settings["total"]` counts those that are not shown too. With `by`, the table has a row for each value
    of that key instead, with `f`, `per_million` and `tokens`, which `write_chart` draws.

    Args:
        corpus: As for `extract`.
        candidate: Any word or phrase, or CQL if it starts with `[`. With a table or pattern, a candidate's
            key or any of its spellings.
        pattern: Show only what this pattern counts.
    """
    if options.by and (given := lines.given()):
        raise CollexError(
            "{--by} counts all occurrences and shows no lines. Leave out {flag}.", flag=flag_of(min(given))
        )
    with_parse = is_cql(candidate) and "deprel" in candidate
    asker = Asker(corpus, options.table, reading, resources, choice, with_parse)
    return asker.distribution(candidate, options.by) if options.by else asker.find(candidate, lines)
