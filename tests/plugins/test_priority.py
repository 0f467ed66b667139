"""How the tasks of the real DAG files wait, as the scheduler sees them after serialisation."""

import runpy

import pytest

from tests.conftest import ROOT

NIGHTLY = "scheduled__2026-01-01T02:00:00+00:00"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setenv("AIRFLOW_HOME", str(tmp_path / "airflow"))
    monkeypatch.setenv("TERMLOOM_HOME", str(tmp_path))
    from airflow.sdk import DAG
    from airflow.serialization.serialized_objects import DagSerialization

    (tmp_path / "corpora").mkdir()
    for name in ("first", "second"):
        (tmp_path / f"corpora/{name}.yaml").write_text("sources: [texts]")

    def load(file):
        dags = [dag for dag in runpy.run_path(str(ROOT / file)).values() if isinstance(dag, DAG)]
        return [DagSerialization.from_dict(DagSerialization.to_dict(dag)) for dag in dags]

    return load


def weights(dag, run_id):
    from airflow.models import TaskInstance

    return {task.task_id: TaskInstance(task, None, run_id).priority_weight for task in dag.tasks}


def test_a_later_task_goes_before_an_earlier_one(load):
    dag = load("dags/refresh.py")[0]
    weight = weights(dag, NIGHTLY)
    for task in dag.tasks:
        assert all(weight[later] > weight[task.task_id] for later in task.downstream_task_ids)
    assert weight["examples"] > weight["score_termhood"]


@pytest.mark.parametrize("file", ["refresh", "bootcat", "scalability", "data_quality"])
@pytest.mark.parametrize("run_id", ["manual__2026-01-01T09:00:00+00:00_a1", "named by a user"])
def test_a_run_started_by_hand_goes_before_the_nightly_ones(load, file, run_id):
    nightly = weights(load("dags/refresh.py")[0], NIGHTLY)
    assert min(weights(load(f"dags/{file}.py")[0], run_id).values()) > max(nightly.values())


@pytest.mark.parametrize(("setting", "pool"), [("", "default_pool"), ("terms", "terms")])
def test_tasks_name_a_pool_only_if_airflow_is_set_to_one(load, monkeypatch, setting, pool):
    monkeypatch.setenv("AIRFLOW__TERMLOOM__POOL", setting)
    dags = [dag for file in (ROOT / "dags").glob("*.py") for dag in load(file)]
    assert {task.pool for dag in dags for task in dag.tasks} == {pool}


def test_a_task_builds_only_the_dag_of_its_corpus(load, monkeypatch):
    assert len(load("dags/refresh.py")) == 2
    monkeypatch.setenv("_AIRFLOW_PARSING_CONTEXT_DAG_ID", "termloom_refresh_second")
    assert [dag.dag_id for dag in load("dags/refresh.py")] == ["termloom_refresh_second"]
