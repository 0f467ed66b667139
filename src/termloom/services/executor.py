"""Airflow's local executor, made to wake the scheduler as soon as a task ends.

The stock scheduler sleeps for a fixed time between its passes. A short sleep takes CPU from Spark,
and a long one delays every next task. So the scheduler is set not to sleep, and waits here.
"""

import time

from airflow.executors.local_executor import LocalExecutor

LONGEST_WAIT_SECONDS = 1.0


class WakingExecutor(LocalExecutor):
    def sync(self) -> None:
        super().sync()
        deadline = time.monotonic() + LONGEST_WAIT_SECONDS
        while not self.event_buffer and time.monotonic() < deadline:
            time.sleep(0.02)
            super().sync()
