"""Work that changes nothing in a project, such as a profile or a download. Most of it is done at once."""

from __future__ import annotations

import threading
import time
from collections import OrderedDict

from collex.core.errors import CollexError
from collex.web.projects.project import Project
from collex.web.work.call import Call
from collex.web.work.worker import Task, Worker

_MOST_AT_ONCE, _MOST_IDLE, _MOST_REMEMBERED = 6, 2, 40
_SECONDS_UNTIL_ABANDONED = 10  # a page that still waits asks several times a second


class Questions:
    """Workers that wait for questions, and the latest answers, so that Back is quick."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[Worker] = []
        self._busy: dict[str, Worker] = {}
        self._asked: dict[str, float] = {}
        self._tasks: OrderedDict[str, Task] = OrderedDict()

    def warm_up(self) -> None:
        """Have workers ready, since one takes a second to start."""
        with self._lock:
            self._idle += [Worker() for _ in range(_MOST_IDLE - len(self._idle) - len(self._busy))]

    def task(self, key: str, project: Project, call: Call) -> Task:
        """The one with this key, which is begun now unless it is known."""
        self._asked[key] = now = time.monotonic()
        for other, last_asked in list(self._asked.items()):
            if now - last_asked > _SECONDS_UNTIL_ABANDONED:
                self._asked.pop(other, None)
                if other in self._busy:
                    self.forget(other)
        with self._lock:
            if key not in self._tasks:
                if len(self._busy) >= _MOST_AT_ONCE:
                    raise CollexError("Too many searches run at once. Cancel one, or wait for it.")
                while self._idle and not self._idle[0].is_alive:
                    self._idle.pop(0).stop()
                self._tasks[key] = Task(project, call)
                self._busy[key] = self._idle.pop(0) if self._idle else Worker()
                threading.Thread(
                    target=self._run, args=(key, self._tasks[key], self._busy[key]), daemon=True
                ).start()
            self._tasks.move_to_end(key)
            for old in [each for each in self._tasks if each not in self._busy][:-_MOST_REMEMBERED]:
                del self._tasks[old]
            return self._tasks[key]

    def _run(self, key: str, task: Task, worker: Worker) -> None:
        worker.perform(task)
        with self._lock:
            if self._busy.get(key) is worker:
                del self._busy[key]
            if (task.result is not None or task.error) and worker.is_alive and len(self._idle) < _MOST_IDLE:
                self._idle.insert(0, worker)
            else:
                worker.stop()
        task.ended.set()

    def forget(self, key: str) -> Task | None:
        """Drop a task, and stop it if it runs."""
        with self._lock:
            task = self._tasks.pop(key, None)
            if worker := self._busy.pop(key, None):
                if task:
                    task.was_stopped = True
                worker.stop()
        return task

    def close(self, project: Project | None = None) -> None:
        """Drop all tasks, or those of one project. The workers go too, since they may hold its files open."""
        for key, task in list(self._tasks.items()):
            if project in (None, task.project):
                self.forget(key)
        with self._lock:
            while self._idle:
                self._idle.pop().stop()
