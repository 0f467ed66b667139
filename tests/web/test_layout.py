"""What all pages have in common: they fit a phone, and give a run the same time."""

from datetime import UTC, datetime

import pytest

from termloom.pipeline.check import check_documents
from tests.hosted import SimpleHost, both_hosts
from tests.stored_runs import prose
from tests.web.filled import paused_project, save_experiment

PAGES = [
    *("", "review", "glossary", "term?key=blood pressure", "changes", "keywords", "collocations"),
    *("concordance", "concordance?q=blood pressure&sort=left", "passage?passage=0&start=0&end=2"),
    *("quality?report=r2", "scalability", "corpora", "bootcat", "bootcat?round=1"),
]
# What sticks out of the screen or of its table cell, and a chart's text that is too small to read.
MISFITS = """() => [...document.querySelectorAll("body *")].filter((element) => {
  const box = element.getBoundingClientRect();
  if (!box.width || element.closest(".unseen")) return false;
  if (element.matches("svg text") && box.height < 9) return true;
  return box.right > 391 || (element.matches("td, th") && element.scrollWidth > box.width + 1);
}).map((element) => element.outerHTML.slice(0, 80))"""


@pytest.fixture
def filled(stored, host, tmp_path):
    stored.refreshed("r1", ["The heat pump is hot."])
    texts = [*prose(3), prose(1)[0], "", "Electroencephalographic monitoring was continuous."]
    lists = {"keywords": ["termhood"], "collocations": ["log_dice"], "min_frequency": 1}
    check_documents(stored.refreshed("r2", texts, **lists))
    save_experiment(stored, "e1")
    if isinstance(host, SimpleHost):
        host.projects["wind"] = paused_project(tmp_path / "wind")


@both_hosts
def test_every_page_fits_a_phone(visit, filled):
    page = visit(viewport={"width": 390, "height": 800})
    misfits = {}
    for path in PAGES:
        assert page.goto(f"./{path}").ok
        misfits[path] = page.evaluate(MISFITS)[:3]
    assert misfits == {path: [] for path in PAGES}


def test_a_run_has_one_time_in_the_users_zone(visit, stored, filled):
    with stored.database() as database:
        began = {"started_at": datetime(2030, 1, 31, 23, 30, tzinfo=UTC)}
        database.runs.update_one({"_id": "r2"}, {"$set": began})
    page = visit(timezone_id="Asia/Tokyo")
    for path in ("", "quality", "corpora", "changes", "term?key=blood pressure"):
        page.goto(f"./{path}")
        assert "2030-02-01 08:30:00" in page.text_content("main"), path
    assert "Feb 1" in page.text_content("main")


def test_the_warning_about_empty_documents_names_their_files(get, filled):
    assert "<td>4.txt</td>" in get("quality").text
