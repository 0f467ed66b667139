"""Keeping the tasks that a corpus's settings added to its DAG, while a run needs them.

Airflow applies a new version of a DAG to the runs that are in progress, and never ends a run whose
DAG has gone. So each DAG's tasks are remembered in the home folder, and none is taken away before
the DAG's runs have ended.
"""

import json
from contextlib import suppress

from termloom.config.home import Home, write_private
from termloom.config.jobs import refresh_job
from termloom.errors import TermloomError
from termloom.pipeline.tasks import Tasks

_FOLDER = "tasks"
_FINISHED = ("success", "failed", "upstream_failed", "skipped", "removed")


def remembered_corpora(home: Home) -> list[str]:
    return [file.stem for file in (home.path / _FOLDER).glob("*.json")]


def with_tasks_in_use(home: Home, name: str, tasks: Tasks) -> Tasks:
    """These tasks and, while a refresh is queued or running, those that the DAG had before."""
    file = home.path / _FOLDER / f"{name}.json"
    earlier: Tasks = {}
    with suppress(FileNotFoundError):
        earlier = json.loads(file.read_bytes())
    if earlier.keys() - tasks.keys() and _is_refreshing(name):
        tasks = earlier | tasks
    # A home that cannot be written must not hide the DAGs.
    with suppress(OSError, TermloomError):
        if not tasks:
            file.unlink()
        elif tasks != earlier:
            write_private(home.folder(_FOLDER) / file.name, json.dumps(tasks))
    return tasks


def _is_refreshing(name: str) -> bool:
    from airflow.sdk.execution_time import task_runner

    # Only the DAG processor and a task can ask Airflow. Elsewhere it is safe to keep the tasks.
    if not hasattr(task_runner, "SUPERVISOR_COMMS"):
        return True
    # `get_ti_count` would fetch less, but Airflow 3.3's DAG processor cannot decode its answer.
    runs = task_runner.RuntimeTaskInstance.get_task_states(refresh_job(name))
    return any(state not in _FINISHED for tasks in runs.values() for state in tasks.values())
