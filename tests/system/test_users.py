"""Users that are added and removed while the real platform runs."""

import httpx

from termloom.services.refreshes import Api
from tests.stored_runs import Stored
from tests.system.conftest import write_documents
from tests.waiting import until


def log_in(platform, name, password):
    login = {"username": name, "password": password}
    return httpx.post(f"{platform.url}/auth/token", json=login, trust_env=False, timeout=60)


def added(platform, name, role):
    """A new user's password, and a function that sends requests with their token."""
    password = platform.run("user", "add", name, "--role", role).stdout.strip()
    token = log_in(platform, name, password).json()["access_token"]

    def send(method, path, body=None, *, cookie=False):
        headers = {"cookie": f"_token={token}"} if cookie else {"authorization": f"Bearer {token}"}
        url = platform.url + path
        return httpx.request(method, url, json=body, headers=headers, trust_env=False, timeout=60)

    return password, send


def test_each_role_has_its_rights_and_decisions_carry_the_name(platform, tmp_path):
    stored = Stored(platform.mongo_uri, platform.services.airflow.lake)
    stored.published("r1")
    documents = write_documents(tmp_path / "documents")
    platform.run("add", stored.name, documents, "--schedule", "none", "--replace")
    dag, corpus = f"dags/termloom_refresh_{stored.name}", f"/termloom/api/corpora/{stored.name}"
    reader, editor, manager = (
        added(platform, name, role)[1]
        for name, role in [("reader", "viewer"), ("réviseur", "editor"), ("manager", "admin")]
    )
    api = Api(platform.services.airflow)
    until(lambda: api.call("GET", dag))

    decision = {"keys": ["stroke"], "status": "accepted"}
    assert reader("POST", f"{corpus}/review/decide", decision).status_code == 403
    assert editor("POST", f"{corpus}/review/decide", decision).status_code == 200
    assert "réviseur" in reader("GET", f"{corpus}/export?format=csv&accepted=true").text

    # Paused, so that the run is only queued.
    api.call("PATCH", dag, {"is_paused": True})
    runs, run = f"/api/v2/{dag}/dagRuns", {"dag_run_id": "asked", "logical_date": None}
    assert reader("POST", runs, run).status_code == 403
    assert editor("POST", runs, run).json()["triggering_user_name"] == "réviseur"
    for method, path in [
        ("GET", "/api/v2/connections"),
        ("GET", "/api/v2/variables"),
        ("DELETE", f"{runs}/asked"),
        ("DELETE", f"/api/v2/{dag}"),
    ]:
        assert editor(method, path).status_code == 403
    assert manager("GET", "/api/v2/connections").status_code == 200
    assert manager("DELETE", f"{runs}/asked").status_code == 204


def test_an_account_outlasts_a_restart_and_ends_at_once_when_removed(platform):
    password, send = added(platform, "leaver", "editor")
    platform.services.airflow.daemons[-1].stop()
    platform.run("up")

    def answers():
        paths = "/api/v2/dags", "/termloom/api/corpora"
        return {
            send("GET", p, cookie=cookie).status_code for p in paths for cookie in (True, False)
        }

    assert answers() == {200}
    assert log_in(platform, "leaver", password).status_code == 201
    assert log_in(platform, "leaver", "wrong").status_code == 401
    platform.run("user", "remove", "leaver")
    assert answers() <= {401, 403}
    platform.run("user", "add", "leaver", "--role", "editor")
    assert answers() <= {401, 403}
    assert log_in(platform, "leaver", password).status_code == 401
    assert not any(password in log.read_text("latin-1") for log in platform.home.rglob("*.log"))
