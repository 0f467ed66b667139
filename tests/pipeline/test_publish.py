from concurrent.futures import ThreadPoolExecutor

import pytest

from termloom.errors import TermloomError
from termloom.pipeline.check import Checked
from termloom.pipeline.publish import end_unpublished, publish
from termloom.store import runs
from tests.stored_runs import Stored, ranked


@pytest.fixture
def stored(mongo_uri, tmp_path):
    return Stored(mongo_uri, tmp_path)


def showing(stored):
    with stored.database() as database:
        (in_view,) = database.c_value.distinct("run_id")
    assert runs.published_run(stored.uri, stored.name) == in_view
    return in_view


def kept(stored):
    with stored.database() as database:
        return sorted(runs.collections_by_run(database))


def test_views_have_the_fields_of_extract_and_the_run(stored):
    stored.published("r1")
    with stored.database() as database:
        assert list(database.c_value.find()) == [
            row | {"run_id": "r1"} for row in ranked().to_dicts()
        ]
        assert database.candidates.find_one({"key": "stroke"})["run_id"] == "r1"


def test_views_of_dropped_metrics_go_and_the_users_own_stay(stored):
    stored.published("r1", metrics=["c_value", "nc_value"])
    with stored.database() as database:
        database.create_collection("mine", viewOn="c_value", pipeline=[])
        stored.published("r2")
        views = database.list_collection_names(filter={"type": "view"})
    assert sorted(views) == ["c_value", "candidates", "mine"]
    assert showing(stored) == "r2"


def test_an_older_run_never_replaces_a_newer_one(stored):
    older = stored.ready("r1")
    stored.published("r2")
    assert not publish(older).published
    assert showing(stored) == "r2"


def test_racing_runs_leave_the_latest(stored):
    ready = [stored.ready(f"r{number}") for number in range(6)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(publish, ready))
    assert showing(stored) == "r5"


def test_publishing_again_is_harmless(stored):
    first = stored.published("r1")
    assert publish(first).published
    stored.published("r2")
    publish(first)
    end_unpublished(first, "failed", "a task was cleared")
    with stored.database() as database:
        assert runs.find_run(database, "r1")["status"] == "published"
    assert showing(stored) == "r2"


def test_the_next_run_mends_views_that_a_crash_left_behind(stored, monkeypatch):
    stored.published("r1")
    run = stored.ready("r2")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("termloom.pipeline.publish.follow_pointer", lambda *_: 1 / 0)
        publish(run)
    end_unpublished(stored.start("r3"), "unchanged")
    assert showing(stored) == "r2"


def test_a_run_that_failed_its_checks_is_refused(stored):
    stored.published("r1")
    run = stored.ready("r2")
    run.record(Checked(False, 1, ["a fault"], []), "scores")
    with pytest.raises(TermloomError, match="failed check_scores"):
        publish(run)
    assert showing(stored) == "r1"


def test_old_runs_go_from_both_stores(stored):
    for number in range(4):
        stored.published(f"r{number}", keep_runs=2)
    assert kept(stored) == stored.lake.runs() == ["r2", "r3"]


@pytest.mark.parametrize("status", ["failed", "unchanged"])
def test_unpublished_runs_neither_pile_up_nor_push_out_good_ones(stored, status):
    for number in range(2):
        stored.published(f"r{number}", keep_runs=2)
    for number in range(2, 6):
        end_unpublished(stored.ready(f"r{number}", keep_runs=2), status)
    assert kept(stored) == stored.lake.runs() == ["r0", "r1", "r4", "r5"]
    assert showing(stored) == "r1"


def test_runs_in_flight_and_their_base_stay(stored):
    stored.published("r1", keep_runs=1)
    ready = [stored.ready(f"r{number}", keep_runs=1) for number in (2, 3, 4)]
    publish(ready[0])
    assert kept(stored) == ["r1", "r2", "r3", "r4"]
    publish(ready[2])
    assert kept(stored) == ["r4"]


def test_occurrences_stay_while_a_kept_run_reads_them(stored, tmp_path):
    stored.published("r1", keep_runs=1)
    stored.published("r2", keep_runs=1, segments=["r1"])
    assert [path.name for path in tmp_path.glob("*/runs/r1/*")] == ["occurrences"]
    stored.published("r3", keep_runs=1)
    assert stored.lake.runs() == ["r3"]
