"""The Concordance page and the findings, from what a refresh stores in MongoDB."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import termloom
from termloom.errors import TermloomError
from termloom.glossary.importing import read_glossary
from termloom.methods.concordance import postings
from termloom.methods.concordance.lines import LINES
from termloom.pipeline.publish import end_unpublished
from termloom.pipeline.stored_findings import check_glossary, record_failed_check
from termloom.store import concordance, runs
from termloom.store.reviews import Reviewer
from tests.engines.test_parity import random_texts
from tests.pipeline.test_stored_translations import MEMORY

MARKUP = "The <img src=x onerror=alert(1)> fuel cell is hot.\n\nIt is a master of masters."
TEXTS = [*random_texts(5, 30), MARKUP, MARKUP]


@pytest.fixture
def lines(get, stored):
    def read(**query):
        answer = get(f"api/corpora/{stored.name}/concordance", **{"limit": 1000} | query)
        assert answer.status_code == 200, answer.text
        return answer.json()

    return read


def take_in(stored, table):
    with stored.database() as database:
        entries = read_glossary("a.csv", table.encode(), "en").entries
        Reviewer(database, "editor").take_in(entries, "a.csv")


def with_settings(run):
    """Store the run's settings, as `begin_run` does."""
    settings = {"corpus": run.corpus.model_dump(mode="json"), "base": None, "full": False}
    run.lake.write_json(run.id, "settings", settings)
    return run


def test_the_api_gives_the_lines_of_the_command(stored, lines, monkeypatch):
    monkeypatch.setattr(postings, "CHUNK_ROWS", 7)
    run = stored.refreshed("r1", TEXTS)
    folder = Path(run.corpus.sources[0])
    for row in termloom.extract(folder).to_dicts():
        assert lines(key=row["key"], limit=1)["total"] == row["frequency"], row
    queries = ["Fuel cells", "QoL", "HF", "is in the", "the health care", "and healthcare", "zebra"]
    for query, order in zip(queries, ["position", "left", "right"] * 3, strict=False):
        wanted = termloom.concordance(query, folder, sort=order).to_dicts()
        found = lines(q=query, sort=order)["lines"]
        assert [{name: line[name] for name in LINES} for line in found] == wanted, query
    shutil.rmtree(stored.root)
    paged = lines(q="is in the", sort="right", offset=3, limit=2)["lines"]
    assert paged == lines(q="is in the", sort="right")["lines"][3:5]


def test_spark_stores_the_same_lines_and_findings(stored, lines, get, spark):
    from termloom.engines.spark import SparkEngine
    from termloom.pipeline.examples import store_examples

    run = stored.refreshed("r1", TEXTS)
    asked = [{"q": "quality of life", "sort": "left"}, {"q": "is in the"}]
    rows = termloom.extract(Path(run.corpus.sources[0])).sample(30, seed=1)
    asked += [{"key": key} for key in rows["key"]]
    wanted = [lines(**query) for query in asked]
    assert [answer["total"] for answer in wanted[2:]] == rows["frequency"].to_list()
    with stored.database() as database:
        database.state.update_one({}, {"$set": {"run_id": None}})
        database.runs.update_one({}, {"$set": {"status": "running"}, "$unset": {"started_at": 1}})
        store_examples(run.on(SparkEngine(spark)))
        runs.swap_pointer(database, "r1", [])
    assert [lines(**query) for query in asked] == wanted
    take_in(stored, "term,deprecated\nprimary,master")
    assert check_glossary(with_settings(run).on(SparkEngine(spark))).findings == 4
    found = get(f"api/corpora/{stored.name}/findings").json()
    assert [(row["found"], row["count"]) for row in found["check"]["commonest"]] == [
        ("master", 2),
        ("masters", 2),
    ]
    assert [row["source"] for row in found["findings"]] == ["30.txt"] * 2 + ["31.txt"] * 2


def test_lines_have_their_translations_and_those_are_checked(stored, lines, get):
    run = stored.refreshed("r1", [], sources=[str(MEMORY)], target="de")
    wanted = termloom.concordance("heat pump", MEMORY, target="de")["translation"].to_list()
    assert [line["translation"] for line in lines(q="heat pump")["lines"]] == wanted
    assert wanted[0] in get("concordance", q="heat pump").text
    take_in(stored, "en,de\nheat pump,Heizgerät")
    assert check_glossary(with_settings(run)).findings > 0
    assert "is not translated as “Heizgerät”" in get("findings").text


def test_too_much_text_is_said_and_not_hidden(stored, lines, get, monkeypatch):
    stored.refreshed("r1", TEXTS)
    monkeypatch.setattr(concordance, "READ_CHARACTERS", 300)
    whole, part = lines(q="fuel cell"), lines(q="fuel cell", sort="left")
    assert whole["complete"] and not part["complete"] and 0 < part["total"] < whole["total"]
    assert "first documents only" in get("concordance", q="is in the").text


@pytest.mark.parametrize("lost", ["passages", "places"])
def test_lost_passages_are_named_as_the_cause(stored, lost):
    stored.refreshed("r1", TEXTS[:3])
    with stored.database() as database:
        runs.collection(database, "r1", lost).drop()
    with pytest.raises(TermloomError, match="lacks some of this run's passages"):
        concordance.read_lines(stored.uri, stored.name, "fuel cell")


def test_a_run_with_no_concordance_says_what_to_do(stored, get):
    stored.published("r1")
    with stored.database() as database:
        database.runs.update_one({}, {"$unset": {"segments": 1}})
    assert get("concordance").status_code == 200
    assert "refresh the corpus" in get("concordance", q="stroke").text


def test_odd_requests_get_an_answer(stored, get, lines):
    stored.refreshed("r1", TEXTS)
    assert [lines(q=text)["total"] for text in ("'s", "$where", "\0", "a" * 300)] == [0] * 4
    assert "end before this page" in get("concordance", q="fuel cell", page=99).text
    assert get("passage", passage=0, start=0, end=10**6).status_code == 404
    assert get(f"api/corpora/{stored.name}/concordance").status_code == 422


def test_from_the_queue_to_a_passage(stored, visit):
    stored.refreshed("r1", [MARKUP, "A big fuel cell hums."])
    page = visit("review")
    page.locator("tr[data-key='fuel cell']").get_by_title("See every use").click()
    expect(page.locator("#count")).to_contain_text("2 uses of the term fuel cell")
    page.get_by_role("link", name="By left words").click()
    expect(page.locator(".kwic .right")).to_have_text(["fuel cell is hot.", "fuel cell hums."])
    page.locator(".kwic .right").first.click()
    expect(page.locator(".passage")).to_have_text(MARKUP)
    page.get_by_role("link", name="0.txt").press("Enter")
    expect(page.locator(".passage")).to_have_count(0)
    page.locator("#count a").click()
    page.get_by_role("link", name="See all 2 uses").click()
    page.get_by_role("searchbox").fill("is a")
    page.keyboard.press("Enter")
    expect(page.locator("#count")).to_have_text("1 use of the phrase “is a”")


def test_findings_follow_the_glossary_from_night_to_night(stored, get):
    from termloom.pipeline.check import check_documents

    def unchanged(run_id):
        run = stored.start(run_id, keep_runs=1)
        end_unpublished(run, "unchanged")
        return run

    def night(run_id):
        return check_glossary(unchanged(run_id)).findings

    run = stored.refreshed("r1", [MARKUP, "The colours and the color fade."], keep_runs=1)
    check_documents(with_settings(run))
    assert (check_glossary(run).findings, night("r2")) == (0, None)
    take_in(stored, "term,deprecated\nprimary,master")
    assert (night("r3"), night("r4")) == (2, None)
    take_in(stored, "term,deprecated\ncolor,colour")
    record_failed_check(unchanged("r5"), "Spark stopped answering")
    assert "Spark stopped answering" in get("quality").text
    assert night("r6") == 3

    api = f"api/corpora/{stored.name}"
    history = [
        (c["id"], c.get("total"), c["stored"]) for c in get(f"{api}/checks").json()["checks"]
    ]
    assert history == [("r6", 3, 3), ("r5", None, 0), ("r3", 2, 0), ("r1", 0, 0)]
    (finding,) = get(f"{api}/findings", offset=2).json()["findings"]
    assert (finding["source"], finding["line"], finding["found"]) == ("1.txt", 1, "colours")
    assert "“masters” is deprecated; use “primary”" in get("quality").text
    assert "0.txt</bdi>:3" in get("findings").text
    assert "past retention" in get("findings", check="r3").text
