"""The pages work under any host, and let in only the users whom it knows."""

import re

from playwright.sync_api import expect

from tests.hosted import ROOT


def test_every_route_needs_a_user(client, stored):
    client.cookies.clear()
    routes = client.app.routes[-1].routes
    assert len(routes) >= 30
    for route in routes:
        path = ROOT + re.sub(r"\{\w+\}", stored.name, route.path)
        assert client.request(min(route.methods), path).status_code == 401


def test_the_pages_work_in_a_browser_without_airflow(visit, stored):
    stored.published("r1")
    page = visit()
    expect(page.get_by_text("heart failure").first).to_be_visible()
    page.get_by_role("link", name="Corpora").click()
    expect(page.get_by_role("button", name="Refresh now")).to_be_enabled()
    expect(visit("corpora", user="viewer").get_by_role("button")).to_have_count(0)
