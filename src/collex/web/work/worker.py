"""A process that performs calls for the server, and the task that it has in hand."""

from __future__ import annotations

import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from collex.core.messages import Message
from collex.web.projects.project import Json, Project
from collex.web.wording import PageWording
from collex.web.work.call import Call


class Task:
    """A call with all that is known of it so far. Its texts are worded for the page.

    Attributes:
        label, share: The part of the work that is under way, and how much of that is done, where known.
        notes: What the library said, each as its `text` and whether it `is_warning`.
        skipped: The files that were left out, each with the reason.
        result, error: Set when it has `ended`. With neither, its process was stopped or has crashed.
        language: The one whose missing pipeline caused the error.
    """

    def __init__(self, project: Project, call: Call) -> None:
        self.project, self.call, self.ended = project, call, threading.Event()
        self.label: str | None = None
        self.share: float | None = None
        self.notes: list[Json] = []
        self.skipped: list[str] = []
        self.result: Json | None = None
        self.error: str | None = None
        self.language: str | None = None
        self.was_stopped = False
        self._wording = PageWording(call.verb, project.folder)

    def take(self, kind: str, *content: object) -> None:
        """Note one message of the worker."""
        match kind, *content:
            case "progress", str() | None as label, int() | float() | None as share:
                self.label, self.share = label, share
            case "note", Message() | str() as text, bool(is_warning):
                if (note := {"text": self._wording.word(text), "is_warning": is_warning}) not in self.notes:
                    self.notes.append(note)
            case "skipped", list(skipped):
                self.skipped = list(map(self._wording.word, skipped))
            case "done", dict(result):
                self.result = result
            case "failed", Message() as error, str() | None as language:
                self.error, self.language = self._wording.word(error), language


class Worker:
    """It starts at once, so that it is ready when a task comes. It ends with `stop`, or with the server.

    Args:
        scratch: Where its temporary folder is made, if not in the usual place.
        environment: Variables that it has beyond the server's.
    """

    def __init__(self, scratch: Path | None = None, environment: Mapping[str, str] | None = None) -> None:
        self._temporary = tempfile.mkdtemp(prefix=".collex-", dir=scratch)
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", __package__, self._temporary],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"OPENBLAS_NUM_THREADS": "1", **os.environ, **(environment or {})},
        )

    @property
    def is_alive(self) -> bool:
        """Whether it can take a task."""
        return self.process.poll() is None

    def perform(self, task: Task, lock_file: Path | None = None) -> None:
        """Return when the task has its outcome, or the process has gone. It first waits for `lock_file`."""
        orders, messages = self.process.stdin, self.process.stdout
        assert orders is not None and messages is not None
        with suppress(EOFError, OSError, ValueError, pickle.UnpicklingError):
            orders.write(pickle.dumps((task.project.folder, task.call, lock_file)))
            orders.flush()
            while task.result is None and task.error is None:
                task.take(*pickle.load(messages))

    def stop(self) -> None:
        """End it at once. Every verb writes its results whole or not at all, so no harm is done."""
        self.process.kill()
        self.process.wait()
        for stream in filter(None, (self.process.stdin, self.process.stdout)):
            with suppress(OSError):
                stream.close()
        shutil.rmtree(self._temporary, ignore_errors=True)
