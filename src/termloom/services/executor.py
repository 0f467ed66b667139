"""Airflow's local executor, made to take no more tasks than it has workers, and to wake at once.

A task gets a token when it is queued, and fails if the token expires before a worker is free. The
stock executor never counts the tasks that it has handed out, so the scheduler queues every task
that is ready. With that count, a task waits in the state "scheduled", which has no time limit.

The stock scheduler sleeps for a fixed time between its passes. A short sleep takes CPU from Spark,
and a long one delays every next task. So the scheduler is set not to sleep, and waits here
until a task ends or someone triggers a run.
"""

import gc
from collections.abc import Sequence
from time import monotonic
from typing import Any, NamedTuple

from airflow import settings
from airflow.executors.local_executor import LocalExecutor
from airflow.executors.workloads import ExecutorWorkload
from airflow.models import DagRun, TaskInstance
from airflow.sdk.execution_time.supervisor import ActivitySubprocess, WatchedSubprocess
from sqlalchemy import func, select

LONGEST_WAIT_SECONDS = 1.0
POLL_SECONDS = 0.1


class Activity(NamedTuple):
    """What changes in the database when a run is triggered or a task ends."""

    latest_run: int | None
    tasks_under_way: int


_ACTIVITY = select(
    select(func.max(DagRun.id)).scalar_subquery(),
    select(func.count()).where(TaskInstance.state.in_(["queued", "running"])).scalar_subquery(),
)


class WakingExecutor(LocalExecutor):
    # What the scheduler has had a chance to act on. It is read before a pass, so that a change
    # during the pass is not missed.
    _known = Activity(None, 0)

    def start(self) -> None:
        ActivitySubprocess._service_subprocess = _service_task  # type: ignore[method-assign,assignment]
        super().start()
        # Without this, each full garbage collection would scan every module for half a second.
        gc.freeze()

    def sync(self) -> None:
        deadline, was_full = monotonic() + LONGEST_WAIT_SECONDS, self.slots_available <= 0
        while True:
            super().sync()
            before, self._known = self._known, _activity()
            has_new_room = was_full and self.slots_available > 0
            if self._known != before or has_new_room or monotonic() > deadline:
                return
            # A worker's report ends this wait early. The queue has no public way to wait for one.
            self.result_queue._reader.poll(POLL_SECONDS)  # type: ignore[attr-defined]

    def _process_workloads(self, workload_list: Sequence[ExecutorWorkload]) -> None:
        super()._process_workloads(workload_list)
        # The base class removes each key when its worker reports the result.
        self.running.update(workload.key for workload in workload_list)
        # The scheduler has queued these itself, so they are no reason to wake it.
        under_way = self._known.tasks_under_way + len(workload_list)
        self._known = self._known._replace(tasks_under_way=under_way)

    def _check_workers(self) -> None:
        workers = set(self.workers)
        super()._check_workers()
        if workers - self.workers.keys():
            # A dead worker reports nothing, and we cannot tell which task it had. Taking a few
            # tasks too many for a while is better than losing its slot for good.
            self.running.clear()


def _service_task(task: WatchedSubprocess, max_wait_time: float, **options: Any) -> int | None:
    """A worker's wait for news from its task, cut short once the task has closed its sockets.

    They close an instant before the process has ended. If Airflow 3.3's worker looks in between,
    it waits five seconds more, and holds its slot. On a busy machine one task in five does that.
    """
    seconds = max_wait_time if task._open_sockets else 0
    return WatchedSubprocess._service_subprocess(task, seconds, **options)


def _activity() -> Activity:
    with settings.get_engine().connect() as connection:
        return Activity(*connection.execute(_ACTIVITY).one())
