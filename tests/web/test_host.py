"""The pages work under any host, and let in only the users whom it knows."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from termloom.services.local_server import local_app
from termloom.store import local_runs
from termloom.web.gate import Gate
from tests.hosted import ROOT, both_hosts

review_host = pytest.mark.parametrize("host", ["review"], indirect=True)


@both_hosts
def test_every_route_needs_a_user(client, stored):
    client.cookies.clear()
    client.headers.pop("authorization", None)
    pages = client.app
    while mounts := [route for route in pages.routes if hasattr(route, "routes")]:
        (pages,) = mounts
    assert len(pages.routes) >= 30
    for route in pages.routes:
        path = ROOT + re.sub(r"\{\w+\}", stored.name, route.path)
        assert client.request(min(route.methods), path).status_code == 401


@review_host
def test_review_admits_only_its_token_on_its_own_page(host, stored):
    stored.published("r1")
    gate = Gate()
    app = local_app(host, gate)

    def new_browser():
        return TestClient(app, "http://127.0.0.1:8000")

    for wrong in ("", "é", gate.token[:-1]):
        assert new_browser().get("/termloom/", params={"token": wrong}).status_code == 401
    assert "termloom review" in new_browser().get("/").text
    once = f"/termloom/?token={gate.single_use_token()}"
    assert [new_browser().get(once).status_code for _ in range(2)] == [200, 401]

    browser = new_browser()
    first = browser.get("/termloom/", params={"token": gate.token})
    assert "heart failure" in first.text and gate.token not in first.text
    assert browser.get("/termloom/", headers={"host": "rebound.example:8000"}).status_code == 400

    def decide(**headers):
        path = f"/termloom/api/corpora/{stored.name}/review/decide"
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        return browser.post(path, json={"keys": ["stroke"], "status": "accepted"}, headers=headers)

    assert decide().status_code == 400
    assert decide(origin="http://127.0.0.1:8001").status_code == 401
    assert decide(sec_fetch_site="same-site").status_code == 401
    assert decide(authorization="Bearer wrong").status_code == 401
    assert decide(origin="http://127.0.0.1:8000").status_code == 200


@review_host
def test_no_page_of_review_points_to_airflow(get, host, stored):
    pages = ("", "review", "glossary", "keywords", "quality", "corpora", "scalability", "bootcat")
    shown = [get(page).text for page in pages]
    stored.published("r1")
    shown += [get(page).text for page in pages]
    next(host.home.corpora.iterdir()).unlink()
    shown.append(get("").text)
    assert "termloom review FOLDER" in shown[-1]
    assert re.findall(r'Airflow|DAG|termloom refresh|="None"', "".join(shown)) == []


@both_hosts
def test_a_local_refresh_shows_its_progress_until_it_falls_silent(get, stored):
    def state():
        return get(f"api/corpora/{stored.name}/refresh").json()

    with stored.database() as database:
        local_runs.begin(database, "r1")
        local_runs.report_progress(database, "r1", "Reading", 2, 5)
        assert {"step": "Reading", "done": 2}.items() <= state()["progress"].items()
        assert "Running" in get("corpora").text
        earlier = datetime.now(UTC) - timedelta(minutes=1)
        database.runs.update_one({"_id": "r1"}, {"$set": {"progress.at": earlier}})
    assert state() == {"active": False, "status": "failed", "reason": local_runs.STOPPED}


def test_the_pages_work_in_a_browser_without_airflow(visit, stored):
    stored.published("r1")
    page = visit()
    expect(page.get_by_text("heart failure").first).to_be_visible()
    page.get_by_role("link", name="Corpora").click()
    expect(page.get_by_role("button", name="Refresh now")).to_be_enabled()
    expect(visit("corpora", user="viewer").get_by_role("button")).to_have_count(0)
