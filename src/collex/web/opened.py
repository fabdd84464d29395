"""A project as the server has it open: with its job, and with the review of its present table."""

from __future__ import annotations

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

from collex.core.errors import CollexError
from collex.corpus import Reading
from collex.labels.sources import annotator_name
from collex.labels.store import Store
from collex.running import Resources
from collex.search.concordancer import Concordancer
from collex.tables import load_table
from collex.web.judging.evidence import evidence_from
from collex.web.judging.workbench import Workbench
from collex.web.locks import try_lock
from collex.web.projects.facts import index_facts
from collex.web.projects.project import HIDDEN, INDEX, Project
from collex.web.work.job import Job


def _claimed(project: Project) -> sqlite3.Connection:
    """Two servers would overwrite each other's record of it."""
    with suppress(OSError):  # the lock says what is wrong
        (project.folder / HIDDEN).mkdir(exist_ok=True)
    if (lock := try_lock(project.folder / HIDDEN / "server-lock", seconds=0)) is None:
        raise CollexError(
            "{project} is open in another collex. Use that one's page, or stop it first.",
            project=project.name,
        )
    return lock


class OpenProject:
    """`fixed` is the review of a table that stays the same.

    Otherwise the project's own is read when it is new.
    """

    def __init__(self, project: Project, fixed: Workbench | None = None) -> None:
        self._claim = _claimed(project) if project.is_lasting else None
        self.project, self.job = project, Job(project)
        self._fixed = fixed
        self._lock, self._cleanup = threading.RLock(), ExitStack()
        self._current: tuple[str, Workbench] | None = None

    @property
    def annotator(self) -> str:
        """Whose labels the page shows and saves."""
        return annotator_name(self.project.record.annotator)

    @property
    def table_stamp(self) -> str | None:
        """Changes whenever the review has to begin anew. None while there is no table."""
        if self._fixed:
            return "fixed"
        stamp = self.project.stamp_of(self.project.table)
        return stamp and f"{stamp} {self.project.store} {self.annotator}"

    @contextmanager
    def workbench(self) -> Iterator[Workbench]:
        """The review, which is not replaced while the block runs."""
        with self._lock:
            if self._fixed:
                yield self._fixed
                return
            if not self.table_stamp:
                raise CollexError("This project has no terms yet.")
            facts = index_facts(self.project)
            stamp = f"{self.table_stamp} {facts and facts['stamp']}"
            if not self._current or self._current[0] != stamp:
                self.close_table()
                self._current = stamp, self._opened(with_corpus=bool(facts))
            yield self._current[1]

    def _opened(self, with_corpus: bool) -> Workbench:
        project = self.project
        table = load_table(project.folder / project.table)
        if table.is_empty():
            raise CollexError("The table has no candidates.", "Lower {--min-freq}, or add documents.")
        evidence = (
            Concordancer(project.folder / INDEX, table, Reading(), Resources()) if with_corpus else None
        )
        store = self._cleanup.enter_context(Store(project.folder / project.store, write=True))
        bench = Workbench(
            table,
            store,
            self.annotator,
            evidence=evidence_from(evidence) if evidence else None,
            measure=table.settings.get("ranked_by"),
            identity=project.record.id,
        )
        return self._cleanup.enter_context(closing(bench))

    def close_table(self) -> None:
        """Give back its memory and its files. It is opened again when it is needed."""
        with self._lock:
            self._current = None
            self._cleanup.close()

    def close(self) -> None:
        """End all its work. A job that was running resumes at the next start."""
        self.job.stop()
        self.close_table()
        if self._claim:
            self._claim.close()
