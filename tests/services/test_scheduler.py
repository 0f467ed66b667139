"""Tasks are forks of the scheduler, and a lock that a thread held there would never be freed."""

import subprocess
import sys

THREADS = """
import pathlib, threading
import termloom.api, termloom.engines.local  # a user's program may fork too
from termloom.services.scheduler import preload
preload()
assert threading.active_count() == 1
print(*(file.read_text() for file in pathlib.Path("/proc/self/task").glob("*/comm")))
"""


def test_preloading_starts_no_pool_of_threads(tmp_path, monkeypatch):
    monkeypatch.setenv("AIRFLOW_HOME", str(tmp_path))
    names = subprocess.check_output([sys.executable, "-c", THREADS], text=True)
    assert [pool for pool in ("polars-0", "async-executor", "tokio", "grpc") if pool in names] == []
