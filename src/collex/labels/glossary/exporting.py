"""Accepted terms get their examples and definitions, and go to a file."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from collex.core.errors import CollexError
from collex.core.messages import Flag, Message, counted, note, warn
from collex.core.paths import PathLike
from collex.core.table import Table, settings_of, with_settings
from collex.corpus import Reading
from collex.evaluation.annotators import RULES
from collex.files.outputs import Destination, paths_among
from collex.files.outputs.authorship import OMEGAT_SUFFIXES
from collex.labels.glossary.entries import WORKING_COLUMNS
from collex.labels.glossary.omegat import write_omegat
from collex.labels.glossary.tbx import VERSIONS, language_tag, write_tbx
from collex.options import Options, option
from collex.patterns import PatternChoice
from collex.running import Resources
from collex.search.concordancer import Concordancer
from collex.tables import write_table
from collex.termbases.concepts import UNKNOWN_LANGUAGE, Languages


@dataclass(frozen=True)
class Exporting(Options):
    """Which terms go out, and how."""

    title = "The glossary"
    corpus: Any = option(
        None,
        "The corpus or index, for definitions, for examples and for their sources.",
        typed_as=list[Path],
        metavar="CORPUS",
    )
    pattern: str | None = option(
        None, Message("With {--corpus}: the pattern of a table that does not record it."), metavar="NAME|EXPR"
    )
    rule: str = option(
        "any",
        "Who must accept a term, of those who judged it: any, all or majority.",
        metavar="RULE",
        choices=RULES,
        label="Rule",
    )
    unvetted: bool = option(False, "Export the table's rows, whatever their labels.", label="Terms")
    annotator: str | None = option(
        None, "Use only this annotator's labels.", metavar="NAME", label="Annotator"
    )
    top: int | None = option(
        None, "Export only so many of the first terms.", typed_as=int, at_least=1, label="At most"
    )
    lang: str | None = option(
        None, "The language, such as de or en-GB, where the table records none.", metavar="CODE"
    )
    target_lang: str | None = option(None, "The same for the translations.", metavar="CODE")
    tbx: int = option(
        2008,
        "The version of TBX: 2008, which OmegaT and Weblate need, or 2019.",
        metavar="YEAR",
        choices=VERSIONS,
        label="TBX version",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self.languages()

    def languages(self) -> dict[str, str]:
        """The settings for the languages that were given. Raises a `CollexError` for what is no code."""
        given = {
            "lang_tag": (self.lang, Flag("--lang")),
            "target_lang_tag": (self.target_lang, Flag("--target-lang")),
        }
        return {name: language_tag(code, flag) for name, (code, flag) in given.items() if code is not None}


def glossary_destination(output: PathLike, overwrite: bool, *inputs: object) -> Destination:
    """Fail now, before the work, if a glossary may not be written to `output`."""
    if Path(output).suffix.lower() not in (".xlsx", ".csv", ".tsv", ".tbx", *OMEGAT_SUFFIXES):
        raise CollexError(
            "The extension of {output} names no glossary format. End it in .xlsx, .csv, .tsv or .tbx, or in "
            ".txt for OmegaT.",
            output=output,
        )
    return Destination(output, overwrite, paths_among(*inputs))


def _warn_of_corpus(error: Exception) -> None:
    warn("The corpus cannot be read, so only the stored examples are used. {error}", error=error)


def corpus_for_examples(
    options: Exporting,
    table: Table,
    reading: Reading,
    resources: Resources,
    output: PathLike | None,
    has_store: bool,
) -> Concordancer | None:
    """The corpus, if one is named. A store has its own examples, so it can do without one that has gone."""
    if options.corpus is None:
        return None
    try:
        reading = replace(
            reading,
            lang=options.lang,
            target_lang=options.target_lang if settings_of(table).get("target_lang") else None,
        )
        return Concordancer(options.corpus, table, reading, resources, PatternChoice(options.pattern))
    except (CollexError, OSError) as error:
        # Only the opened corpus tells whether the output is one of its files.
        folders = (each.resolve() for each in paths_among(options.corpus))
        if not has_store or (output and any(map(Path(output).resolve().is_relative_to, folders))):
            raise
        _warn_of_corpus(error)
        return None


def _with_quotations(terms: pl.DataFrame, corpus: Concordancer) -> pl.DataFrame:
    """What a person wrote stays. A source is named only for a sentence that the corpus has."""
    found = corpus.quotations(terms.select("candidate", "example"))
    found = terms.select("candidate").join(found, on="candidate", how="left", maintain_order="left")
    for name in ("example", "definition"):
        texts = terms[name].fill_null(found[name])
        sources = found[f"{name}_source"].set(texts.ne_missing(found[name]), None)
        terms = terms.with_columns(texts, sources)
    if quoted := terms["definition_source"].count():
        note("The corpus seems to define {terms}. Check these definitions.", terms=counted(quoted, "term"))
    return terms


def _with_examples(terms: pl.DataFrame, corpus: Concordancer | None, has_store: bool) -> pl.DataFrame:
    """Terms without an example get one from the corpus, and else the concordance line that a store kept."""
    example = pl.col("example")
    try:
        terms = _with_quotations(terms, corpus) if corpus else terms
    except (CollexError, OSError) as error:
        if not has_store:
            raise
        _warn_of_corpus(error)
    terms = terms.with_columns(example.fill_null(pl.col("line"))).drop(WORKING_COLUMNS)
    if left := terms["example"].null_count():
        note(
            "There is no example for {terms}.",
            "" if corpus else "{--corpus} supplies them.",
            terms=counted(left, "term"),
        )
    return terms


def _with_languages(terms: pl.DataFrame, languages: Languages) -> pl.DataFrame:
    """A sheet of pairs names its languages, since it is handed on without its settings."""
    if "translation" not in terms.columns or languages.target == UNKNOWN_LANGUAGE:
        return terms
    return terms.with_columns(
        lang=pl.lit(languages.source or None, pl.String), target_lang=pl.lit(languages.target)
    )


def _warn_of_missing_languages(terms: pl.DataFrame, languages: Languages) -> None:
    if not languages.source:
        warn("The table names no language, which CAT tools need.", "Give it with {--lang}.")
    if (
        languages.target == UNKNOWN_LANGUAGE
        and "translation" in terms.columns
        and terms["translation"].count()
    ):
        warn("The translations have no language, which CAT tools need.", "Give it with {--target-lang}.")


def finished_glossary(
    terms: Table, options: Exporting, output: Destination | None, corpus: Concordancer | None, has_store: bool
) -> Table:
    """Add what the corpus says of the terms, and write the glossary if there is an `output`."""
    settings = settings_of(terms) | options.languages()
    languages, inputs = Languages().or_recorded(settings), corpus.corpus.inputs if corpus else ()
    rows = _with_languages(_with_examples(terms[: options.top], corpus, has_store), languages)
    terms = with_settings(rows, settings, inputs)
    if output is None:
        return terms
    output.protect(inputs)
    suffix = output.path.suffix.lower()
    if suffix == ".tbx":
        _warn_of_missing_languages(terms, languages)
        write_tbx(terms, output, languages, options.tbx)
    elif suffix in OMEGAT_SUFFIXES:
        write_omegat(terms, output, languages)
    else:
        write_table(terms, output)
    return terms
