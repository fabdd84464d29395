"""The review page."""

from __future__ import annotations

import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from collex.api.export import accepted_terms, finish
from collex.api.kwic import Concordancer
from collex.api.labels import annotator_name
from collex.errors import CollexError
from collex.files import PathLike, check_writable, is_compressed, is_path
from collex.glossary.tbx import check_version
from collex.labels.store import Store
from collex.labels.votes import tell_matches, votes_of
from collex.measures import add_measures
from collex.messages import counted, log
from collex.outputs import Destination
from collex.table import Table
from collex.tables import load_table
from collex.web.server import listen, serve
from collex.web.workbench import Workbench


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


def review(
    table: Any,
    *,
    corpus: Any = None,
    store: PathLike | None = None,
    annotator: str | None = None,
    port: int | None = None,
    measure: str | None = None,
    seed: int = 0,
    browser: bool = True,
    announce: Callable[[str], object] = print,
    **reading: Any,
) -> None:
    """Serve the review page on this machine until interrupted. `announce` gets its address.

    Labels go to `store`, by default NAME.labels.db beside the table. `reading` says how to read `corpus`.
    """
    annotator = annotator_name(annotator)
    loaded = load_table(table, encoding=reading.get("encoding"))
    if loaded.is_empty():
        raise CollexError("The table has no candidates to judge. Extract with a lower --min-freq.")
    add_measures(loaded.clear(), [measure] if measure else [])  # a wrong name fails before a store is made
    path, lang = _store_path(table, store), reading.get("lang")

    def ready(address: str, one_time_address: str) -> None:
        log.info(
            f"{counted(len(loaded), 'candidate')}. The labels of {annotator} go to {path}. Ctrl-C stops."
        )
        announce(address)
        if browser:  # in a thread, since some browsers return only when they are closed
            threading.Thread(target=webbrowser.open, args=(one_time_address,), daemon=True).start()

    with listen(port) as listener:
        evidence = None if corpus is None else Concordancer(corpus, loaded, **reading)
        title = Path(table).name if is_path(table) else "table"

        def export(output: Path, rule: str = "any", annotator: str | None = None, tbx: int = 2008) -> Table:
            check_version(tbx)
            terms = accepted_terms(bench.matcher, [opened], rule=rule, annotator=annotator)
            return finish(terms, [opened], Destination(output), evidence, lang, tbx)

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
                seed=seed,
            )
            with closing(bench):
                tell_matches(votes_of(opened.current(), bench.matcher), bench.matcher)
                serve(bench, export, listener, ready)
    log.info(f"Stopped. All that the page confirmed is in {path}.")
