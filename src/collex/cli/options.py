"""Options that several commands share."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

Command = TypeVar("Command", bound=Callable[..., None])

CorpusArgument = Annotated[Path, typer.Argument(metavar="CORPUS", help="A file, a folder or an index.")]
CorporaArgument = Annotated[
    list[Path], typer.Argument(metavar="CORPUS...", help="Files, folders or indexes.")
]
OverwriteOption = Annotated[
    bool,
    typer.Option(
        "--overwrite", help="Also replace a file that collex did not write, or that was edited since."
    ),
]


def _group(panel: str, **options: tuple[Any, str, str]) -> list[inspect.Parameter]:
    parameters = []
    for name, (kind, metavar, text) in options.items():
        flag = "--" + name.replace("_", "-")
        option = typer.Option(flag, metavar=metavar or None, help=text, rich_help_panel=panel)
        annotation, default = (
            (Annotated[bool, option], False) if kind is bool else (Annotated[kind | None, option], None)
        )
        parameters.append(
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
        )
    return parameters


PATTERN = _group(
    "Candidates",
    pattern=(
        str,
        "NAME|EXPR",
        "terms (default), chunks, adjn, pnv, ngrams, window, verb_object, subject_verb, adverb_adjective, "
        "verb_particle, noun_noun, noun_prep_noun, or your own, such as 'NOUN \"of\" ADJ* NOUN'.",
    ),
    length=(str, "3|2-4", "Words in a candidate."),
    pairing=(
        str,
        "P",
        "For pnv: sentence, clause or dependency. Default: dependency with a parse, else clause.",
    ),
    node=(str, "WORD", "For window: the word whose neighbours are counted."),
    span=(str, "LEFT,RIGHT", "For window: tokens on each side. Default: 3,3."),
)
READING = _group(
    "Reading the corpus",
    lang=(str, "CODE", "The language. Raw text in de, en and nl is tagged with nothing to download."),
    model=(str, "SPACY", "A spaCy pipeline that tags and parses raw text."),
    format=(str, "NAME", "conllu, vertical, wordtag, tokens or text. All but tokens are recognised."),
    columns=(str, "NAMES", "The columns of a vertical file, such as word,tag,lemma; - skips one."),
    tagset=(str, "NAME|FILE", "upos, stts, penn, brown, c5, cgn, or a file that maps your tags to UPOS."),
    text_column=(str, "NAME", "The column of a CSV, JSONL or Parquet file that holds the text."),
    encoding=(str, "NAME", "The files' encoding, where it is not recognised."),
    skip_bad=(bool, "", "Leave out sentences with a broken line, and say how many."),
) + _group(
    "Resources",
    workers=(int, "N", "Tasks that run at once. Default: the number of cores."),
    memory=(str, "SIZE", "A budget such as 4GB, past which counts go to disk. Default: 1GB a worker."),
    scratch=(Path, "FOLDER", "Where temporary files go. On a cluster, a folder that all machines share."),
    scheduler=(str, "ADDRESS", "Run on the Dask cluster of this scheduler."),
)


def with_options(*groups: list[inspect.Parameter]) -> Callable[[Command], Command]:
    """Give a command these options. Its `**options` gets them by the library's names, or None."""

    def add(command: Command) -> Command:
        signature = inspect.signature(command, eval_str=True)
        own = [each for each in signature.parameters.values() if each.kind is not each.VAR_KEYWORD]
        parameters = own + [
            each for group in groups for each in group if each.name not in signature.parameters
        ]
        command.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        command.__annotations__ = {each.name: each.annotation for each in parameters}
        return command

    return add
