"""The verb that serves the review page."""

from __future__ import annotations

import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from collex.api.verbs import verb
from collex.corpus import Reading
from collex.errors import CollexError
from collex.files import PathLike, check_writable, is_compressed, is_path
from collex.glossary.accepting import accepted_terms, unvetted_terms
from collex.glossary.exporting import Exporting, finished_glossary
from collex.labels.sources import annotator_name, warn_of_unused_labels
from collex.labels.store import Store
from collex.labels.votes import tell_matches, votes_of
from collex.measures import add_measures
from collex.messages import counted, log
from collex.options import Options, option
from collex.outputs import Destination
from collex.running import Resources
from collex.search.concordancer import Concordancer
from collex.table import Table
from collex.tables import load_table
from collex.web.server import listen, serve
from collex.web.workbench import Workbench


@dataclass(frozen=True)
class Reviewing(Options):
    """Whose labels go where, and how the page is served."""

    title = "The page"
    corpus: Any = option(
        None,
        "The corpus or index that the table came from, for concordance lines.",
        typed_as=list[Path],
        metavar="CORPUS",
    )
    store: PathLike | None = option(
        None,
        "The file that keeps the labels. Default: NAME.labels.db beside the table.",
        typed_as=Path,
        metavar="FILE",
        recorded=False,
    )
    annotator: str | None = option(None, "Whose labels these are. Default: your login name.", metavar="NAME")
    measure: str | None = option(
        None, "The measure or column to start from. Default: the default ranking.", metavar="M"
    )
    seed: int = option(0, "Orders the rows that tie.")
    port: int | None = option(
        None, "The port on 127.0.0.1. 0 takes any that is free.", typed_as=int, recorded=False
    )
    browser: bool = option(True, "Open the page in your browser.", recorded=False)


def _store_path(table: Any, store: PathLike | None) -> Path:
    if store is not None:
        return Path(store)
    if not is_path(table):
        raise CollexError("Name the file that is to keep the labels, as store='labels.db'.")
    path = Path(table)
    path = (path.with_suffix("") if is_compressed(path) else path).with_suffix(".labels.db")
    try:
        check_writable(path)
    except CollexError as error:
        raise CollexError(f"{error} --store names the file for the labels.") from None
    return path


@verb
def review(
    table: Any,
    *,
    announce: Callable[[str], object] = print,
    options: Reviewing,
    reading: Reading,
    resources: Resources,
) -> None:
    """Serve the review page on this machine until interrupted.

    Args:
        table: The candidates to judge, as a path or frame.
        announce: Gets the page's address.
    """
    annotator, measure = annotator_name(options.annotator), options.measure
    loaded = load_table(table, encoding=reading.encoding)
    if loaded.is_empty():
        raise CollexError("The table has no candidates to judge. Extract with a lower --min-freq.")
    add_measures(loaded.clear(), [measure] if measure else [])  # a wrong name fails before a store is made
    path, lang = _store_path(table, options.store), reading.lang

    if not path.exists():
        warn_of_unused_labels(loaded, f"`collex labels {path} --add TABLE` brings them in.")

    def ready(address: str, one_time_address: str) -> None:
        log.info(
            f"{counted(len(loaded), 'candidate')}. The labels of {annotator} go to {path}. Ctrl-C stops."
        )
        announce(address)
        if options.browser:  # in a thread, since some browsers return only when they are closed
            threading.Thread(target=webbrowser.open, args=(one_time_address,), daemon=True).start()

    with listen(options.port) as listener:
        evidence = (
            None if options.corpus is None else Concordancer(options.corpus, loaded, reading, resources)
        )
        if evidence:
            evidence.warn_of_another_corpus()
        title = Path(table).name if is_path(table) else "table"

        def export(
            output: Path,
            rule: str = "any",
            annotator: str | None = None,
            tbx: int = 2008,
            top: int | None = None,
            unvetted: bool = False,
        ) -> Table:
            chosen = Exporting(
                rule=rule, annotator=annotator, top=top, lang=lang, target_lang=reading.target_lang, tbx=tbx
            )
            if unvetted:
                terms = unvetted_terms(bench.matcher, top)
            else:
                terms = accepted_terms(bench.matcher, [opened], rule=rule, annotator=annotator)
            return finished_glossary(terms, chosen, Destination(output), evidence, has_store=True)

        with Store(path, write=True) as opened, suppress(KeyboardInterrupt):
            bench = Workbench(
                loaded,
                opened,
                annotator,
                title=title,
                find_lines=evidence.lines if evidence else None,
                find_examples=evidence.examples if evidence else None,
                measure=measure,
                lang=lang,
                seed=options.seed,
            )
            with closing(bench):
                tell_matches(votes_of(opened.current(), bench.matcher), bench.matcher)
                serve(bench, export, listener, ready)
    log.info(f"Stopped. All that the page confirmed is in {path}.")
