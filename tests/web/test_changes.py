import re
from html import unescape

from tests.hosted import both_hosts
from tests.stored_runs import prose

pytestmark = both_hosts

COMMON = [f"The heat pump number {number} is hot." for number in range(4)]


def changes(get, stored, **query):
    found = get(f"api/corpora/{stored.name}/changes", **query).json()
    kinds = ("new", "rising", "falling", "vanished")
    return {kind: {row["key"] for row in found[kind]["rows"]} for kind in kinds}


def test_moving_the_minimum_frequency_changes_no_term(get, stored):
    texts = [*COMMON, "The fuel cell is cold."]
    for run_id, least in (("r1", 1), ("r2", 3), ("r3", 1)):
        stored.refreshed(run_id, texts, min_frequency=least)
    for run_id in ("r2", "r3"):
        assert not any(changes(get, stored, run=run_id).values())
    assert "changed from 3 to 1" in get("changes").text
    stored.refreshed("r4", prose(3), min_frequency=3)
    found = changes(get, stored)
    assert "heat pump" in found["vanished"] and "fuel cell" not in found["vanished"]
    assert "blood pressure" in found["new"]


def test_from_is_always_earlier_than_to(get, stored):
    for run_id in ("r1", "r2", "r3"):
        stored.published(run_id)
    for since in ("r2", "r3"):
        assert get(f"api/corpora/{stored.name}/changes", run="r2", since=since).status_code == 422
        page = get("changes", run="r2", since=since).text
        offered = re.findall(r'<option value="(r\d)"[^>]*?( selected)?>', page)
        assert offered == [("r1", " selected"), ("r3", ""), ("r2", " selected")]


def test_the_links_of_a_vanished_term_lead_to_pages(get, client, stored):
    stored.refreshed("r1", COMMON)
    stored.refreshed("r2", prose(3))

    def term_links(page):
        assert page.status_code == 200, page.url
        return {unescape(href) for href in re.findall(r'href="([^"]*/term\?[^"]*)"', page.text)}

    links = term_links(get("changes", kind="vanished"))
    assert links
    for href in links:
        for related in term_links(client.get(href)):
            term_links(client.get(related))
