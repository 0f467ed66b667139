"""The executor forks, which would hang after tests that used HDFS. So it gets a new process."""

import subprocess
import sys

import pytest

from tests.conftest import ROOT


@pytest.mark.parametrize(
    "scenario",
    [
        "a_task_holds_its_slot_until_it_ends",
        "a_killed_worker_gives_its_slot_back",
        "a_task_that_ends_during_a_pass_wakes_the_scheduler",
        "a_worker_sees_the_end_of_a_task_that_closed_its_sockets_first",
    ],
)
def test_the_executor(scenario, tmp_path, monkeypatch):
    monkeypatch.setenv("AIRFLOW_HOME", str(tmp_path))
    command = [sys.executable, "-m", "tests.services.executor_scenarios", scenario]
    subprocess.run(command, cwd=ROOT, check=True, timeout=120)
