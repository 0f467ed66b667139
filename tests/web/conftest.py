"""One corpus behind the pages, reached with a test client or with Chromium."""

from contextlib import ExitStack
from dataclasses import replace

import pytest
from fastapi.testclient import TestClient

from termloom.config.home import Home
from termloom.services import local_server
from termloom.web.gate import Gate
from tests.hosted import ROOT, ReviewHost, SimpleHost, mounted, served
from tests.stored_runs import Stored


@pytest.fixture
def stored(mongo_uri, tmp_path):
    return Stored(mongo_uri, tmp_path)


@pytest.fixture
def host(request, stored, tmp_path):
    if getattr(request, "param", "simple") == "simple":
        return SimpleHost([stored])
    home = Home(tmp_path / "home")
    (home.folder("corpora") / f"{stored.name}.yaml").write_text("sources: [documents]")
    return ReviewHost(home, lambda: stored.uri, str(stored.root))


@pytest.fixture
def client(host):
    if isinstance(host, ReviewHost):
        token = {"authorization": f"Bearer {(gate := Gate()).token}"}
        return TestClient(mounted(host, gate), "http://127.0.0.1", headers=token)
    return TestClient(mounted(host), cookies={"user": "editor"})


@pytest.fixture
def get(client):
    return lambda path, **query: client.get(f"{ROOT}/{path}", params=query)


@pytest.fixture
def visit(browser, host):
    """`visit("review", user="reviewer")` opens that page in a browser window of its own."""
    with ExitStack() as stack:
        simple = None if isinstance(host, ReviewHost) else stack.enter_context(served(host))

        def start_review(user):
            """Each user runs a `termloom review` of their own."""
            if user == "viewer":
                pytest.skip("`termloom review` has no user who may only read")
            app = local_server.local_app(replace(host, login=user), gate := Gate())
            address = f"{stack.enter_context(local_server.served(app, 0))}{local_server.ROOT}/"
            return address, gate.token

        def open_page(path="", user="editor", **options):
            address, token = (simple, None) if simple else start_review(user)
            window = stack.enter_context(browser.new_context(base_url=address, **options))
            if token:
                window.request.get(f"static/icon.svg?token={token}")
            else:
                window.add_cookies([{"name": "user", "value": user, "url": address}])
            page = window.new_page()
            page.goto(address + path)
            return page

        yield open_page
