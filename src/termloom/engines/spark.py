"""The engine that runs on a Spark session, classic or Spark Connect."""

import atexit
import gc
import pickle
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial, reduce
from itertools import chain
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

import narwhals as nw
import polars as pl
import pyarrow as pa
from pyspark.sql import SparkSession, is_remote
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema
from pyspark.sql.types import StructType

from termloom.engines import BatchFunction, Task, arrow_shuffle
from termloom.engines.batches import by_characters, conform

# A worker holds only one batch in memory, so batches can be large. That is faster, because a word
# that repeats within a batch costs almost nothing.
BATCH_CHARACTERS = 7_000_000
_PARQUET = {
    # A ranking is written as one file. Small row groups let every core read a part of it.
    "parquet.block.size": str(2**21),
    # Tables are read whole and most strings are unique, so these would only cost time.
    "parquet.enable.dictionary": "false",
    "parquet.column.statistics.enabled": "false",
    "parquet.size.statistics.enabled": "false",
}
# Spark takes the path that it reads for a pattern.
_GLOB_SIGN = re.compile(r"[\\*?\[\]{}]")

Stream = Callable[[Iterable[pl.DataFrame]], Iterable[pl.DataFrame]]

# Maps each frame that a Python function produces to its source frame and that function. `_map` uses
# this to chain consecutive functions in one worker, so the rows between them never enter the JVM.
_streams: WeakKeyDictionary[Any, tuple[Any, Stream]] = WeakKeyDictionary()
# The frames whose rows are already spread evenly over the partitions.
_evenly_partitioned: WeakSet[Any] = WeakSet()


@dataclass(frozen=True)
class SparkEngine:
    session: SparkSession
    batch_characters: int = BATCH_CHARACTERS
    in_process = False

    @property
    def partitions(self) -> int:
        return int(self.session.conf.get("spark.sql.shuffle.partitions") or 1)

    def frame(self, table: pl.DataFrame) -> nw.LazyFrame:
        schema = _spark_schema(table.schema)
        rows = table.to_arrow().cast(to_arrow_schema(schema))
        return nw.from_native(self.session.createDataFrame(rows, schema))

    def collect(self, frame: nw.LazyFrame) -> pl.DataFrame:
        return pl.DataFrame(frame.to_native().toArrow())

    def keep(self, frame: nw.LazyFrame) -> nw.LazyFrame:
        _close_at_exit(self.session)
        return nw.from_native(frame.to_native().localCheckpoint())

    def read(self, *urls: str) -> nw.LazyFrame:
        literal = (_GLOB_SIGN.sub(r"\\\g<0>", url) for url in urls)
        return nw.from_native(self.session.read.parquet(*literal))

    def write(self, frame: nw.LazyFrame, url: str) -> None:
        frame.to_native().write.options(**_PARQUET).mode("overwrite").parquet(url)

    def map_batches(
        self,
        frame: nw.LazyFrame,
        function: BatchFunction,
        schema: pl.Schema,
        *,
        text: str | None = None,
    ) -> nw.LazyFrame:
        native, limit = frame.to_native(), self.batch_characters
        if text is None:
            return _map(native, lambda batches: map(function, batches), schema)
        return _map(
            native if native in _evenly_partitioned else native.repartition(self.partitions),
            lambda batches: (
                function(part) for batch in batches for part in by_characters(batch, text, limit)
            ),
            schema,
        )

    def map_tasks(
        self,
        tasks: Sequence[Task],
        function: Callable[[Task], Iterable[pl.DataFrame]],
        schema: pl.Schema,
        *,
        processes: bool = False,
    ) -> nw.LazyFrame:
        def run(batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
            for task in chain.from_iterable(batch["task"] for batch in batches):
                yield from function(pickle.loads(task))

        def run_only_task(batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
            for _ in batches:  # Spark reuses a worker only if it has read its input
                yield from function(tasks[0])

        if len(tasks) == 1:  # no table to send, and no shuffle
            return _map(self.session.range(0, 1, numPartitions=1), run_only_task, schema)
        table = pl.DataFrame({"task": map(pickle.dumps, tasks)}, {"task": pl.Binary})
        partitions = max(1, min(len(tasks), self.partitions))
        return _map(self.frame(table).to_native().repartition(partitions), run, schema)

    def map_groups(
        self, frames: Sequence[nw.LazyFrame], by: str, function: BatchFunction, schema: pl.Schema
    ) -> nw.LazyFrame:
        partitions = self.partitions
        buckets = partitions * arrow_shuffle.BUCKETS_PER_PARTITION
        to_blocks = partial(arrow_shuffle.to_blocks, by, buckets)
        sent = (
            _map(frame.to_native(), to_blocks, arrow_shuffle.BLOCKS).to_native() for frame in frames
        )
        received = (
            reduce(lambda one, other: one.union(other), sent)
            .repartitionById(partitions, sql.col("bucket"))
            .sortWithinPartitions("bucket")
        )
        result = _map(
            received, lambda batches: map(function, arrow_shuffle.from_blocks(batches)), schema
        )
        _evenly_partitioned.add(result.to_native())
        return result


def comes_from_python(frame: nw.LazyFrame) -> bool:
    """Whether a Python function gives the frame's rows, so that the next one gets them for free."""
    return frame.to_native() in _streams


@cache
def _close_at_exit(session: SparkSession) -> None:
    """Close a Connect client at exit. Left open, it hangs as it tries to release a kept frame."""
    if is_remote():
        atexit.register(session.client.close)


@cache
def _reduce_garbage_collection() -> None:
    """Stop the garbage collector from scanning every loaded module during and after each task."""
    gc.freeze()
    gc.set_threshold(200_000)


def _spark_schema(schema: pl.Schema) -> StructType:
    return from_arrow_schema(schema.to_frame().to_arrow().schema)


def _map(native: Any, function: Stream, schema: pl.Schema) -> nw.LazyFrame:
    spark_schema = _spark_schema(schema)
    arrow_schema = to_arrow_schema(spark_schema)
    source, earlier = _streams.get(native, (native, iter))

    def stream(batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        for table in function(table for table in earlier(batches) if len(table)):
            yield conform(table, schema)

    mapped = source.mapInArrow(partial(_on_arrow, stream, arrow_schema), spark_schema)
    _streams[mapped] = source, stream
    return nw.from_native(mapped)


def _on_arrow(
    stream: Stream, schema: pa.Schema, batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    _reduce_garbage_collection()
    for table in stream(map(pl.DataFrame, batches)):
        yield from table.rechunk().to_arrow().cast(schema).to_batches()
