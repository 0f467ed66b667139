import pytest

from termloom.errors import TermloomError
from termloom.pipeline.publish import end_unpublished, publish
from termloom.store import runs
from termloom.store.changes import read_changes
from termloom.store.rollback import roll_back
from termloom.store.terms import read_terms
from tests.stored_runs import Stored, ranked


@pytest.fixture
def stored(mongo_uri, tmp_path):
    return Stored(mongo_uri, tmp_path)


def back(stored):
    return roll_back(stored.uri, stored.name)


def test_readers_and_views_get_the_previous_run_with_its_metrics(stored):
    stored.published("r1", ranked(["old"]), metrics=["nc_value"])
    end_unpublished(stored.ready("r2"), "failed")
    stored.published("r3", ranked(["new"]))
    assert back(stored) == ("r3", "r1")
    assert [row["term"] for row in read_terms(stored.uri, stored.name).rows] == ["old"]
    with stored.database() as database:
        assert database.nc_value.distinct("term") == ["old"]
        assert "c_value" not in database.list_collection_names()


def test_a_withdrawn_run_never_comes_back(stored):
    stored.published("r1")
    withdrawn = stored.published("r2")
    back(stored)
    publish(withdrawn)
    assert runs.published_run(stored.uri, stored.name) == "r1"
    assert stored.published("r3").base == "r1"
    assert back(stored) == ("r3", "r1")


def test_a_withdrawn_run_pushes_no_good_one_out(stored):
    for run_id in ("r1", "r2"):
        stored.published(run_id, keep_runs=2)
    back(stored)
    stored.published("r3", keep_runs=2)
    assert back(stored) == ("r3", "r1")


def test_changes_are_not_counted_from_a_withdrawn_run(stored):
    for run_id in ("r1", "r2"):
        stored.published(run_id)
    back(stored)
    stored.published("r3")
    assert read_changes(stored.uri, stored.name)["since"] == "r1"


def test_a_run_whose_task_died_after_moving_the_pointer_counts_as_published(stored, monkeypatch):
    stored.published("r1")
    run, swap = stored.ready("r2"), runs.swap_pointer
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(runs, "swap_pointer", lambda *given: swap(*given) / 0)
        publish(run)
    stored.published("r3")
    assert back(stored) == ("r3", "r2")


def test_there_must_be_a_run_to_go_back_to(stored):
    with pytest.raises(TermloomError, match="no run of"):
        back(stored)
    for run_id in ("r1", "r2"):
        stored.published(run_id, keep_runs=1)
    with pytest.raises(TermloomError, match="no earlier run"):
        back(stored)
    assert runs.published_run(stored.uri, stored.name) == "r2"
