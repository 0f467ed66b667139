"""The plugin's pages in Chromium, inside the real Airflow UI."""

import json
import re
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote
from xml.etree import ElementTree

import httpx
import pytest
from playwright.sync_api import expect

from termloom.pipeline.corpus import load_corpus
from termloom.services.refreshes import Api
from tests.system.conftest import write_documents
from tests.waiting import until

NAME = "pages"
DAG = f"termloom_refresh_{NAME}"
UNREADABLE = "<img src=x>.jsonl.gz"
PATIENCE = 60_000
LISTS = ["--keywords", "termhood", "--collocations", "log_dice", "--collocations", "pmi"]
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def dag_run(platform, editor, tmp_path_factory):
    """The id of a DAG run that published terms and set one file aside."""
    folder = write_documents(tmp_path_factory.mktemp("corpus") / "documents")
    (folder / UNREADABLE).write_bytes(b"\x1f\x8b not gzip at all")
    platform.run("add", NAME, folder, "--metric", "frequency", "--metric", "c_value", *LISTS)
    refresh_now(platform, editor)
    api = Api(platform.services.airflow)
    return api.call("GET", f"dags/{DAG}/dagRuns")["dag_runs"][0]["dag_run_id"]


def refresh_now(platform, page):
    """Press the button, once Airflow has read the corpus file, and wait for the run."""
    api = Api(platform.services.airflow)
    metrics = {f"score_{name}" for name in load_corpus(corpus_file(platform)).metrics}

    def scoring_tasks():
        tasks = api.call("GET", f"dags/{DAG}/tasks").get("tasks", [])
        return {task["task_id"] for task in tasks if task["task_id"].startswith("score_")}

    until(lambda: scoring_tasks() == metrics)
    page.goto("/")
    page.get_by_role("link", name="Terms").click()
    frame = page.frame_locator("iframe")
    frame.get_by_role("link", name="Corpora").click()
    row = frame.locator(f"[data-corpus={NAME}]")
    row.get_by_role("button", name="Refresh now").click()
    expect(row).to_contain_text("Running")
    expect(row).to_contain_text(re.compile("Published|Failed"), timeout=15 * PATIENCE)
    expect(row).to_contain_text("Published")


def corpus_file(platform):
    return platform.home / f"corpora/{NAME}.yaml"


@pytest.fixture(scope="module")
def editor(platform, browser):
    with logged_in(platform, browser, "admin") as page:
        yield page


@pytest.fixture(scope="module")
def page(platform, browser, dag_run):
    """A page logged in as a viewer, who may only read."""
    with logged_in(platform, browser, "viewer") as page:
        yield page


@contextmanager
def logged_in(platform, browser, user):
    with browser.new_context(base_url=platform.url, color_scheme="light") as context:
        context.set_default_timeout(PATIENCE)
        requested = []
        context.on("request", lambda request: requested.append(request.url))
        page = context.new_page()
        page.goto("/")
        page.locator("input[name=username]").fill(user)
        page.locator("input[name=password]").fill(platform.password(user))
        page.locator("button[type=submit]").click()
        expect(page.get_by_role("link", name="Terms")).to_be_visible()
        yield page
    assert [url for url in requested if not url.startswith((platform.url, "data:", "blob:"))] == []


def open_terms(page):
    page.goto("/")
    page.get_by_role("link", name="Terms").click()
    frame = page.frame_locator("iframe")
    frame.get_by_label("Corpus").select_option(NAME)
    expect(page).to_have_url(re.compile(f"corpus={NAME}"))
    return frame


def test_every_route_needs_a_login_and_a_viewer_only_reads(
    platform, browser, page, tmp_path, monkeypatch
):
    monkeypatch.setenv("AIRFLOW_HOME", str(tmp_path))
    from termloom.plugins.host import app

    routes = [(min(r.methods), re.sub(r"\{\w+\}", NAME, r.path)) for r in app.routes]
    assert len(routes) >= 30
    for method, path in routes:
        url = f"{platform.url}/termloom{path}?corpus={NAME}&key=statement&name=x&round=1"
        assert httpx.request(method, url, trust_env=False).status_code == 401
        answer = page.request.fetch(url, method=method, headers={"origin": platform.url})
        # The made-up names and missing parameters of some routes give 404 and 422.
        assert answer.status in ((200, 404, 422) if method == "GET" else (403,)), path
    expect(open_terms(page).get_by_role("button", name="Accept")).to_have_count(0)
    with browser.new_page() as anonymous:
        anonymous.goto(f"{platform.url}/termloom/?corpus={NAME}")
        expect(anonymous.locator("table")).to_have_count(0)
        anonymous.get_by_role("link", name="Log in to Airflow").click()
        expect(anonymous.locator("input[name=password]")).to_be_visible()


def test_tabs_paging_and_search_survive_a_reload(page):
    frame = open_terms(page)
    frame.get_by_role("link", name="C-value").click()
    expect(frame.locator("#metrics [aria-current]")).to_have_text("C-value")
    top = page.request.get(f"/termloom/api/corpora/{NAME}/terms?metric=c_value").json()["rows"]
    expect(frame.locator(".term")).to_have_text([row["headword"] for row in top])

    frame.get_by_role("link", name="Next").click()
    expect(frame.locator(".place").first).to_have_text("51")

    frame.get_by_role("searchbox").fill("STATEM assign")
    expect(page).to_have_url(re.compile("metric=c_value&q=STATEM"))
    page.reload()
    expect(frame.locator(".term").first).to_contain_text("assignment stat", ignore_case=True)

    frame.get_by_role("searchbox").fill("<b>zzz</b>")
    expect(frame.get_by_role("heading")).to_have_text("No term matches “<b>zzz</b>”")


def test_the_keywords_page_shows_the_keywords_of_the_command(platform, page):
    (folder,) = load_corpus(corpus_file(platform)).sources
    lines = platform.run("keywords", folder, "--format", "jsonl").stdout.splitlines()
    wanted = [row["keyword"] for row in map(json.loads, lines) if row["document"] == "lambda.txt"]
    frame = open_terms(page)
    frame.get_by_role("link", name="Keywords", exact=True).click()
    frame.get_by_placeholder("ids and keywords").fill("lambda.txt")
    frame.get_by_role("button", name="Search").click()
    expect(frame.get_by_role("row", name="lambda.txt").locator(".keyword")).to_have_text(wanted)


def test_the_collocations_page_and_command_look_a_word_up(platform, page):
    asked = ["--direction", "left", "--metric", "pmi", "--top", 3, "--format", "jsonl"]
    lines = platform.run("collocates", NAME, "Statement", *asked).stdout.splitlines()
    assert len(lines) == 3
    frame = open_terms(page)
    frame.get_by_role("link", name="Collocations").click()
    frame.get_by_role("link", name="PMI").click()
    expect(frame.locator("#metrics [aria-current]")).to_have_text("PMI")
    frame.get_by_label("Word", exact=True).fill("Statement")
    frame.get_by_label("Direction").select_option("left")
    frame.get_by_label("Hits").fill("3")
    frame.get_by_role("button", name="Look up").click()
    expect(frame.locator(".collocate")).to_have_text([json.loads(line)["left"] for line in lines])


def test_the_page_follows_airflows_theme(page):
    frame = open_terms(page)
    for theme in ("dark", "light"):
        page.emulate_media(color_scheme=theme)
        expect(frame.locator("html")).to_have_attribute("style", f"color-scheme: {theme};")


def test_the_publish_task_links_to_the_runs_terms(page, dag_run):
    path = f"/dags/{DAG}/runs/{quote(dag_run, safe='')}"
    links = page.request.get(f"/api/v2/dags/{DAG}/dagRuns/{dag_run}/taskInstances/publish/links")
    assert links.json()["extra_links"] == {"Terms": f"{path}/plugin/run-terms"}
    page.goto(links.json()["extra_links"]["Terms"])
    expect(page.frame_locator("iframe").locator(".term")).to_have_count(50)


def test_the_report_names_the_file_set_aside_and_leads_to_the_run(page):
    frame = open_terms(page)
    frame.get_by_role("link", name="Data quality").click()
    expect(frame.get_by_role("row", name="No file is set aside")).to_contain_text("Warning")
    expect(frame.get_by_role("cell", name=UNREADABLE)).to_be_visible()
    frame.get_by_role("link", name="Open the run").click()
    expect(page).to_have_url(re.compile(f"/dags/{DAG}/runs/"))
    expect(page.get_by_role("link", name="Task Instances")).to_be_visible()


def test_the_quality_dag_adds_an_audit_to_the_history(platform, page):
    api, dag = Api(platform.services.airflow), "dags/termloom_data_quality"
    until(lambda: api.call("GET", f"{dag}/tasks/audit_{NAME}"))
    run_id = api.call("POST", f"{dag}/dagRuns", {"logical_date": None})["dag_run_id"]
    until(lambda: api.call("GET", f"{dag}/dagRuns/{run_id}")["end_date"])
    task = api.call("GET", f"{dag}/dagRuns/{run_id}/taskInstances/audit_{NAME}")
    assert task["state"] == "success"
    page.goto(f"/termloom/quality?corpus={NAME}")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Audit")
    expect(page.locator(".history a")).not_to_have_count(1)


def test_the_scalability_dag_fills_its_table_and_chart(platform, page):
    api, dag = Api(platform.services.airflow), "dags/termloom_scalability"
    typed = ["1", "2", ""]  # what the form sends when the text ends in a new line
    form = {"corpus": NAME, "sizes": typed, "runs": 1, "documents": 10, "metrics": ["c_value"]}
    run_id = api.call("POST", f"{dag}/dagRuns", {"logical_date": None, "conf": form})["dag_run_id"]
    until(lambda: api.call("GET", f"{dag}/dagRuns/{run_id}")["end_date"])
    page.goto(f"/termloom/dag-run?dag_id=termloom_scalability&run_id={quote(run_id)}")
    expect(page.locator("tbody tr").last).to_contain_text(
        re.compile(r"2×\s*20.*Passed", re.I | re.S)
    )
    expect(page.locator(".growth circle")).to_have_count(4)


def test_what_is_typed_before_the_script_arrives_is_kept(editor, dag_run):
    held = []
    editor.route("**/review.js", lambda route: held.append(route), times=1)
    editor.goto(f"/termloom/term?corpus={NAME}&key=assignment statement", wait_until="commit")
    definition = editor.get_by_label("Definition")
    definition.fill("Typed early.")
    until(lambda: definition.is_visible() and held)[0].continue_()
    editor.wait_for_load_state()
    assert definition.input_value() == "Typed early."
    editor.reload()
    editor.get_by_role("button", name="Discard it").click()
    expect(definition).to_have_value("")


def test_a_review_outlasts_a_refresh_with_other_settings(platform, editor, dag_run):
    frame = open_terms(editor)
    frame.get_by_role("searchbox").fill("assignment statem")
    expect(editor).to_have_url(re.compile("q=assignment"))
    frame.locator(".term").first.click()
    expect(frame.locator("mark").first).to_contain_text("ssignment statement")
    expect(frame.get_by_role("heading", name="Collocates")).to_be_visible()
    frame.get_by_label("Definition").fill("Binds <names> to values.")
    frame.get_by_role("button", name="Accept").click()
    expect(frame.get_by_role("heading", level=1)).to_have_text("assignment statement Accepted")

    frame.get_by_role("link", name="Review", exact=True).click()
    expect(frame.locator("#queue .current")).to_be_visible()
    for key in "raa":
        editor.keyboard.press(key)
    expect(frame.locator(".status.accepted")).to_have_count(2)
    editor.keyboard.press("u")
    expect(frame.locator("#said")).to_contain_text("Undone: Accepted")

    (folder,) = load_corpus(corpus_file(platform)).sources
    Path(folder, "new.txt").write_text("The walrus operator is new. " * 9)
    platform.run("add", NAME, folder, "--metric", "termhood", "--replace")
    refresh_now(platform, editor)
    frame = open_terms(editor)
    frame.get_by_role("link", name="What changed").click()
    expect(frame.get_by_role("link", name="walrus operator")).to_be_visible()

    frame.get_by_role("link", name="Glossary").click()
    frame.get_by_label("Format").select_option("tbx")
    with editor.expect_download() as download:
        frame.get_by_role("button", name="Download").click()
    tbx = download.value.path().read_text("utf-8")
    assert tbx == platform.run("export", NAME, "--accepted", "--format", "tbx").stdout
    entries = ElementTree.fromstring(tbx).findall(".//{*}conceptEntry")
    definitions = {e.findtext(".//{*}term"): e.findtext("*[@type='definition']") for e in entries}
    assert len(definitions) == 2
    assert definitions["assignment statement"] == "Binds <names> to values."
    found = platform.run("search", NAME, "assignment statem", "--format", "jsonl").stdout
    rows = map(json.loads, found.splitlines())
    assert {row["key"]: row["status"] for row in rows}["assignment statement"] == "accepted"
