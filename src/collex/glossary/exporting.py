"""Accepted terms get their examples, and go to a file."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from collex.corpus import Reading
from collex.errors import CollexError
from collex.evaluation.annotators import RULES
from collex.files import PathLike
from collex.glossary.entries import WORKING_COLUMNS
from collex.glossary.tbx import UNKNOWN_LANGUAGE, VERSIONS, language_tag, write_tbx
from collex.messages import counted, log
from collex.options import Options, option
from collex.outputs import Destination, paths_among
from collex.running import Resources
from collex.search.concordancer import Concordancer
from collex.table import Table, settings_of, with_settings
from collex.tables import write_table


@dataclass(frozen=True)
class Exporting(Options):
    """Which terms go out, and how."""

    title = "The glossary"
    corpus: Any = option(
        None,
        "The corpus or index, for examples that the table and the store lack.",
        typed_as=list[Path],
        metavar="CORPUS",
    )
    rule: str = option(
        "any",
        "Who must accept a term, of those who judged it: any, all or majority.",
        metavar="RULE",
        choices=RULES,
    )
    annotator: str | None = option(None, "Use only this annotator's labels.", metavar="NAME")
    lang: str | None = option(
        None, "The language, such as de or en-GB, where the table records none.", metavar="CODE"
    )
    tbx: int = option(
        2008,
        "The version of TBX: 2008, which OmegaT and Weblate need, or 2019.",
        metavar="YEAR",
        choices=VERSIONS,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.lang is not None:
            language_tag(self.lang)


def _is_tbx(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".tbx"


def glossary_destination(output: PathLike, overwrite: bool, *inputs: object) -> Destination:
    """Fail now, before the work, if a glossary may not be written to `output`."""
    if Path(output).suffix.lower() not in (".xlsx", ".csv", ".tsv", ".tbx"):
        raise CollexError(
            f"The extension of {output} names no glossary format. End it in .xlsx, .csv, .tsv or .tbx."
        )
    return Destination(output, overwrite, paths_among(*inputs))


def _warn_of_corpus(error: Exception) -> None:
    log.warning(f"The corpus cannot be read, so only the stored examples are used. {error}")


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
        return Concordancer(options.corpus, table, replace(reading, lang=options.lang), resources)
    except (CollexError, OSError) as error:
        # Only the opened corpus tells whether the output is one of its files.
        folders = (each.resolve() for each in paths_among(options.corpus))
        if not has_store or (output and any(map(Path(output).resolve().is_relative_to, folders))):
            raise
        _warn_of_corpus(error)
        return None


def _with_examples(terms: pl.DataFrame, corpus: Concordancer | None, has_store: bool) -> pl.DataFrame:
    """Terms without an example get one from the corpus, and else the concordance line that a store kept."""
    example = pl.col("example")
    lacking = terms.filter(example.is_null())["candidate"]
    if len(lacking) and corpus:
        try:
            found = corpus.examples(lacking.to_list())
        except (CollexError, OSError) as error:
            if not has_store:
                raise
            _warn_of_corpus(error)
        else:
            keys = terms.select("candidate")
            sentences = keys.join(found, on="candidate", how="left", maintain_order="left")["examples"]
            terms = terms.with_columns(example.fill_null(sentences))
    terms = terms.with_columns(example.fill_null(pl.col("line"))).drop(WORKING_COLUMNS)
    if left := terms["example"].null_count():
        log.info(
            f"There is no example for {counted(left, 'term')}." + " --corpus supplies them." * (not corpus)
        )
    return terms


def finished_glossary(
    terms: Table, options: Exporting, output: Destination | None, corpus: Concordancer | None, has_store: bool
) -> Table:
    """Add the missing examples, and write the glossary if there is an `output`."""
    settings = settings_of(terms)
    inputs = corpus.corpus.inputs if corpus else ()
    terms = with_settings(_with_examples(terms, corpus, has_store), settings, inputs)
    if output is None:
        return terms
    output.protect(inputs)
    if _is_tbx(output.path):
        if not (lang := options.lang or settings.get("lang")):
            log.warning("The table names no language, which CAT tools need. Give it with --lang.")
        output.protect_retyped_terms(terms["term"])
        write_tbx(terms, output, lang or UNKNOWN_LANGUAGE, options.tbx)
    else:
        write_table(terms, output)
    return terms
