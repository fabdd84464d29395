"""The accepted terms, as a glossary."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import polars as pl

from collex.api.kwic import Concordancer
from collex.api.labels import is_store, label_sets, tell_pins
from collex.errors import CollexError, unknown_name
from collex.files import PathLike, is_path
from collex.glossary.entries import WORKING_COLUMNS, glossary, repeated_terms
from collex.glossary.tbx import UNKNOWN_LANGUAGE, check_version, language_tag, write_tbx
from collex.labels.database import FORMAT_VERSION, format_of
from collex.labels.importing import examples_in
from collex.labels.matching import Matcher, with_rows
from collex.labels.pinning import missing_pins
from collex.labels.sets import as_judgements, label_sets_of, named_apart, with_corrections
from collex.labels.store import Example, Store, now
from collex.labels.votes import form_clashes, one_vote_each, tell_matches
from collex.messages import counted, log, some
from collex.outputs import Destination, paths_among
from collex.table import Table, settings_of, with_settings
from collex.tables import LabelSet, load_table, write_table
from collex.tables.matching import as_keys
from collex.version import __version__


@dataclass(frozen=True)
class _Source:
    """The labels of one store, file, frame or dict."""

    sets: list[LabelSet]
    examples: dict[str, Example]
    saved: str | None = None  # for a sheet, when it was saved. A store has a time for each judgement


def _read(source: Any, encoding: str | None) -> _Source:
    if isinstance(source, Store):
        return _Source(label_sets_of(source), source.examples())
    if is_store(source):
        with Store(source) as store:
            return _read(store, encoding)
    sets = label_sets(source, encoding=encoding)
    saved = (
        datetime.fromtimestamp(Path(source).stat().st_mtime, UTC).isoformat() if is_path(source) else now()
    )
    return _Source(sets, {key: text for each in sets for key, text in examples_in(each).items()}, saved)


def _votes(matcher: Matcher, sources: list[_Source], annotator: str | None) -> pl.DataFrame:
    chosen = [(each, source.saved) for source in sources for each in source.sets]
    names = sorted({each.annotator for each, _ in chosen})
    if annotator is not None and annotator not in names:
        raise unknown_name("annotator", annotator, names)
    chosen = [(each, saved) for each, saved in chosen if annotator in (None, each.annotator)]
    if not chosen:
        raise _nothing_to_export()
    sets = named_apart([each for each, _ in chosen])
    frames = (as_judgements(each, time=saved or "") for each, (_, saved) in zip(sets, chosen, strict=True))
    labels = with_rows(pl.concat(frames), matcher)
    of_sheets = pl.col("id") == ""
    usual = matcher.rows_with(labels.filter(of_sheets)["key"]).select(key="candidate", shown="form")
    return one_vote_each(
        pl.concat([labels.filter(~of_sheets), with_corrections(labels.filter(of_sheets), usual)])
    )


def _nothing_to_export() -> CollexError:
    return CollexError("No candidate is accepted, so there is nothing to export. Accept some first.")


def _is_tbx(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".tbx"


def _destination(output: PathLike, overwrite: bool, *inputs: object) -> Destination:
    if Path(output).suffix.lower() not in (".xlsx", ".csv", ".tsv", ".tbx"):
        raise CollexError(
            f"The extension of {output} names no glossary format. End it in .xlsx, .csv, .tsv or .tbx."
        )
    return Destination(output, overwrite, paths_among(*inputs))


def _tell_what_is_special(terms: pl.DataFrame, votes: pl.DataFrame) -> None:
    if absent := terms.filter(~pl.col("in_table"))["term"].to_list():
        log.info(
            f"The table lacks {counted(len(absent), 'accepted term')}, listed last and without a frequency."
        )
    if repeated := repeated_terms(terms):
        log.warning(f"Several entries have the same term, and stay apart: {some(repeated)}.")
    clashes = form_clashes(votes.filter(pl.col("key").is_in(terms["key"].implode())))["forms"].to_list()
    told = (" before ".join(f"{each['form']!r} ({each['annotator']})" for each in forms) for forms in clashes)
    if clashes:
        log.warning(
            f"Annotators corrected {counted(len(clashes), 'term')} differently, and the later form counts: "
            f"{some(list(told))}."
        )


def accepted_terms(
    matcher: Matcher,
    sources: list[Any],
    *,
    rule: str = "any",
    annotator: str | None = None,
    encoding: str | None = None,
) -> Table:
    """The glossary before `finish`. A source may be an open store."""
    read = [_read(source, encoding) for source in sources]
    votes = _votes(matcher, read, annotator)
    pairs = (pair for source in read for pair in source.examples.items())
    examples = dict(sorted(pairs, key=lambda pair: pair[1].whole))
    columns = tuple(each.column for source in read for each in source.sets)
    terms = glossary(matcher, votes, rule, examples, columns)
    if terms.is_empty():
        raise _nothing_to_export()
    tell_matches(votes, matcher)
    _tell_what_is_special(terms, votes)
    paths = (source.path if isinstance(source, Store) else source for source in sources)
    names = [os.fspath(path) for path in paths if is_path(path)]
    made = {"collex": __version__, "labels": names, "rule": rule, "annotator": annotator}
    return with_settings(terms, settings_of(matcher.table) | made)


def _warn_of_corpus(error: Exception) -> None:
    log.warning(f"The corpus cannot be read, so only the stored examples are used. {error}")


def _opened(corpus: Any, table: Table, reading: dict[str, Any], needed: bool) -> Concordancer | None:
    if corpus is None:
        return None
    try:
        return Concordancer(corpus, table, **reading)
    except (CollexError, OSError) as error:
        if needed:
            raise
        _warn_of_corpus(error)
        return None


def _with_examples(terms: pl.DataFrame, corpus: Concordancer | None, has_store: bool) -> pl.DataFrame:
    """Terms without an example get one from the corpus, and else the concordance line that a store kept."""
    example = pl.col("example")
    lacking = terms.filter(example.is_null())["candidate"]
    if len(lacking) and corpus:
        try:
            found = corpus.examples(as_keys(lacking).to_list())
        except (CollexError, OSError) as error:
            if not has_store:
                raise
            _warn_of_corpus(error)
        else:
            keys = as_keys(terms["candidate"]).to_frame()
            sentences = keys.join(found, on="candidate", how="left", maintain_order="left")["examples"]
            terms = terms.with_columns(example.fill_null(sentences))
    terms = terms.with_columns(example.fill_null(pl.col("line"))).drop(WORKING_COLUMNS)
    if left := terms["example"].null_count():
        log.info(
            f"There is no example for {counted(left, 'term')}." + " --corpus supplies them." * (not corpus)
        )
    return terms


def finish(
    terms: Table,
    sources: list[Any],
    output: Destination | None,
    corpus: Concordancer | None,
    lang: str | None,
    tbx: int,
) -> Table:
    """Add missing examples, and write the glossary."""
    settings = settings_of(terms)
    has_store = any(isinstance(source, Store) or is_store(source) for source in sources)
    terms = with_settings(
        _with_examples(terms, corpus, has_store), settings, corpus.corpus.inputs if corpus else ()
    )
    if output is not None and _is_tbx(output.path):
        if not (lang := lang or settings.get("lang")):
            log.warning("The table names no language, which CAT tools need. Give it with --lang.")
        write_tbx(terms, output, lang or UNKNOWN_LANGUAGE, tbx)
    elif output is not None:
        write_table(terms, output)
    return terms


def _pin_exported_forms(path: Path, matcher: Matcher) -> None:
    """A term that has gone out in one form must not go out in another. An older store is only read."""
    with Store(path) as store:
        pins = missing_pins(store.current(), matcher)
    if pins.is_empty():
        return
    if format_of(path) == FORMAT_VERSION:
        with suppress(CollexError), Store(path, write=True) as store:  # it may be read-only
            store.pin(pins.iter_rows())
            return tell_pins(len(pins))
    log.info(
        f"{path} keeps no form for {counted(len(pins), 'label')}, so this table's are used. "
        "To keep these forms, run `collex labels STORE --table TABLE`."
    )


def export(
    table: Any,
    labels: Any,
    output: PathLike | None = None,
    *,
    corpus: Any = None,
    rule: str = "any",
    annotator: str | None = None,
    lang: str | None = None,
    tbx: int = 2008,
    encoding: str | None = None,
    overwrite: bool = False,
    **reading: Any,
) -> Table:
    """The accepted terms with their forms, frequency, an example and notes, also written to `output`.

    `labels` is a store, label file, frame or dict, or a list of those. `output` ends in .xlsx, .csv,
    .tsv or .tbx. `corpus` supplies the examples that the table and the store lack. Of those who judged a
    term, `rule` says who must accept it: "any", "all" or "majority". `annotator` uses one person's
    labels. `lang` is the language, where the table records none, and `tbx` the version of TBX: 2008 or 2019.
    With `overwrite`, a file that a person wrote or edited is replaced too.
    """
    sources = list(labels) if isinstance(labels, list | tuple) else [labels]
    destination = None if output is None else _destination(output, overwrite, table, sources, corpus)
    if lang is not None:
        language_tag(lang)
    check_version(tbx)
    loaded = load_table(table, encoding=encoding)
    matcher = Matcher(loaded, lang)
    terms = accepted_terms(matcher, sources, rule=rule, annotator=annotator, encoding=encoding)
    reading |= {"lang": lang and language_tag(lang).partition("-")[0], "encoding": encoding}
    stores = list(filter(is_store, sources))
    # A store has its own examples. But only the opened corpus tells whether the output is one of its files.
    in_corpus = output and any(
        Path(output).resolve().is_relative_to(each.resolve()) for each in paths_among(corpus)
    )
    opened = _opened(corpus, loaded, reading, needed=bool(in_corpus or not stores))
    terms = finish(terms, sources, destination, opened, lang, tbx)
    for store in stores:
        _pin_exported_forms(Path(store), matcher)
    return terms
