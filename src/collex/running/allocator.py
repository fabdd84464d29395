"""Two requests to glibc's allocator, which NumPy uses. Other systems do without."""

from __future__ import annotations

import ctypes
import sys

_GLIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
_TRIM_THRESHOLD, _TOP_PAD, _MMAP_THRESHOLD = -1, -2, -3  # from malloc.h


def keep_freed_memory() -> None:
    """Reuse the memory of large arrays. Getting fresh pages for each takes a tenth of a run's time."""
    if _GLIBC and hasattr(_GLIBC, "malloc_trim"):
        for parameter, size in ((_TRIM_THRESHOLD, 2**28), (_TOP_PAD, 2**26), (_MMAP_THRESHOLD, 2**25)):
            _GLIBC.mallopt(parameter, size)


def return_freed_memory() -> None:
    """Polars has an allocator of its own, and cannot use what this one keeps."""
    if _GLIBC and hasattr(_GLIBC, "malloc_trim"):
        _GLIBC.malloc_trim(0)
