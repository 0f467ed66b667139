"""Two editors review in Chromium. tests/glossary/test_rules.py has the rules behind the pages."""

import pytest
from playwright.sync_api import expect

from tests.hosted import SimpleHost, both_hosts
from tests.stored_runs import ranked

pytestmark = both_hosts

TERMS = ["glass", "tonne", "stroke", "valve", "greenhouse gas"]
VARIANTS = [["glass", "glasses"], ["tonne", "tonnes"], ["stroke"], ["valve"], ["greenhouse gas"]]


@pytest.fixture(autouse=True)
def published(stored):
    stored.published("r1", ranked(TERMS, variants=VARIANTS, acronyms=[[]] * 4 + [["GHG"]]))


def press(page, button, said):
    page.wait_for_load_state()  # a button does nothing until the page's script has arrived
    page.get_by_role("button", name=button, exact=True).click()
    expect(page.locator("#said")).to_contain_text(said)


def status(page, key):
    return page.locator(f"[data-key='{key}'] .status")


def test_an_import_is_previewed_and_keeps_what_was_typed(visit):
    page = visit("term?key=glass")
    page.get_by_label("Subject field").fill("materials")
    page.get_by_label("Usage of glasses").select_option("deprecated")
    press(page, "Save", "Saved “glass”")
    page = visit("glossary", user="reviewer")
    text = "term,variants,subject,colour\nglasses,,,red\npitch,,music,\npitch,,roofing,\nGHG,,,\n"
    file = {"name": "a.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.get_by_label("Glossary file").set_input_files(file)
    press(page, "Preview the import", "Check the preview")
    for shown in ("3 new, 1 in conflict", "is a deprecated variant", "another sense", "'colour'"):
        expect(page.locator("#preview")).to_contain_text(shown, ignore_case=True)
    expect(page.locator("#count")).to_have_text("1 entry")
    press(page, "Apply the import", "Imported 4 entries")
    expect(page.locator("#results .term")).to_have_text(
        ["glass", "greenhouse gas", "pitch", "pitch"]
    )
    page.get_by_role("searchbox").fill("ghg")
    expect(page.locator("#results .term")).to_have_text(["greenhouse gas"])
    expect(visit("?q=pit").locator(".unranked a")).to_have_count(2)


def test_the_second_editor_sees_both_values_and_chooses(visit):
    first, second = visit("term?key=glass"), visit("term?key=glass", user="reviewer")
    for page, text, usage in ((first, "Mine.", "preferred"), (second, "Yours.", "deprecated")):
        page.get_by_label("Definition").fill(text)
        page.get_by_label("Usage of glasses").select_option(usage)
    press(first, "Save", "Saved")
    press(second, "Save", "nothing was saved")
    expect(second.locator(".clash").first).to_contain_text("editor has just changed this to: Mine.")
    second.get_by_role("button", name="Use theirs").first.click()
    press(second, "Keep mine", "Saved")
    expect(second.get_by_label("Definition")).to_have_value("Mine.")
    expect(second.get_by_label("Usage of glasses")).to_have_value("deprecated")

    press(second, "Split off glasses", "Moved “glasses”")
    first.get_by_label("Usage of glasses").select_option("admitted")
    press(first, "Save", "“glasses” has just been split off")


def test_decisions_of_two_editors(visit):
    first, second = visit("term?key=stroke"), visit("", user="reviewer")
    press(first, "Accept", "Accepted “stroke”")
    second.locator("[data-key=stroke] .place").click()
    press(second, "Clear", "not cleared: editor has accepted it")
    second.keyboard.type("kar")
    expect(status(second, "valve")).to_have_text("Rejected")
    press(first, "Undo", "Undone: Accepted")
    expect(first.locator("form.entry")).to_contain_text("by reviewer")

    first.get_by_label("Another variant").fill("valve")
    press(first, "Save", "their decisions differ")
    expect(status(first, "stroke")).to_have_text("Conflict")
    press(first, "Accept", "Accepted")
    second.reload()
    expect(second.locator(".status.accepted")).to_have_count(2)


def test_the_cursor_follows_undo_and_back(visit):
    page = visit("review")
    keys = [row.get_attribute("data-key") for row in page.locator("tr[data-key]").all()]
    page.keyboard.type("jrua")
    expect(page.locator("#queue .status")).to_have_text(
        ["Undecided", "Accepted"] + ["Undecided"] * 3
    )
    with page.expect_navigation():
        page.keyboard.type("j\n")
    press(page, "Reject", "Rejected")
    page.go_back()
    expect(page.locator("#queue .status")).to_have_count(3)

    page = visit("")
    page.get_by_label("Review status").select_option("undecided")
    expect(page.locator("#count")).to_have_text("3 terms")
    page.get_by_label("Review status").press("r")
    expect(page.locator(".status.rejected")).to_have_count(1)
    expect(page.get_by_label("Review status")).to_have_value("undecided")

    page = visit("")
    with page.expect_navigation():
        page.keyboard.type("jj\n")
    expect(page.locator("h1")).to_contain_text(keys[2])
    page.go_back()
    expect(page.locator(".current")).to_have_attribute("data-key", keys[2])


def test_typed_text_outlasts_another_tab_an_undo_and_a_refused_merge(visit):
    page = visit("term?key=valve")
    press(page, "Accept", "Accepted")
    page.get_by_label("Definition").fill("Stops a flow.")
    press(page, "Undo", "Undone")
    page.get_by_role("link", name="Terms").click()
    page.get_by_role("link", name="valve").click()
    expect(page.get_by_label("Definition")).to_have_value("Stops a flow.")
    expect(page.get_by_text("not saved yet")).to_be_visible()

    page.get_by_label("A term to merge in").fill("zzz")
    press(page, "Merge", "no term “zzz”")
    page.get_by_label("Definition").fill("Stops or lets through a flow.")
    page.get_by_label("Headword").fill("vlave")
    press(page, "Save", "Saved “vlave”")
    page.get_by_label("Headword").fill("control valve")
    press(page, "Save", "Saved “control valve”")
    page.get_by_role("button", name="Delete vlave").click()
    expect(page.locator("[data-spelling]")).to_have_count(1)
    expect(visit("?q=contr").locator(".term")).to_have_text(["control valve"])


def test_a_download_of_nothing_is_explained(visit, host):
    page = visit("glossary", user="viewer" if isinstance(host, SimpleHost) else "editor")
    page.get_by_label("Terms to export").select_option("true")
    page.get_by_role("button", name="Download").click()
    expect(page.get_by_role("alert")).to_contain_text("No term is accepted yet")
    page.get_by_label("Terms to export").select_option("false")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename.endswith(".xlsx")
