"""The BootCaT page in Chromium, on projects that are written by hand."""

import pytest
from playwright.sync_api import expect

from termloom.bootcat import rounds
from termloom.bootcat.project import Project
from termloom.config.jobs import BOOTCAT_JOB
from termloom.errors import TermloomError
from tests.web.filled import paused_project


@pytest.fixture
def wind(host, tmp_path):
    host.projects["wind"] = paused_project(tmp_path / "wind")
    return host.projects["wind"]


def test_striking_every_seed_leaves_the_form_open(visit, host, wind, tmp_path):
    host.projects["hotels"] = paused_project(tmp_path / "hotels")
    host.add_run(BOOTCAT_JOB, "run", "running", form={"name": "wind"})
    page = visit("bootcat")
    with page.expect_navigation(url="**/bootcat?name=wind"):
        page.get_by_label("Corpus").select_option("wind")
    for seed in ("nacelle", "gearbox"):
        page.get_by_label(f"Strike {seed}").check()
    page.get_by_role("button", name="Save and continue").click()
    expect(page.get_by_role("alert")).to_contain_text("at least one seed")
    expect(page.get_by_label("Strike nacelle")).to_be_checked()
    assert not wind.rounds()[-1]["approved"]

    page.get_by_label("More seeds").fill("stator")
    page.get_by_role("button", name="Save and stop pausing").click()
    expect(page.get_by_role("status")).to_contain_text("about to begin")
    assert (wind.read_seeds(2), wind.growth.pause) == (["stator"], False)


def test_a_run_that_failed_before_it_made_a_project_is_shown(get, host):
    failures = {"prepare": "there is nowhere to search"}
    host.add_run(BOOTCAT_JOB, "run", "failed", form={"name": "new"}, failures=failures)
    for page in (get("bootcat"), get("dag-run", dag_id=BOOTCAT_JOB, run_id="run")):
        assert "There is nowhere to search." in page.text


def test_the_page_shows_the_latest_attempt_by_the_dag_or_the_command(get, host, wind, monkeypatch):
    assert "No run is growing this corpus" in get("bootcat").text
    with wind.running():
        assert "No run is growing" not in get("bootcat").text

    host.add_run(BOOTCAT_JOB, "run", "failed", form={"name": "wind"}, failures={"grow": "killed"})
    assert "Killed." in get("bootcat").text

    monkeypatch.delenv("BRAVE_API_KEY", raising=False)
    wind.approve(2)
    with pytest.raises(TermloomError):
        list(rounds.grow(wind, wind.growth))
    page = get("bootcat").text
    assert "Brave needs an API key" in page and "Killed." not in page


def test_a_project_with_no_settings_does_not_break_the_page(get, host, wind, tmp_path):
    host.projects["begun"] = Project(tmp_path / "begun")
    host.projects["begun"].create()
    assert "nacelle" in get("bootcat").text
