"""From a translation memory to a bilingual termbase, in Chromium and through the API."""

from pathlib import Path

import pytest
from lxml import etree
from playwright.sync_api import expect

from termloom.methods.terms.metrics import DEFAULT_METRICS
from tests.conftest import SHARED_DATA
from tests.glossary.test_formats import assert_tbx_basic, assert_valid_by_the_official_schemas
from tests.hosted import ROOT
from tests.pipeline.test_stored_translations import MEMORY
from tests.web.test_web import MARKUP

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def refresh(stored, run_id):
    stored.refreshed(run_id, [], sources=[str(MEMORY)], target="de", metrics=DEFAULT_METRICS)


@pytest.fixture(autouse=True)
def published(stored):
    refresh(stored, "r1")


def press(page, keys, said):
    """Each change loads the page again, and its message shows when the keys work again."""
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("#said")).to_contain_text(said)


def open_term(visit, key, **options):
    page = visit(f"term?key={key}", **options)
    expect(page.locator(".translation.current")).to_be_visible()
    return page


def headings(page):
    return page.locator(".translation .heading bdi")


def download(page, format):
    page.get_by_label("Format").select_option(format)
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download").click()
    return Path(saved.value.path()).read_bytes()


def german_terms(entry):
    sections = entry.findall(f"{{*}}langSec[@{XML_LANG}='de']/{{*}}termSec")
    status = "{*}termNote[@type='administrativeStatus']"
    return {s.findtext("{*}term"): s.findtext(status).partition("Term")[0] for s in sections}


def test_from_a_tmx_to_a_bilingual_tbx(visit, stored):
    page = visit()
    expect(page.locator("[data-key='heat pump'] .translated")).to_have_text("Wärmepumpe")
    page.get_by_label("Inconsistent (1)").check()
    expect(page.locator("#results .term")).to_have_text(["compressor"])
    expect(page.locator("td.translated")).to_have_text("Verdichter, Kompressor inconsistent")
    page.keyboard.press("Enter")
    expect(page.locator(".translation.current")).to_be_visible()
    marked = page.locator(".translation").last.locator(".aligned").first.locator("mark")
    expect(marked).to_have_text(["compressor", "Kompressor"])
    press(page, "p", "Picked “Verdichter”")
    press(page, "jd", "Deprecated “Kompressor”")
    press(page, "a", "Accepted “compressor”")

    page = open_term(visit, "sensor")
    page.keyboard.press("e")
    page.keyboard.press("Home")
    page.keyboard.press("Delete")
    page.keyboard.type("Temperaturf")
    press(page, ["Enter"], "Corrected “Fühler” to “Temperaturfühler”")
    press(page, "a", "Accepted “sensor”")

    page = visit("review")
    row = page.locator("[data-key='heat pump']")
    row.get_by_text("Wärmepumpe").click()
    press(page, "pa", "Accepted “heat pump”")
    expect(row.locator(".translated .preferred")).to_have_text("Wärmepumpe")

    refresh(stored, "r2")
    page = visit("glossary")
    shown = ["Verdichter, Kompressor", "Wärmepumpe", "Temperaturfühler"]
    expect(page.locator("td.translated")).to_have_text(shown)
    termbase, martif = download(page, "tbx"), download(page, "martif")
    entries = etree.fromstring(termbase).iter("{*}conceptEntry")
    assert {entry.findtext(".//{*}term"): german_terms(entry) for entry in entries} == {
        "compressor": {"Verdichter": "preferred", "Kompressor": "deprecated"},
        "heat pump": {"Wärmepumpe": "preferred"},
        "sensor": {"Temperaturfühler": "preferred"},
    }
    assert_tbx_basic(termbase, "tbx")
    assert_tbx_basic(martif, "martif")
    if SHARED_DATA.is_dir():  # the schemas are not ours to ship
        assert_valid_by_the_official_schemas(termbase, martif, SHARED_DATA)


def test_the_second_editor_sees_the_first_ones_pick_and_chooses(visit):
    first, second = open_term(visit, "compressor"), open_term(visit, "compressor", user="reviewer")
    press(first, "p", "Picked “Verdichter”")
    press(second, "jp", "Editor has just made “Verdichter” preferred; nothing was saved")
    second.get_by_role("button", name="Keep mine").click()
    expect(second.locator("#said")).to_contain_text("Picked “Kompressor”")
    expect(headings(second)).to_have_text(["Kompressor", "Verdichter"])
    press(second, ["Delete"], "Removed “Kompressor”")
    expect(headings(second)).to_have_text(["Verdichter"])
    press(second, "u", "Undone: Removed")
    second.keyboard.press("t")
    second.keyboard.type(MARKUP)
    press(second, ["Enter"], "Picked")
    expect(headings(second)).to_have_text([MARKUP, "Verdichter", "Kompressor"])

    viewer = visit("term?key=compressor", user="viewer")
    expect(headings(viewer)).to_have_count(3)
    expect(viewer.locator("#translations button")).to_have_count(0)


@pytest.mark.parametrize("width", [390, 1200])
def test_a_list_has_room_for_its_translations(visit, width):
    page = visit("?inconsistent=true", viewport={"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.locator("td.translated").bounding_box()["width"] > 110


def test_the_api_gives_searches_and_changes_translations(client, get, stored):
    api = f"api/corpora/{stored.name}"

    def keys(**query):
        return [row["key"] for row in get(f"{api}/terms", **query).json()["rows"]]

    def translate(**body):
        headers = {"sec-fetch-site": "same-origin"}
        return client.post(f"{ROOT}/{api}/review/translate", json=asked | body, headers=headers)

    assert keys(q="warmepump") == ["heat pump"]
    assert keys(inconsistent=True) == keys(inconsistent=True, q="kompr") == ["compressor"]
    assert keys(inconsistent=True, status="accepted") == keys(inconsistent=True, key="fan") == []

    (found,) = get(f"{api}/term", key="fan").json()["translations"]
    assert (found["text"], found["usage"], found["frequency"]) == ("Ventilator", None, 3)
    asked = {"key": "fan", "entry": found["entry"], "language": "de", "text": "Lüfter"}
    assert translate(seen={}).json()["summary"] == "Picked “Lüfter” for “fan”"
    assert translate(text="Ventilator", seen={}).status_code == 409
    assert translate(text=" ").status_code == translate(language="en").status_code == 422
    assert keys(q="lufter") == ["fan"]
    assert "fan" in keys(q="ventilator")
    (entry,) = get(f"{api}/entries", q="ventilator").json()["entries"]
    assert [each["text"] for each in entry["translations"]] == ["Lüfter", "Ventilator"]
    assert get(f"{api}/queue").json()["translations"]["fan"] == entry["translations"]
