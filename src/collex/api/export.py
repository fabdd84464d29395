"""The verb that makes a glossary."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from collex.core.columns import LABELS
from collex.core.errors import CollexError
from collex.core.messages import Message, note
from collex.core.paths import PathLike
from collex.core.table import Table
from collex.corpus import Reading
from collex.corpus.tracing import corpus_named_in
from collex.files.outputs import OutputOptions
from collex.labels.glossary.accepting import accepted_terms, unvetted_terms
from collex.labels.glossary.exporting import (
    Exporting,
    corpus_for_examples,
    finished_glossary,
    glossary_destination,
)
from collex.labels.matching import Matcher
from collex.labels.pinning import pin_exported_forms
from collex.labels.sources import is_store, warn_of_unused_labels
from collex.options.verbs import verb
from collex.running import Resources
from collex.tables import load_table
from collex.tables.rows import rows_of_frame
from collex.tables.truth import marks_labels, truth_columns


def _has_own_labels(table: Table) -> bool:
    """Whether someone has judged rows in the table itself, in whatever column."""
    rows = rows_of_frame("The table", table, headed=True)
    named = [name for name in LABELS if name in table.columns]
    return any(marks_labels(rows, name).count() for name in (*named, *truth_columns(rows)))


@verb
def export(
    table: Any,
    labels: Any = None,
    output: PathLike | None = None,
    *,
    options: Exporting,
    writing: OutputOptions,
    reading: Reading,
    resources: Resources,
) -> Table:
    """A glossary: the accepted terms with their translations, forms, definitions, examples and notes.

    Args:
        table: The candidates, as a path or frame.
        labels: A store, label file, frame or dict, or a list of those. Without them, the table's own labels
            count. If it has none, all its rows go out, marked as unvetted.
        output: The glossary to write: .xlsx, .csv, .tsv, .tbx, or .txt for OmegaT.
    """
    sources = list(labels) if isinstance(labels, list | tuple) else [] if labels is None else [labels]
    stores, inputs = list(filter(is_store, sources)), (table, sources, options.corpus)
    destination = None if output is None else glossary_destination(output, writing.overwrite, *inputs)
    loaded = load_table(table, encoding=reading.encoding, needs_counts=False)
    if destination:
        destination.protect(corpus_named_in(loaded))
    if stores and len(stores) == len(sources):
        warn_of_unused_labels(loaded, Message("To count them too, also give the table as {--labels}."))
    matcher = Matcher(loaded, options.lang)
    if options.unvetted and sources:
        raise CollexError(
            "{--unvetted} exports rows whatever their labels.", "Leave it out, or leave out {--labels}."
        )
    if not options.unvetted and (sources or options.annotator or _has_own_labels(loaded)):
        terms = accepted_terms(
            matcher,
            sources or [table],
            rule=options.rule,
            annotator=options.annotator,
            encoding=reading.encoding,
        )
    else:
        terms = unvetted_terms(matcher, options.top)
        note("The terms go out as unvetted.", "To export only those that you accepted, give {--labels}.")
    corpus = corpus_for_examples(options, loaded, reading, resources, output, bool(stores))
    terms = finished_glossary(terms, options, destination, corpus, bool(stores))
    for store in stores:
        pin_exported_forms(Path(store), matcher)
    return terms
