"""The executor with its real workers. Each workload waits for a file in place of a task."""

import os
import signal
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from airflow.executors.base_executor import BaseExecutor
from airflow.sdk.api.client import Client
from airflow.sdk.execution_time.supervisor import ActivitySubprocess

from termloom.services import executor as module
from tests.waiting import until


@dataclass
class Workload:
    key: str
    folder: Path
    running_state = None
    success_state = "success"
    display_name = "test"

    def run(self, **_):
        (self.folder / f"{self.key}.{os.getpid()}").touch()
        until((self.folder / "finish").exists, pause=0.02)

    def worker(self):
        return int(until(lambda: next(self.folder.glob(f"{self.key}.*"), None), 0.02).suffix[1:])


def hand_over(executor, *workloads):
    executor.queued_tasks.update({workload.key: workload for workload in workloads})
    executor._process_workloads(workloads)


def free_slots(executor):
    executor.sync()
    return executor.slots_available


def a_task_holds_its_slot_until_it_ends(executor, folder):
    hand_over(executor, Workload("a", folder))
    assert free_slots(executor) == 1
    hand_over(executor, Workload("b", folder))
    assert free_slots(executor) == 0
    (folder / "finish").touch()
    until(lambda: free_slots(executor) == 2, pause=0)


def a_killed_worker_gives_its_slot_back(executor, folder):
    lost, later = Workload("lost", folder), Workload("later", folder)
    hand_over(executor, lost)
    os.kill(lost.worker(), signal.SIGKILL)
    until(lambda: free_slots(executor) == 2, pause=0)
    hand_over(executor, later)
    assert later.worker() in executor.workers


def seconds_waited(executor, longest):
    module.LONGEST_WAIT_SECONDS, began = longest, time.monotonic()
    executor.sync()
    return time.monotonic() - began


def a_task_that_ends_during_a_pass_wakes_the_scheduler(executor, folder):
    module._activity = lambda: module.Activity(1, 1)
    executor.sync()
    # In the pass, one task ends and another is queued, so the count is the same as before.
    hand_over(executor, Workload("next", folder))
    assert seconds_waited(executor, longest=30) < 15

    module._activity = lambda: module.Activity(1, 2)
    hand_over(executor, Workload("another", folder))
    assert seconds_waited(executor, longest=0.3) >= 0.3  # nothing has ended

    (folder / "finish").touch()
    assert seconds_waited(executor, longest=30) < 15  # a slot is free again


def a_worker_sees_the_end_of_a_task_that_closed_its_sockets_first(executor, folder):
    def end_slowly():
        os.closerange(0, 1024)
        time.sleep(0.2)
        os._exit(0)

    # The base class's `start` forks the process and does not hand it a task.
    client = Client(base_url=None, dry_run=True, token="")
    task = super(ActivitySubprocess, ActivitySubprocess).start(
        id=uuid4(), client=client, target=end_slowly
    )
    began = time.monotonic()
    assert task.wait() == 0
    assert time.monotonic() - began < 4


if __name__ == "__main__":
    BaseExecutor.run_workload = Workload.run
    module.LONGEST_WAIT_SECONDS = 0.02
    module._activity = lambda: module.Activity(None, 0)  # there is no database
    executor, folder = module.WakingExecutor(parallelism=2), Path(os.environ["AIRFLOW_HOME"])
    executor.start()
    try:
        globals()[sys.argv[1]](executor, folder)
    finally:
        (folder / "finish").touch()
        executor.end()
