"""The reasons that tasks leave for the pages, and the forms of the DAGs."""

import errno
from datetime import timedelta

import pytest

from termloom.errors import UnavailableError, UsageError


@pytest.fixture(autouse=True)
def airflow_home(tmp_path, monkeypatch):
    monkeypatch.setenv("AIRFLOW_HOME", str(tmp_path))


@pytest.fixture
def explain():
    from termloom.dags.bootcat import dag
    from termloom.plugins import failures

    return lambda error: failures.explain(error, dag.get_task("grow"))


def test_a_reason_holds_no_secret(explain):
    for error in (
        TypeError("the key hunter2 is wrong"),
        OSError(errno.EACCES, "Permission denied", "/keys/hunter2"),
        UnavailableError("Spark failed (ftp://me:hunter2@files.example/a.txt)"),
        UnavailableError("Spark failed (https://files.example/a.txt?token=hunter2 gave 500)"),
        UnavailableError("Spark failed (sc://spark.example:1/;token=hunter2)"),
        RuntimeError("Cannot execute: spark-submit --conf key=hunter2. Error code is: 1."),
    ):
        assert "hunter2" not in explain(error)


def test_a_reason_gives_the_cause(explain):
    from airflow.sdk import BaseOperator
    from airflow.sdk.exceptions import AirflowTaskTimeout

    from termloom.plugins import failures

    assert "No space left" in explain(OSError(errno.ENOSPC, "No space left on device"))
    assert "ran out of memory" in explain(MemoryError())
    assert "grow crashed with KeyError" in explain(KeyError("a"))
    task = BaseOperator(task_id="ingest", execution_timeout=timedelta(hours=6))
    assert "limit of 6 h" in failures.explain(AirflowTaskTimeout(), task)


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("lower --tuple-size", "lower “Seeds in a query”"),
        ("trust it with --allow-network", "trust it with “Private networks”"),
        ("rounds: too many", "“Rounds”: too many"),
        ("check --text-column", "check the setting `text_column`"),
        ("run `termloom bootcat a --rounds 2`", "run `termloom bootcat a --rounds 2`"),
        ("a--rounds.txt: unreadable", "a--rounds.txt: unreadable"),
    ],
)
def test_a_reason_names_the_fields_of_the_form(explain, message, shown):
    assert explain(UsageError(message)) == shown


def test_resuming_with_the_forms_defaults_changes_no_setting(tmp_path):
    from termloom.bootcat.rounds import settings_for
    from termloom.dags.bootcat import FORM
    from termloom.plugins.tasks import filled_in
    from tests.web.filled import paused_project

    project = paused_project(tmp_path / "wind")
    defaults = {name: param.resolve() for name, param in FORM.items() if name != "name"}
    assert settings_for(project, filled_in(defaults, defaults)) == project.growth
    assert not settings_for(project, filled_in(defaults | {"pause": False}, defaults)).pause
