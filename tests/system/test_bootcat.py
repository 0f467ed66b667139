"""One paused run of termloom_bootcat on the real platform, reviewed on its page."""

import re

import httpx
from playwright.sync_api import expect

from termloom.bootcat.project import Project
from termloom.pipeline.corpus import load_corpus
from termloom.services.refreshes import Api, Refresh
from tests.bootcat import corpora
from tests.bootcat.web import build_web, page, serve
from tests.waiting import until

DAG = "dags/termloom_bootcat"
PAGE = "/termloom/bootcat?name=grown"
MARKUP = "<img src=x> rotor"
PATIENCE = 300


def client(platform, user):
    login = {"username": user, "password": platform.password(user)}
    http = httpx.Client(base_url=platform.url, trust_env=False, timeout=PATIENCE)
    http.cookies["_token"] = http.post("/auth/token", json=login).json()["access_token"]
    return http


def check_access(platform):
    def post(http, **headers):
        url = "/termloom/bootcat/seeds?name=grown&round=2"
        return http.post(url, data={"go_on": "true"}, headers=headers).status_code

    assert httpx.get(platform.url + PAGE, trust_env=False).status_code == 401
    viewer, admin = client(platform, "viewer"), client(platform, "admin")
    seen = viewer.get(PAGE).text
    assert "nacelle" in seen and "<button" not in seen
    assert "<img" not in viewer.get(f"{PAGE}&round=1").text
    assert post(viewer, origin=platform.url) == 403
    assert post(admin) == post(admin, origin="https://other.example") == 400
    assert post(admin, **{"origin": platform.url, "sec-fetch-site": "same-site"}) == 400
    return admin.cookies["_token"]


def test_a_paused_run_waits_for_struck_seeds_and_ends_as_a_corpus(platform, browser):
    api, project = Api(platform.services.airflow), Project(platform.home / "bootcat" / "grown")
    with serve() as site, browser.new_context(base_url=platform.url) as context:
        build_web(site, corpora.own_topics("en"), "en")
        site.routes["/wind/1"] = page(MARKUP)
        form = {"name": "grown", "seeds": [*corpora.WIND_SEEDS, MARKUP], "search_url": site.url}
        form |= {"pause": True, "rounds": 2, "pages": 3, **corpora.LOOPBACK}
        until(lambda: api.call("GET", DAG))
        body = {"logical_date": None, "dag_run_id": "grown", "conf": form}
        api.call("POST", f"{DAG}/dagRuns", body)
        run = Refresh(api, f"{DAG}/dagRuns/grown")
        until(
            lambda: run.state == "failed" or "up_for_reschedule" in [t.state for t in run.tasks()]
        )
        assert run.state == "running", [run.cause(t) for t in run.tasks() if t.state == "failed"]

        token = check_access(platform)
        assert not project.rounds()[1]["approved"]
        context.set_default_timeout(PATIENCE * 1000)
        context.add_cookies([{"name": "_token", "value": token, "url": platform.url}])
        tab = context.new_page()
        tab.goto(f"/{DAG}/runs/grown/plugin/run-terms")
        frame = tab.frame_locator("iframe")
        frame.get_by_label("Strike rotor", exact=True).check()
        frame.get_by_label("More seeds").fill("stator winding")
        frame.get_by_role("button", name="Save and continue").click()
        until(lambda: run.state != "running")
        assert run.state == "success"

        frame.get_by_role("link", name="Round 1").click()
        with context.expect_page() as opened:  # in a tab of its own, not in Airflow's frame
            frame.locator("a[data-outside]").first.click()
        expect(opened.value).to_have_url(re.compile(f"^{site.url}"))

        tab.goto(f"{PAGE}&round=2")
        expect(tab.locator("#seeds del")).to_have_text(["rotor"])
        expect(tab.locator("#seeds")).to_contain_text("stator winding")
        expect(tab.get_by_text("Grown", exact=True)).to_be_visible()

    file = platform.home / "corpora" / "grown.yaml"
    assert load_corpus(file).sources == (str(project.documents),)
    file.unlink()  # the other tests count the corpora
