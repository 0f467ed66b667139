"""One corpus behind the pages, reached with a test client or with Chromium."""

from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient

from tests.hosted import ROOT, SimpleHost, mounted, served
from tests.stored_runs import Stored


@pytest.fixture
def stored(mongo_uri, tmp_path):
    return Stored(mongo_uri, tmp_path)


@pytest.fixture
def host(stored):
    return SimpleHost([stored])


@pytest.fixture
def client(host):
    return TestClient(mounted(host), cookies={"user": "editor"})


@pytest.fixture
def get(client):
    return lambda path, **query: client.get(f"{ROOT}/{path}", params=query)


@pytest.fixture
def visit(browser, host):
    """`visit("review", user="reviewer")` opens that page in a browser window of its own."""
    with served(host) as address, ExitStack() as windows:

        def open_page(path="", user="editor", **options):
            window = windows.enter_context(browser.new_context(base_url=address, **options))
            window.add_cookies([{"name": "user", "value": user, "url": address}])
            page = window.new_page()
            page.goto(address + path)
            return page

        yield open_page
