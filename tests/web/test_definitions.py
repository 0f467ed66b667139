"""Found definitions on the pages. tests/glossary/test_adopting.py has the rules."""

from playwright.sync_api import expect

from termloom.store.mongo import open_corpus
from tests.hosted import ROOT
from tests.stored_runs import ranked

VALVE = "a device that lets a <fluid> flow in one direction"
TEXTS = [
    f"A check valve is {VALVE}. The check valve wears out.",
    "A heat pump is a machine that moves warmth into a building. Each heat pump has a check valve.",
]


def test_one_key_adopts_in_the_queue_and_on_the_entry(stored, visit, tmp_path):
    stored.refreshed("r1", TEXTS)
    page = visit("review")
    row = page.locator("tr[data-key='check valve']")
    expect(row.locator(".found")).to_contain_text(f"Found in the text {VALVE} 0.txt")
    row.locator(".status").click()
    page.keyboard.press("f")
    expect(page.locator("#said")).to_contain_text("Adopted the definition of “check valve”")
    expect(row.locator(".found .badge")).to_have_text("Definition")
    page.keyboard.press("u")
    expect(page.locator("#said")).to_contain_text("Undone")
    expect(row.locator(".found .badge")).to_have_text("Found in the text")

    page, late = visit("term?key=check valve"), visit("term?key=check valve", user="reviewer")
    page.keyboard.press("f")
    expect(page.get_by_label("Definition", exact=True)).to_have_value(VALVE)
    expect(page.locator(".definition-source")).to_have_text("Source: 0.txt")
    page.get_by_label("Definition", exact=True).fill("Mine.")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#said")).to_contain_text("Saved")
    late.keyboard.press("f")
    expect(late.locator("#said")).to_contain_text("has just changed the definition to “Mine.”")
    page.keyboard.press("f")
    expect(page.locator("#said")).to_contain_text("The entry has a definition")
    page.get_by_role("button", name="Use this instead").click()
    expect(page.get_by_label("Definition", exact=True)).to_have_value(VALVE)

    stored.refreshed("r2", ["The check valve wears out."])
    expect(visit("term?key=check valve").locator(".definition-source")).to_have_text(
        "Source: 0.txt"
    )


def test_the_api_the_view_and_a_run_that_has_none(stored, client):
    api = f"{ROOT}/api/corpora/{stored.name}"
    client.headers["Sec-Fetch-Site"] = "same-origin"
    asked = {"key": "check valve", "text": VALVE}
    stored.published("r1", ranked(["check valve"]))
    term = client.get(f"{api}/term", params={"key": "check valve"}).json()
    assert list(term["definitions"].values()) == [[]]
    assert client.post(f"{api}/review/adopt", json=asked).status_code == 409

    stored.refreshed("r2", TEXTS)
    with open_corpus(stored.uri, stored.name) as database:
        (found,) = database.definitions.find_one({"key": "check valve"})["definitions"]
    assert (found["text"], found["document"]) == (VALVE, "0.txt")
    assert f"{VALVE},0.txt" in client.get(f"{api}/export").text
    assert client.post(f"{api}/review/adopt", json=asked).status_code == 200
    (entry,) = client.get(f"{api}/entries").json()["entries"]
    assert (entry["definition"], entry["definition_source"]) == (VALVE, "0.txt")
