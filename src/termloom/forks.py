"""Refusing to work in a forked process where Polars would hang.

A fork copies Polars' thread pools but not their threads, so a query would wait for ever. A fork
made before Polars has run anything is safe, and that is how Airflow and Spark start workers.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path

from termloom.errors import TermloomError

_POLARS_THREADS = (b"polars-0", b"async-executor")
_parent_has_threads = _threads_lost = False


def watch_forks() -> None:
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=_before_fork, after_in_child=_in_child)


def require_threads() -> None:
    if _threads_lost:
        raise TermloomError(
            "this process was forked after Polars had started its threads, and would hang; start "
            'workers with spawn: multiprocessing.get_context("spawn").Pool()'
        )


def _before_fork() -> None:
    global _parent_has_threads
    if "polars" in sys.modules:
        # Only Linux lists threads by name, and only there does multiprocessing fork by default.
        for thread in Path("/proc/self/task").glob("*"):
            with suppress(OSError):  # the thread has just ended
                _parent_has_threads |= (thread / "comm").read_bytes().startswith(_POLARS_THREADS)


def _in_child() -> None:
    global _threads_lost
    _threads_lost = _parent_has_threads
