"""The accepted terms, as a glossary."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import polars as pl

from collex.api.kwic import Concordancer
from collex.api.labels import is_store, label_sets
from collex.errors import CollexError, unknown_name
from collex.files import PathLike, is_path
from collex.glossary.entries import filled_in, glossary, with_examples
from collex.glossary.tbx import UNKNOWN_LANGUAGE, language_tag, write_tbx
from collex.labels.store import Store
from collex.messages import counted, log
from collex.outputs import Destination, paths_among
from collex.table import Table, settings_of, with_settings
from collex.tables import load_table, write_table
from collex.version import __version__

_VOTE = ("annotator", "candidate", "label", "form", "note")


def _votes(source: Any, encoding: str | None) -> pl.DataFrame:
    if isinstance(source, Store):
        return source.current().select(_VOTE)
    if is_store(source):
        with Store(source) as store:
            return _votes(store, encoding)
    blank = {"form": pl.lit(""), "note": pl.lit("")}
    sets = label_sets(source, encoding=encoding)
    return pl.concat(
        each.labels.with_columns(annotator=pl.lit(each.annotator), **blank) for each in sets
    ).select(_VOTE)


def _kept_examples(source: Any) -> dict[str, str]:
    if isinstance(source, Store):
        return source.examples()
    if not is_store(source):
        return {}
    with Store(source) as store:
        return store.examples()


def _is_tbx(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".tbx"


def _destination(output: PathLike, overwrite: bool, *inputs: object) -> Destination:
    if Path(output).suffix.lower() not in (".xlsx", ".csv", ".tsv", ".tbx"):
        raise CollexError(
            f"The extension of {output} names no glossary format. End it in .xlsx, .csv, .tsv or .tbx."
        )
    return Destination(output, overwrite, paths_among(*inputs))


def accepted_terms(
    table: Table,
    sources: list[Any],
    *,
    rule: str = "any",
    annotator: str | None = None,
    encoding: str | None = None,
) -> Table:
    votes = pl.concat(_votes(source, encoding) for source in sources)
    if annotator is not None:
        if annotator not in votes["annotator"]:
            raise unknown_name("annotator", annotator, votes["annotator"].unique().sort())
        votes = votes.filter(annotator=annotator)
    terms = glossary(table, votes, rule) if votes["label"].any() else None
    if terms is None or terms.is_empty():
        raise CollexError("No candidate is accepted, so there is nothing to export. Accept some first.")
    paths = (source.path if isinstance(source, Store) else source for source in sources)
    names = [os.fspath(path) for path in paths if is_path(path)]
    made = {"collex": __version__, "labels": names, "rule": rule, "annotator": annotator}
    return with_settings(terms, settings_of(table) | made)


def finish(
    terms: Table,
    sources: list[Any],
    output: Destination | None,
    corpus: Concordancer | None,
    lang: str | None,
) -> Table:
    """Add missing examples, from the corpus or else from the stores, and write the glossary."""
    settings = settings_of(terms)
    frame = with_examples(terms, corpus.examples) if corpus else terms
    for source in sources:
        frame = filled_in(frame, _kept_examples(source))
    terms = with_settings(frame, settings, corpus.corpus.inputs if corpus else ())
    if corpus is None and (lacking := terms["example"].null_count()):
        log.info(f"There is no example for {counted(lacking, 'term')}. --corpus supplies them.")
    if output is not None and _is_tbx(output.path):
        if not (lang := lang or settings.get("lang")):
            log.warning("The table names no language, which CAT tools need. Give it with --lang.")
        write_tbx(terms, output, lang or UNKNOWN_LANGUAGE)
    elif output is not None:
        write_table(terms, output)
    return terms


def export(
    table: Any,
    labels: Any,
    output: PathLike | None = None,
    *,
    corpus: Any = None,
    rule: str = "any",
    annotator: str | None = None,
    lang: str | None = None,
    encoding: str | None = None,
    overwrite: bool = False,
    **reading: Any,
) -> Table:
    """The accepted terms with their forms, frequency, an example and notes, also written to `output`.

    `labels` is a store, label file, frame or dict, or a list of those. `output` ends in .xlsx, .csv,
    .tsv or .tbx. `corpus` supplies the examples that the table lacks. With `overwrite`, a file that a
    person wrote or edited is replaced too.
    """
    sources = list(labels) if isinstance(labels, list | tuple) else [labels]
    destination = None if output is None else _destination(output, overwrite, table, sources, corpus)
    if lang is not None:
        language_tag(lang)
    loaded = load_table(table, encoding=encoding)
    terms = accepted_terms(loaded, sources, rule=rule, annotator=annotator, encoding=encoding)
    if absent := len(terms.join(loaded, on="candidate", how="anti")):
        log.info(f"The table lacks {counted(absent, 'accepted term')}, listed last and without a frequency.")
    reading |= {"lang": lang and language_tag(lang).partition("-")[0], "encoding": encoding}
    return finish(
        terms, sources, destination, None if corpus is None else Concordancer(corpus, loaded, **reading), lang
    )
