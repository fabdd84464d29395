"""The verb that holds texts against a termbase."""

from __future__ import annotations

from typing import Any

from collex.api.verbs import verb
from collex.checking.findings import findings
from collex.checking.termbases import sides_with_terms
from collex.corpus import Corpus, CorpusLike, Reading
from collex.files import is_path
from collex.outputs import paths_among
from collex.privacy import last_name
from collex.running import Resources, running
from collex.table import Table, with_settings
from collex.tagging.protocol import Depth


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
