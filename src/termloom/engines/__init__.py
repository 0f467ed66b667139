"""The interface of an engine, which computes tables either locally (Polars) or on Spark.

All other code uses only this interface, so it is written once for both engines.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, TypeVar

import narwhals as nw
import polars as pl

Task = TypeVar("Task")
BatchFunction = Callable[[pl.DataFrame], pl.DataFrame]


class Engine(Protocol):
    @property
    def partitions(self) -> int:
        """How many tasks run at once."""

    @property
    def in_process(self) -> bool:
        """Whether batches are processed in this process, so that rows need no conversion."""

    def frame(self, table: pl.DataFrame) -> nw.LazyFrame:
        """A table that this process holds, as a frame of the engine."""

    def collect(self, frame: nw.LazyFrame) -> pl.DataFrame:
        """Bring a frame to this process. For totals and final results only."""

    def keep(self, frame: nw.LazyFrame) -> nw.LazyFrame:
        """Compute a frame once, for several uses."""

    def read(self, *urls: str) -> nw.LazyFrame:
        """Read one or more folders of Parquet files as one table."""

    def write(self, frame: nw.LazyFrame, url: str) -> None:
        """Write a folder of Parquet files, replacing any that is there."""

    def map_batches(
        self,
        frame: nw.LazyFrame,
        function: BatchFunction,
        schema: pl.Schema,
        *,
        text: str | None = None,
    ) -> nw.LazyFrame:
        """Apply a function to batches of rows, cut anywhere and taken in any order.

        `text` names a column of passages: batches are then sized by its characters.
        """

    def map_tasks(
        self,
        tasks: Sequence[Task],
        function: Callable[[Task], Iterable[pl.DataFrame]],
        schema: pl.Schema,
        *,
        processes: bool = False,
    ) -> nw.LazyFrame:
        """Run tasks in parallel and stack their rows.

        Set `processes` if the work holds Python's GIL long enough to justify worker processes.
        """

    def map_groups(
        self, frames: Sequence[nw.LazyFrame], by: str, function: BatchFunction, schema: pl.Schema
    ) -> nw.LazyFrame:
        """Apply a function to batches, keeping all rows with the same value of `by` in one batch.

        The frames must have the same columns, and are treated as one table.
        """


def count_rows(frame: nw.LazyFrame, engine: Engine) -> int:
    """Use this to count: on Spark, `sum` and `n_unique` give null for a frame with no rows."""
    return int(engine.collect(frame.select(nw.len())).item())
