"""Where the stages of one job leave their tables and results for the stages that follow."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self, TypeVar

import narwhals as nw

from termloom.config.options import Options
from termloom.engines import Engine, count_rows
from termloom.errors import TermloomError


class StageResult:
    """The base of the frozen dataclasses that stages return. They hold counts, never tables."""

    # The name under which the result is stored. "{}" is replaced by the metric, for a stage that
    # runs once for each metric.
    NAME: ClassVar[str]


Result = TypeVar("Result", bound=StageResult)
Outcome = TypeVar("Outcome")


class Workspace(ABC):
    """`MemoryWorkspace` serves the command and the library, and `Run` serves a DAG."""

    options: Options
    engine: Engine
    id: str
    base: str | None  # the id of the job that this one builds on
    full: bool  # if so, the stages reuse nothing from an earlier job
    persistent: ClassVar[bool]  # if so, a later job may reuse what this one saves

    @abstractmethod
    def save(self, table: str, rows: nw.LazyFrame) -> None:
        """Compute the rows, and keep them under this name."""

    @contextmanager
    def saving(self, table: str, rows: nw.LazyFrame) -> Iterator[nw.LazyFrame]:
        """Save the rows, and give them to a block that may run while they are being written."""
        self.save(table, rows)
        yield self.load(table)

    @abstractmethod
    def load(self, table: str, *job_ids: str) -> nw.LazyFrame:
        """This job's table or, as one frame, the tables of that name of the given jobs."""

    @abstractmethod
    def serve(self, name: str, rows: nw.LazyFrame) -> int:
        """Store the rows where the pages will read them, if there are pages. Returns how many."""

    def serve_ranking(self, metric: str, rows: nw.LazyFrame) -> int:
        return self.serve(metric, rows)

    @abstractmethod
    def record(self, result: Result, metric: str = "") -> Result:
        """Keep a stage's result, and return it. A stage does this last, once its work is whole."""

    @abstractmethod
    def find(self, kind: type[Result], metric: str = "") -> Result | None: ...

    @property
    def kept_jobs(self) -> int:
        """How many of the latest jobs keep their results."""
        return 1

    def perform(
        self,
        work: Callable[[Self], Outcome],
        name: str,
        *,
        weight: float = 1,
        alone: bool = False,
        characters: float | None = None,
    ) -> Outcome:
        """Do work on the saved tables, wherever that is quickest.

        `work` may run in another process, so only its result and what it saves come back.

        `name` must be unique within the job, and the same on a retry. `weight` is the time or
        memory that the work needs, as a multiple of what scoring by one metric needs. Set `alone`
        if it could keep many cores busy and nothing runs beside it. `characters` is the size of the
        corpus, which work must give if ingest has not yet recorded it.
        """
        return work(self)

    def earlier(self, kind: type[Result]) -> Result | None:
        """A result of the job that this one builds on, if there is one."""
        return None

    def result(self, kind: type[Result], metric: str = "") -> Result:
        """The result of a stage that must have finished."""
        found = self.find(kind, metric)
        if found is None:
            raise TermloomError(f"{kind.NAME.format(metric)} has not finished; start a new refresh")
        return found


@dataclass
class MemoryWorkspace(Workspace):
    options: Options
    engine: Engine
    id = "memory"
    base = None
    full = True
    persistent = False
    _tables: dict[str, nw.LazyFrame] = field(default_factory=dict)
    _results: dict[str, Any] = field(default_factory=dict)

    def save(self, table: str, rows: nw.LazyFrame) -> None:
        self._tables[table] = self.engine.keep(rows)

    def load(self, table: str, *job_ids: str) -> nw.LazyFrame:
        return self._tables[table]

    def serve(self, name: str, rows: nw.LazyFrame) -> int:
        return count_rows(rows, self.engine)

    def record(self, result: Result, metric: str = "") -> Result:
        self._results[result.NAME.format(metric)] = result
        return result

    def find(self, kind: type[Result], metric: str = "") -> Result | None:
        return self._results.get(kind.NAME.format(metric))
