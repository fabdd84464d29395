"""Starts, watches and stops all work that a request does not wait for.

The library's verbs run as tasks in other processes. Work that needs the server's own memory is a `Routine`.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable

from collex.core.errors import CollexError
from collex.core.messages import warn
from collex.web.projects.project import Project
from collex.web.wording import PageWording, as_user_error
from collex.web.work.call import Call
from collex.web.work.worker import Task, Worker

_MOST_AT_ONCE, _MOST_IDLE, _MOST_REMEMBERED = 6, 2, 40
_SECONDS_UNTIL_ABANDONED = 10  # a page that still waits asks several times a second


class Supervisor:
    """Has all workers of a server, and runs two kinds of task on them.

    A step of a job changes a project. It gets a process of its own, which then gives its memory back.
    A query, such as a profile or a download, changes nothing. It goes to a worker that waits, and its answer
    is remembered, so that Back is quick.

    Args:
        start_worker: Gets the project that the worker is to change, or None for queries.
    """

    def __init__(self, start_worker: Callable[[Project | None], Worker] = Worker) -> None:
        self._start_worker = start_worker
        self._lock = threading.RLock()
        self._idle: list[Worker] = []
        self._busy: dict[Task, Worker] = {}
        self._queries: dict[str, tuple[Task, float]] = {}  # each with its last asking, the latest last

    def begin_step(self, task: Task, on_end: Callable[[], None]) -> None:
        """Run a task that changes its project. `on_end` is called from another thread, however it ends."""
        self._begin(task, self._start_worker(task.project), on_end)

    def query(self, key: str, project: Project, call: Call) -> Task:
        """The task with this key, which is begun now unless it is known."""
        with self._lock:
            known = self._queries.pop(key, None)
            self._forget_old_queries()
            task = known[0] if known else Task(project, call)
            if not known:
                if self._running_queries() >= _MOST_AT_ONCE:
                    raise CollexError("Too many searches run at once. Cancel one, or wait for it.")
                while self._idle and not self._idle[0].is_alive:
                    self._idle.pop(0).stop()
                self._begin(task, self._idle.pop(0) if self._idle else self._start_worker(None))
            self._queries[key] = task, time.monotonic()
            return task

    def _running_queries(self) -> int:
        return sum(task in self._busy for task, _ in self._queries.values())

    def _forget_old_queries(self) -> None:
        now, queries = time.monotonic(), self._queries.items()
        answered = [key for key, (task, _) in queries if task not in self._busy]
        abandoned = [
            key
            for key, (task, asked) in queries
            if task in self._busy and now - asked > _SECONDS_UNTIL_ABANDONED
        ]
        for key in (*answered[:-_MOST_REMEMBERED], *abandoned):
            self.forget(key)

    def warm_up(self) -> None:
        """Have workers ready for queries, since one takes a second to start."""
        with self._lock:
            lacking = _MOST_IDLE - len(self._idle) - self._running_queries()
            self._idle += [self._start_worker(None) for _ in range(lacking)]

    def _begin(self, task: Task, worker: Worker, on_end: Callable[[], None] | None = None) -> None:
        def watch() -> None:
            worker.perform(task)
            with self._lock:
                if self._busy.pop(task, None):  # otherwise `stop` has dealt with the worker
                    if task.has_outcome and not on_end and len(self._idle) < _MOST_IDLE:
                        self._idle.insert(0, worker)
                    else:
                        worker.stop()
            task.ended.set()
            if on_end:
                on_end()

        with self._lock:
            self._busy[task] = worker
        threading.Thread(target=watch, daemon=True).start()

    def stop(self, task: Task) -> None:
        """End a task's process, if it still runs."""
        with self._lock:
            if worker := self._busy.pop(task, None):
                task.was_stopped = True
                worker.stop()

    def forget(self, key: str) -> Task | None:
        """Stop a query and drop its answer. Gives its task, if it was known."""
        with self._lock:
            if known := self._queries.pop(key, None):
                self.stop(known[0])
            return known[0] if known else None

    def end_queries(self, project: Project | None = None) -> None:
        """Forget all queries, or one project's. Idle workers go too, since they may hold its files open."""
        with self._lock:
            for key, (task, _) in list(self._queries.items()):
                if project in (None, task.project):
                    self.forget(key)
            while self._idle:
                self._idle.pop().stop()


class Routine:
    """Runs `work` in a thread of the server, once for any number of calls of `wake`.

    Attributes:
        error: Why the last run failed, worded for the page. None if it did not.
    """

    def __init__(self, work: Callable[[], None]) -> None:
        self.error: str | None = None
        self._awake, self._is_closed = threading.Event(), False
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def wake(self) -> None:
        """Have the work run again soon."""
        self._awake.set()

    def close(self) -> None:
        """End the thread after the work in hand."""
        self._is_closed = True
        self._awake.set()

    def _run(self, work: Callable[[], None]) -> None:
        while self._awake.wait() and not self._is_closed:
            self._awake.clear()
            try:
                work()
                self.error = None
            except Exception as error:  # the user goes on, and the page shows what failed
                message = as_user_error(error).message
                text = PageWording().word(message)
                if text != self.error and not self._is_closed:
                    warn("{failure}", failure=message)
                self.error = text
