"""`collex languages`."""

from __future__ import annotations

import sys
from typing import Annotated, Any

from typer import Argument, Option

import collex
from collex.cli.terminal import print_table
from collex.core.errors import CollexError
from collex.core.messages import note

_TRAITS = {"term_grammar": "term\ngrammar", "word_order": "word\norder", "word_frequencies": "word\nlist"}


def _tagger(row: dict[str, Any]) -> str:
    if row["tagger"] == "installed":
        text = f"{row['pipeline']} {row['version'] or ''}".strip()
    elif row["tagger"] == "can be added":
        text = f"add: {row['megabytes']} MB, {row['licence']}"
    else:
        text = row["tagger"]
    return f"{text}\n(non-commercial)" if row["non_commercial"] else text


def _show() -> None:
    table = collex.list_languages()
    if not sys.stdout.isatty():
        print(table.write_csv(separator="\t"), end="")
        return
    rows = [
        [row["code"], row["name"], _tagger(row), *("yes" if row[trait] else "no" for trait in _TRAITS)]
        for row in table.rows(named=True)
    ]
    print_table(["code", "language", "tagger", *_TRAITS.values()], rows)
    note(
        "Terms need a tagger and a term grammar, and relations a tagger and the word order. The word list "
        "has general frequencies, for the ranking.\nFetch a pipeline with: collex languages add CODE"
    )


def _ask() -> bool:
    print("Go ahead? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def command(
    action: Annotated[
        str | None, Argument(metavar="[add|remove]", help="Without it, all languages are listed.")
    ] = None,
    languages: Annotated[
        list[str] | None, Argument(metavar="[LANG]...", help="Codes or names of languages.")
    ] = None,
    yes: Annotated[
        bool,
        Option(
            "--yes",
            "-y",
            metavar="",
            help="Do not ask. This agrees to the licences, and to installing packages.",
        ),
    ] = False,
) -> None:
    """List what each language has, or add or remove its spaCy pipeline."""
    if action is None:
        _show()
    elif action == "add":
        can_ask = sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()
        collex.add_language(*languages or [], yes=yes, ask=_ask if can_ask else None)
    elif action == "remove":
        collex.remove_language(*languages or [])
    else:
        raise CollexError(
            "{action!r} is neither add nor remove.",
            "Run {collex languages} for the list, or {collex languages:add LANG}.",
            action=action,
        )
