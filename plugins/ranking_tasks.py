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
# "null" is how Airflow's API names the state of a task that waits for those before it.
_UNFINISHED = ["null", "scheduled", "queued", "running", "restarting", "up_for_retry"]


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
    from airflow.sdk.execution_time.task_runner import RuntimeTaskInstance

    try:
        return RuntimeTaskInstance.get_ti_count(refresh_job(name), states=_UNFINISHED) > 0
    except Exception:  # only the DAG processor and a task can ask; keeping a task is always safe
        return True
