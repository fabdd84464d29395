"""Notes and progress. The library logs to "collex"; the command line shows both on stderr."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Advance = Callable[[float], None]
ProgressDisplay = Callable[[str, float], AbstractContextManager[Advance]]

log = logging.getLogger("collex")


@contextmanager
def _no_display(label: str, total: float) -> Iterator[Advance]:
    yield lambda amount: None


progress_display: ContextVar[ProgressDisplay] = ContextVar("progress_display", default=_no_display)


def progress(label: str, total: float) -> AbstractContextManager[Advance]:
    """Track long work: call the value of the `with` block with each amount done."""
    return progress_display.get()(label, total)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun: "1 file", "2,000 files". `plural` is for a noun that takes no plain s."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(names: list[str], most: int = 5) -> str:
    """The first few of a list, and how many more there are."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
