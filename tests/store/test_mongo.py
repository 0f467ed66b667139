import socket
from urllib.parse import urlsplit

import pytest

from termloom.errors import TermloomError, UnavailableError
from termloom.store import mongo
from termloom.store.runs import published_run
from tests.stored_runs import Stored


def failure(uri):
    with pytest.raises(TermloomError) as caught:
        published_run(uri, "any")
    assert "hunter2" not in str(caught.value)
    assert "\n" not in str(caught.value)
    assert caught.value.__suppress_context__
    return caught.value


def test_a_server_that_does_not_answer(monkeypatch):
    monkeypatch.setattr(mongo, "CONTACT_SECONDS", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        error = failure(f"mongodb://me:hunter2@{address}/")
    assert isinstance(error, UnavailableError)
    assert f"{address} does not answer; start it" in str(error)


def test_a_wrong_password_is_not_worth_a_retry(mongo_uri):
    error = failure(mongo_uri.replace(urlsplit(mongo_uri).password, "hunter2"))
    assert not isinstance(error, UnavailableError)
    assert "refused the user name or password" in str(error)


def test_no_credentials(mongo_uri):
    assert "denied access" in str(failure(f"mongodb://127.0.0.1:{urlsplit(mongo_uri).port}"))


def test_a_malformed_uri():
    assert "not valid" in str(failure("mongodb://127.0.0.1:hunter2"))


def test_a_newer_format_is_refused(mongo_uri, tmp_path):
    stored = Stored(mongo_uri, tmp_path)
    stored.start("r1")
    with stored.database() as database:
        database.state.update_one(mongo.POINTER, {"$inc": {"format_version": 1}})
    with pytest.raises(TermloomError, match="newer Termloom"):
        published_run(mongo_uri, stored.name)
    database.client.drop_database(database)  # or it would stop another test's backup
