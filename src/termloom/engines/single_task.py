"""Running the whole of some work as one task of an engine, such as in one Spark executor."""

import pickle
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar

import polars as pl
from filelock import FileLock

from termloom.engines import Engine
from termloom.errors import TermloomError

Argument = TypeVar("Argument")
Result = TypeVar("Result")
_PICKLED = pl.Schema({"result": pl.Binary})


def in_single_task(
    work: Callable[[Argument], Result], given: Argument, engine: Engine, lock: str
) -> Result:
    """The result comes back to this process, so it must be small.

    The task lives on if this process is killed. It holds the file `lock`, so that a second attempt
    waits for it, and neither deletes what the other is writing. The lock's folder must exist.
    """
    done = engine.map_tasks([given], partial(_pickled, work, lock), _PICKLED)
    return pickle.loads(engine.collect(done).item())


def not_shared(folder: Path | str) -> TermloomError:
    return TermloomError(
        f"Spark's executors do not write where this machine reads {folder}; "
        "put the lake on HDFS or on a disk that all share"
    )


def _pickled(
    work: Callable[[Argument], object], lock: str, given: Argument
) -> Iterator[pl.DataFrame]:
    if not Path(lock).parent.exists():
        raise not_shared(Path(lock).parent)
    with FileLock(lock):
        result = work(given)
    yield pl.DataFrame({"result": [pickle.dumps(result)]}, _PICKLED)
