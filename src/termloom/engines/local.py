"""The engine that runs in this process, on Polars."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from math import ceil, inf

import narwhals as nw
import polars as pl

from termloom.engines import BatchFunction, Task
from termloom.engines.batches import by_characters, computed, conform, stack, write_parquet
from termloom.engines.memory import within_memory
from termloom.progress import tracked

BATCH_ROWS = 200_000
# Polars' streaming engine starts slowly, but needs less memory and time for large joins and groups.
STREAMING_ROWS = 20_000
_WORKER_ENVIRONMENT = {
    "POLARS_MAX_THREADS": "1",
    # Otherwise glibc returns each parsed page's memory to the system, and asks for it again.
    "MALLOC_TOP_PAD_": str(16 * 2**20),
}


def _batch_characters() -> int:
    """The size of a batch of text, which is larger on a machine with few cores.

    Tagging needs about 60 bytes of memory for each character, on every core at once. Large batches
    are faster, because a word that repeats within a batch costs almost nothing.
    """
    return max(2_000_000, 9_000_000 // max(2, pl.thread_pool_size()))


@dataclass
class LocalEngine:
    batch_characters: int = field(default_factory=_batch_characters)
    batch_rows: int = BATCH_ROWS
    streaming_rows: int = STREAMING_ROWS
    partitions: int = field(default_factory=pl.thread_pool_size)
    guards_memory: bool = True  # refuse text that would not fit
    _most_rows: float = field(default=0, init=False, compare=False)  # of any table so far
    in_process = True

    def frame(self, table: pl.DataFrame) -> nw.LazyFrame:
        self._most_rows = max(self._most_rows, len(table))
        return nw.from_native(table.lazy())

    def collect(self, frame: nw.LazyFrame) -> pl.DataFrame:
        query = frame.to_native()
        return query.collect(engine="in-memory") if self._is_large else computed(query)

    def keep(self, frame: nw.LazyFrame) -> nw.LazyFrame:
        return self.frame(self._joined(frame))

    def _joined(self, frame: nw.LazyFrame) -> pl.DataFrame:
        """Compute a frame that may hold large joins and groups."""
        query = frame.to_native()
        return query.collect(engine="streaming") if self._is_large else computed(query)

    @property
    def _is_large(self) -> bool:
        return self._most_rows >= self.streaming_rows

    def read(self, *urls: str) -> nw.LazyFrame:
        from fsspec import url_to_fs

        tables, self._most_rows = [], inf  # a stored table may have any size
        for url in urls:
            files, folder = url_to_fs(url)
            names = sorted(name for name in files.ls(folder, False) if name.endswith(".parquet"))
            tables += [pl.scan_parquet(files.cat_file(name)) for name in names]
        return nw.from_native(pl.concat(tables))

    def write(self, frame: nw.LazyFrame, url: str) -> None:
        from fsspec import url_to_fs

        table = self._joined(frame)
        files, folder = url_to_fs(url)
        if files.exists(folder):
            files.rm(folder, recursive=True)
        files.makedirs(folder, exist_ok=True)
        with files.open(f"{folder}/part-0.parquet", "wb") as file:
            write_parquet(table, file)

    def map_batches(
        self,
        frame: nw.LazyFrame,
        function: BatchFunction,
        schema: pl.Schema,
        *,
        text: str | None = None,
    ) -> nw.LazyFrame:
        # The streaming engine would copy every text.
        table = self.collect(frame) if text else self._joined(frame)
        if text:
            characters = table[text].str.len_bytes().cast(pl.Int64).sum()
            size = self._balanced_size(int(characters), self.batch_characters)
            batches = by_characters(table, text, size)
        else:
            batches = list(table.iter_slices(self._balanced_size(len(table), self.batch_rows)))
        return self.map_tasks(batches, lambda batch: [function(batch)], schema)

    def map_tasks(
        self,
        tasks: Sequence[Task],
        function: Callable[[Task], Iterable[pl.DataFrame]],
        schema: pl.Schema,
        *,
        processes: bool = False,
    ) -> nw.LazyFrame:
        run = partial(_run_task, function, schema)
        with _results(run, tasks, partial(_pool, processes, self.partitions)) as results:
            guarded = within_memory(results) if self.guards_memory else results
            tables = list(tracked(guarded, len(tasks)))
        return self.frame(stack(tables, schema))

    def map_groups(
        self, frames: Sequence[nw.LazyFrame], by: str, function: BatchFunction, schema: pl.Schema
    ) -> nw.LazyFrame:
        table = pl.concat(map(self.collect, frames))
        count = ceil(len(table) / self._balanced_size(len(table), 2 * self.batch_rows))
        if count == 1:
            return self.map_tasks([table], lambda rows: [function(rows)], schema)
        batch = table[by].hash() % max(1, count)
        return self.map_tasks(range(count), lambda n: [function(table.filter(batch == n))], schema)

    def _balanced_size(self, total: int, limit: int) -> int:
        """The batch size, at most `limit`, that gives each core the same number of batches."""
        rounds = max(1, ceil(total / (limit * self.partitions)))
        return min(limit, max(limit // 20, ceil(total / (rounds * self.partitions)), 1))


def _run_task(
    function: Callable[[Task], Iterable[pl.DataFrame]], schema: pl.Schema, task: Task
) -> pl.DataFrame:
    return stack([conform(table, schema) for table in function(task)], schema)


@contextmanager
def _results(
    run: Callable[[Task], pl.DataFrame], tasks: Sequence[Task], new_pool: Callable[[], Executor]
) -> Iterator[Iterator[pl.DataFrame]]:
    """The tasks' results in order. Tasks that have not begun when the block ends never run."""
    if len(tasks) < 2:
        yield map(run, tasks)
        return
    pool = new_pool()
    futures = [pool.submit(run, task) for task in tasks]
    try:
        yield (future.result() for future in futures)
    finally:
        for future in futures:
            future.cancel()
        pool.shutdown()


def _pool(processes: bool, workers: int) -> Executor:
    if not processes:
        return ThreadPoolExecutor(workers)
    # Unlike multiprocessing, loky does not run the caller's script again in each worker.
    from loky import ProcessPoolExecutor

    return ProcessPoolExecutor(workers, env=_WORKER_ENVIRONMENT)
