"""Settings for the whole process, which the command may choose and the library may not."""

import atexit
import ctypes
import gc
import os
import sys

# Parameters of glibc's `mallopt`.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_LARGEST_REUSED_BLOCK = 32 * 2**20


def tune_process() -> None:
    """Call this before NumPy and Polars are imported."""
    # Collecting cycles during imports and at exit would take a tenth of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # NumPy would start threads for linear algebra, which use CPU even while they are idle.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Pydantic would search every installed package for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    if sys.platform == "linux":
        _reuse_freed_memory()


def _reuse_freed_memory() -> None:
    """Fresh memory costs a page fault for every 4 kB, which adds up to a fifth of a run.

    By default each thread allocates from an arena of its own, so one stage cannot reuse what the
    threads of the stage before it have freed.
    """
    arenas = max(1, len(os.sched_getaffinity(0)) // 2)
    os.environ.setdefault("_RJEM_MALLOC_CONF", f"narenas:{arenas}")  # Polars' allocator
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):  # NumPy's
        mallopt(_M_ARENA_MAX, arenas)
        mallopt(_M_MMAP_THRESHOLD, _LARGEST_REUSED_BLOCK)
        mallopt(_M_TRIM_THRESHOLD, 2 * _LARGEST_REUSED_BLOCK)
