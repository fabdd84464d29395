"""The verb that makes a glossary."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from collex.api.verbs import verb
from collex.corpus import Reading
from collex.corpus.tracing import corpus_named_in
from collex.files import PathLike
from collex.glossary.accepting import accepted_terms
from collex.glossary.exporting import Exporting, corpus_for_examples, finished_glossary, glossary_destination
from collex.labels.matching import Matcher
from collex.labels.pinning import pin_exported_forms
from collex.labels.sources import is_store, warn_of_unused_labels
from collex.outputs import Writing
from collex.running import Resources
from collex.table import Table
from collex.tables import load_table


@verb
def export(
    table: Any,
    labels: Any,
    output: PathLike | None = None,
    *,
    options: Exporting,
    writing: Writing,
    reading: Reading,
    resources: Resources,
) -> Table:
    """The accepted terms with their forms, frequency, an example and notes.

    Args:
        table: The candidates that were judged, as a path or frame.
        labels: A store, label file, frame or dict, or a list of those.
        output: The glossary to write: .xlsx, .csv, .tsv or .tbx.
    """
    sources = list(labels) if isinstance(labels, list | tuple) else [labels]
    stores, inputs = list(filter(is_store, sources)), (table, sources, options.corpus)
    destination = None if output is None else glossary_destination(output, writing.overwrite, *inputs)
    loaded = load_table(table, encoding=reading.encoding, needs_counts=False)
    if destination:
        destination.protect(corpus_named_in(loaded))
    if len(stores) == len(sources):
        warn_of_unused_labels(loaded, "To count them too, also give the table as --labels.")
    matcher = Matcher(loaded, options.lang)
    terms = accepted_terms(
        matcher, sources, rule=options.rule, annotator=options.annotator, encoding=reading.encoding
    )
    corpus = corpus_for_examples(options, loaded, reading, resources, output, bool(stores))
    terms = finished_glossary(terms, options, destination, corpus, bool(stores))
    for store in stores:
        pin_exported_forms(Path(store), matcher)
    return terms
