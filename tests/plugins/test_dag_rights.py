"""The pages under an Airflow whose auth manager gives rights on single DAGs."""

import os
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import create_engine
from sqlalchemy.orm import sessionmaker

from termloom.config.jobs import refresh_job
from tests.hosted import ROOT, mounted
from tests.stored_runs import Stored

CHANGES = ("decide", "edit", "merge", "split", "add", "undo", "import")


@pytest.fixture
def rights(mongo_uri, tmp_path, monkeypatch):
    """A logged-in user who may edit one corpus's DAG, read another's, and not see a third's."""
    monkeypatch.setenv("AIRFLOW_HOME", str(tmp_path / "airflow"))
    monkeypatch.setenv("TERMLOOM_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("AIRFLOW__API_AUTH__JWT_SECRET", os.urandom(64).hex())
    from airflow.api_fastapi.app import _AuthManagerState
    from airflow.api_fastapi.auth.managers.simple.simple_auth_manager import SimpleAuthManager
    from airflow.api_fastapi.auth.managers.simple.user import SimpleAuthManagerUser

    from termloom.plugins.host import AirflowHost

    own, read, hidden = corpora = [Stored(mongo_uri, tmp_path) for _ in range(3)]
    for corpus in corpora:
        corpus.published("r1")
    register_dags(corpora, tmp_path, monkeypatch)
    methods = {refresh_job(own.name): ("GET", "PUT", "POST"), refresh_job(read.name): ("GET",)}

    class PerDag(SimpleAuthManager):
        def is_authorized_dag(self, *, method, user, access_entity=None, details=None):
            return details is not None and method in methods.get(details.id, ())

    manager = PerDag()
    monkeypatch.setattr(_AuthManagerState, "instance", manager)
    monkeypatch.setattr("termloom.plugins.connections.mongo_uri", lambda: mongo_uri)
    # The role would allow everything, so only the rights on each DAG can refuse.
    token = manager.generate_jwt(SimpleAuthManagerUser(username="editor", role="ADMIN"))
    headers = {"authorization": f"Bearer {token}"}
    client = TestClient(mounted(AirflowHost()), f"http://testserver{ROOT}", headers=headers)
    return SimpleNamespace(client=client, own=own.name, read=read.name, hidden=hidden.name)


def register_dags(corpora, folder, monkeypatch):
    from airflow import models
    from airflow.models.dagbundle import DagBundleModel

    models.import_all_models()
    engine = create_engine(f"sqlite:///{folder}/airflow.db")
    models.Base.metadata.create_all(engine)
    sessions = sessionmaker(engine, expire_on_commit=False)
    monkeypatch.setattr("airflow.settings.Session", sessions)
    with sessions.begin() as session:
        session.add(DagBundleModel(name="dags"))
        session.flush()
        for corpus in corpora:
            dag_id = refresh_job(corpus.name)
            session.add(models.DagModel(dag_id=dag_id, bundle_name="dags", is_stale=False))


def test_rights_on_one_dag_give_none_on_another(rights):
    client = rights.client

    def accept(corpus, action="decide"):
        body = {"keys": ["stroke"], "status": "accepted"}
        return client.post(f"api/corpora/{corpus}/review/{action}", json=body)

    def accepted(corpus):
        return client.get(f"api/corpora/{corpus}/entries?status=accepted").json()["total"]

    listed = {corpus["name"] for corpus in client.get("api/corpora").json()["corpora"]}
    assert listed == {rights.own, rights.read}
    assert accept(rights.own).status_code == 200
    assert {accept(rights.read, action).status_code for action in CHANGES} == {403}
    assert {accept(rights.hidden, action).status_code for action in CHANGES} == {404}
    assert (accepted(rights.own), accepted(rights.read)) == (1, 0)

    for path in ("terms", "entries", "export", "quality", "term?key=stroke"):
        assert client.get(f"api/corpora/{rights.read}/{path}").status_code == 200
        assert client.get(f"api/corpora/{rights.hidden}/{path}").status_code == 404
    assert client.get("", params={"corpus": rights.hidden}).status_code == 404
    corpora = client.get("corpora").text
    assert rights.read in corpora and f'"{rights.hidden}"' not in corpora
    assert corpora.count("Refresh now") == 1
