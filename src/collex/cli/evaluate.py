from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from collex.cli.options import OverwriteOption
from collex.cli.terminal import printable
from collex.errors import CollexError
from collex.messages import counted, log

if TYPE_CHECKING:
    from collex.api.result import Evaluation


def command(
    table: Annotated[Path, Argument(help="Candidates with counts or scores, in any table format.")],
    more_labels: Annotated[list[Path] | None, Argument(hidden=True, metavar="")] = None,
    gold: Annotated[Path | None, Option(help="A list of the true candidates. All others are false.")] = None,
    labels: Annotated[
        list[Path] | None,
        Option(help="Label files, sample sheets or a review store: one or more, for several annotators."),
    ] = None,
    label_column: Annotated[
        str | None, Option(help="The table's own column of labels. By default, label or b.TP.")
    ] = None,
    measure: Annotated[
        list[str] | None,
        Option(
            help="A measure or numeric column to evaluate (NAME:asc ranks low first). Repeat for more. "
            "Without it, all measures that apply."
        ),
    ] = None,
    n: Annotated[
        list[int] | None, Option("--n", help="The length of an n-best list. Repeat for more.")
    ] = None,
    strata: Annotated[
        str | None, Option(help="Frequency ranges, such as 30-49,50-99,100-. Without it, collex picks some.")
    ] = None,
    compare: Annotated[
        list[str] | None,
        Option(
            metavar="A,B", help="Test these two measures' n-best lists. Without it, the best against each."
        ),
    ] = None,
    test: Annotated[str, Option(help="The test for two lists: fisher, chi_squared or mcnemar.")] = "fisher",
    rule: Annotated[
        str, Option(help="How many annotators must accept a candidate: any, all or majority.")
    ] = "any",
    seed: Annotated[int, Option(help="Seeds the bootstrap, and orders the rows that tie.")] = 0,
    lang: Annotated[
        str | None, Option(help="The language for lemmatising gold entries, if the table does not record it.")
    ] = None,
    encoding: Annotated[
        str | None, Option(help="The encoding of text files, if it is not recognised.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print all figures as JSON, at full precision.")] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help="The report to write: an .html file.")
    ] = None,
    figures: Annotated[
        Path | None, Option(help="A folder for every chart (PDF, SVG, PNG) and table (CSV, LaTeX).")
    ] = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Find out which measure ranks the true candidates best, and whether that is chance."""
    from collex.api.evaluate import evaluate
    from collex.api.result import report_destination
    from collex.outputs import FigureFolder

    if more_labels and not labels:
        raise CollexError(f"evaluate takes one table. Give {more_labels[0]} as --gold or --labels.")
    report = report_destination(output, overwrite) if output else None
    if figures:
        FigureFolder(figures, overwrite)
    result = evaluate(
        table,
        gold=gold,
        labels=[*labels, *(more_labels or [])] if labels else None,
        label_column=label_column,
        measures=measure,
        n=n,
        strata=strata,
        compare=compare,
        test=test,
        rule=rule,
        seed=seed,
        lang=lang,
        encoding=encoding,
    )
    if report:
        result.save(report)
        log.info(f"Wrote the report to {output}.")
    if figures:
        written = result.save_figures(figures, overwrite=overwrite)
        log.info(f"Wrote {counted(len(written), 'file')} to {figures}.")
    if as_json:
        print(json.dumps(result.to_dict(), indent=2, allow_nan=False))
    else:
        _show(result, lengths_in_full=bool(n))


def _show(result: Evaluation, lengths_in_full: bool) -> None:
    from collex.report.grids import terminal_grids

    for grid in terminal_grids(result.study, lengths_in_full):
        print(printable(grid.plain()), end="\n\n")
    for sentence in result.findings:
        print(printable(sentence))
