"""Requests to the allocators of NumPy (glibc's) and Polars (jemalloc). Other systems do without."""

from __future__ import annotations

import ctypes
import os
import sys

_GLIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
_TRIM_THRESHOLD, _TOP_PAD, _MMAP_MAX, _ARENA_MAX = -1, -2, -4, -8  # from malloc.h


def keep_freed_memory() -> None:
    """Let any thread reuse what another has freed. Fresh pages for each array take a tenth of a run's time.

    It holds for the whole process, so it is for the command line alone, before Polars is imported.
    """
    os.environ.setdefault("_RJEM_MALLOC_CONF", "narenas:1,oversize_threshold:0,dirty_decay_ms:3000")
    if _GLIBC and hasattr(_GLIBC, "malloc_trim"):
        for parameter, value in (
            (_TRIM_THRESHOLD, 2**28),
            (_TOP_PAD, 2**26),
            (_MMAP_MAX, 0),
            (_ARENA_MAX, 1),
        ):
            _GLIBC.mallopt(parameter, value)


def return_freed_memory() -> None:
    """Polars cannot use what glibc keeps."""
    if _GLIBC and hasattr(_GLIBC, "malloc_trim"):
        _GLIBC.malloc_trim(0)
