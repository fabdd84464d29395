"""A worker's process. It reads calls from its input, and writes progress, notes and results to its output."""

from __future__ import annotations

import logging
import os
import pickle
import queue
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import chdir, closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from collex.core.allocator import keep_freed_memory
from collex.core.errors import CollexError, MissingPipeline, system_error
from collex.core.messages import Advance, Message, log, progress_display
from collex.web.locks import try_lock

_SECONDS_BETWEEN_REPORTS = 0.1


class _Channel(logging.Handler):
    """The way back to the server. Whatever else a library prints goes to the terminal."""

    def __init__(self) -> None:
        super().__init__()
        self._stream, self._sending = os.fdopen(os.dup(1), "wb"), threading.Lock()
        os.dup2(2, 1)

    def send(self, *message: Any) -> None:
        with self._sending:
            self._stream.write(pickle.dumps(message))
            self._stream.flush()

    def emit(self, record: logging.LogRecord) -> None:
        if skipped := getattr(record, "skipped", None):
            self.send("skipped", skipped)
        else:
            message = record.msg if isinstance(record.msg, Message) else record.getMessage()
            self.send("note", message, record.levelno >= logging.WARNING)

    @contextmanager
    def progress(self, label: str, total: float) -> Iterator[Advance]:
        done, last_sent = 0.0, 0.0

        def advance(amount: float) -> None:
            nonlocal done, last_sent
            done += amount
            if time.monotonic() - last_sent > _SECONDS_BETWEEN_REPORTS:
                last_sent = time.monotonic()
                self.send("progress", label, min(done / max(total, 1), 1))

        advance(0)
        yield advance
        self.send("progress", None, None)


def _listen(orders: queue.Queue[Any]) -> None:
    """The input ends when the server does, even if that is killed. Nobody else would then clear up."""
    with os.fdopen(os.dup(0), "rb") as stream:
        try:
            while True:
                orders.put(pickle.load(stream))
        finally:
            shutil.rmtree(tempfile.gettempdir(), ignore_errors=True)
            os._exit(0)


@contextmanager
def _alone(lock_file: Path, channel: _Channel) -> Iterator[None]:
    """Wait for any other process that works on the project, such as one of a server that was killed."""
    while (lock := try_lock(lock_file, seconds=1)) is None:
        channel.send("progress", "Waiting for another collex that works on this project", None)
    with closing(lock):
        yield


def main(temporary_folder: str) -> None:
    """Perform calls until the server goes. Temporary files lie in a folder that goes with this process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    tempfile.tempdir = temporary_folder
    keep_freed_memory()
    channel, orders = _Channel(), queue.Queue[Any]()
    log.addHandler(channel)
    log.setLevel(logging.INFO)
    progress_display.set(channel.progress)

    from collex.web.work.performing import performed

    threading.Thread(target=_listen, args=(orders,), daemon=True).start()
    while True:
        folder, call, lock_file = orders.get()
        try:
            with _alone(lock_file, channel) if lock_file else nullcontext(), chdir(folder):
                channel.send("done", performed(call))
        except CollexError as error:
            channel.send(
                "failed", error.message, error.language if isinstance(error, MissingPipeline) else None
            )
        except OSError as error:
            channel.send("failed", system_error(error).message, None)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            channel.send(
                "failed",
                Message(
                    "collex met a fault of its own: {error!r}. Its terminal has the details.", error=error
                ),
                None,
            )


if __name__ == "__main__":
    main(sys.argv[1])
