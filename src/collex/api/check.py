"""The verb that holds texts against a termbase."""

from __future__ import annotations

from typing import Any

from collex.core.paths import is_path, last_name
from collex.core.table import Table, with_settings
from collex.corpus import Corpus, CorpusLike, Reading
from collex.files.outputs import paths_among
from collex.options.verbs import verb
from collex.running import Resources, running
from collex.tagging.protocol import Depth
from collex.termbases.checks.findings import findings
from collex.termbases.checks.termbases import sides_with_terms


@verb
def check(corpus: CorpusLike, termbase: Any, *, reading: Reading, resources: Resources) -> Table:
    """Where documents or a translation memory depart from a termbase. Inflection is no finding.

    A row has the termbase's `term`, the `finding` (forbidden, other translation, variant or unused), what was
    `found`, how often as `f`, the `approved` terms, their `lang`, the `places` and an `example`.

    Args:
        corpus: As for `extract`.
        termbase: TBX, a sheet with a column for each language, a glossary or a list; a frame; or the terms.
    """
    files = paths_among(termbase) if is_path(termbase) else ()
    source = Corpus(corpus, reading, files, Depth.TAGS)
    sides, terms = sides_with_terms(source, termbase, reading.lang)
    with running(resources) as runner:
        rows = findings(sides, terms, runner)
    settings = source.settings | {"termbase": last_name(termbase) if files else None}
    return with_settings(rows, settings, (*source.inputs, *files))
