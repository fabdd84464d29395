"""The long work that changes a project.

The project records the steps that are left, so a restart resumes it.
"""

from __future__ import annotations

import importlib
import threading
from contextlib import suppress

from collex.core.errors import CollexError, system_error
from collex.core.messages import Message
from collex.web.projects.project import CACHE, HIDDEN, Json, Project
from collex.web.wording import PageWording
from collex.web.work.steps import TITLES, call_for, keep_result, steps_from
from collex.web.work.worker import Task, Worker

_CRASHED = "The work was ended from outside twice, perhaps for lack of memory. What was done so far is kept."


class Job:
    """A project's one job. Each step has a process of its own, which gives its memory back."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._control = threading.RLock()  # for whoever starts or stops it
        self._thread: threading.Thread | None = None
        self._stopping = threading.Event()
        self._in_hand: tuple[Task, Worker] | None = None
        if (project.record.job or {}).get("state") == "running":
            self.resume()

    def status(self) -> Json | None:
        """What the page shows of it. None if there is nothing left to do."""
        if not (job := self._project.record.job):
            return None
        task = self._in_hand[0] if self._in_hand else None
        progress = {"label": task.label, "share": task.share} if task else {}
        return job | progress | {"titles": [TITLES[step] for step in job["steps"]]}

    def plan(self, first: str, **more: str) -> None:
        """Stop what runs, and note that this step and those after it are due.

        So are those that were, but for a report or a fetch, which the user would ask for again.
        """
        with self._control:
            self.stop()
            with self._project.changing() as record:
                due = {*steps_from(first, self._project), *(record.job or {}).get("steps", ())}
                due -= {"evaluate", "language", *["check"] * (not record.termbase)} - {first}
                record.job = {"steps": [step for step in TITLES if step in due], "state": "waiting", **more}

    def start(self, first: str, **more: str) -> None:
        """Plan that step, and begin."""
        with self._control:
            self.plan(first, **more)
            self.resume()

    def resume(self) -> None:
        """Go on with the steps that are left, unless they are under way."""
        with self._control:
            if not (job := self._project.record.job) or (self._thread and job["state"] == "running"):
                return
            self.stop()
            with self._project.changing() as record:
                kept = {"language": job["language"]} if "language" in job["steps"] else {}
                record.job = {"steps": job["steps"], "state": "running", **kept}
            self._thread = threading.Thread(target=self._run, daemon=True)
            self._thread.start()

    def cancel(self) -> None:
        """Stop it until the user resumes it."""
        with self._control:
            self.stop()
            with self._project.changing() as record:
                record.job = record.job and record.job | {"state": "cancelled"}

    def dismiss(self) -> None:
        """Stop it for good."""
        with self._control:
            self.stop()
            with self._project.changing() as record:
                record.job = None

    def stop(self) -> None:
        """End its process, and leave its record as it is."""
        with self._control:
            self._stopping.set()
            while self._thread and self._thread.is_alive():
                if in_hand := self._in_hand:
                    in_hand[1].process.kill()
                self._thread.join(0.05)
            self._thread = None
            self._stopping.clear()

    def _performed(self, step: str) -> Task:
        project, hidden = self._project, self._project.folder / HIDDEN
        task = Task(project, call_for(step, project))
        hidden.mkdir(exist_ok=True)
        worker = Worker(hidden, {"COLLEX_CACHE": str(project.folder / CACHE)} if project.is_lasting else {})
        self._in_hand = task, worker
        try:
            worker.perform(task, hidden / "lock")
        finally:
            self._in_hand = None
            worker.stop()
        importlib.invalidate_caches()  # it may have installed packages
        return task

    def _run(self) -> None:
        project, crashes = self._project, 0
        failure: Json = {}
        while (job := project.record.job) and not failure and not self._stopping.is_set():
            step, *rest = job["steps"]
            try:
                task = self._performed(step)
                if task.result is not None:
                    with project.changing() as record:
                        keep_result(step, task)
                        record.job = {"steps": rest, "state": "running"} if rest else None
                elif task.error:
                    failure = {"error": task.error, "skipped": task.skipped, "language": task.language}
                elif not self._stopping.is_set() and (crashes := crashes + 1) > 1:
                    failure = {"error": _CRASHED}
            except (CollexError, OSError, ValueError) as error:
                cause = system_error(error) if isinstance(error, OSError) else error
                failure = {"error": PageWording(step, project.folder).word(Message("{cause}", cause=cause))}
        if failure and job:
            with suppress(CollexError), project.changing() as record:  # a full disk may be the very failure
                record.job = (
                    job | {"state": "failed"} | {name: each for name, each in failure.items() if each}
                )
