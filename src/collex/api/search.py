"""The verbs that look something up in a corpus."""

from __future__ import annotations

from collex.api.verbs import verb
from collex.corpus import Corpus, CorpusLike, Reading
from collex.patterns import PatternChoice
from collex.report.profile import Profile
from collex.running import Resources, running
from collex.search.collocates import ProfileOptions, profile_rows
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


@verb
def profile(
    corpus: CorpusLike, word: str, *, options: ProfileOptions, reading: Reading, resources: Resources
) -> Profile:
    """A word's collocates by pattern, ranked by logDice, each with its usual form and an example.

    Args:
        corpus: As for `extract`.
        word: The headword, as its lemma or in any form.
    """
    source = Corpus(corpus, reading)
    with running(resources) as runner:
        return Profile(*profile_rows(source, word, options, runner))
