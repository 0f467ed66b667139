"""Parts of the cluster die in mid-write. `trial` reads and reviews the corpus meanwhile.

Each run builds on the one before it, with nothing cleaned up between them. The stage that meets
the fault runs on Spark; to save time, the others mostly run on the local engine.
"""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import pytest

from infra.cluster import REPLICA_SETS
from termloom.errors import UnavailableError
from termloom.store.details import DETAILS
from tests.cluster import moments
from tests.cluster.trial import METRIC, STAGES, Trial
from tests.waiting import kill

slow = pytest.mark.faults
COLLECTIONS = {"preprocess": "candidates", "score": METRIC, "store_examples": DETAILS}


@contextmanager
def mid_write(trial, run, stage):
    """Gives a function that waits until the stage is half way through a write."""
    cluster, database = trial.cluster, f"termloom_{trial.name}"
    if stage == "ingest":
        yield lambda: moments.lake_write(run, "documents")
        return
    if stage in COLLECTIONS:
        hold = moments.held_insert(cluster, trial.name, run.id, COLLECTIONS[stage])
    elif stage == "publish":  # the pointer has moved, and the views have not
        hold = moments.held(moments.router(cluster), "collMod", f"{database}.{METRIC}")
    else:
        hold = moments.held(moments.router(cluster), "update", f"{database}.quality")
    with hold as reached:
        yield reached


def up_to(trial, stage):
    run = trial.begin()
    trial.perform(run, STAGES[: STAGES.index(stage)])
    return run, STAGES[STAGES.index(stage) :]


def disturbed(trial, run, stages, reached, fault, on_spark=1):
    """Finish the run, its first stages on Spark, with a fault at the moment."""
    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(trial.perform, run, stages, stages[:on_spark])
        reached()
        fault()
        print("Retried:", work.result())


@pytest.mark.parametrize(
    "stage", [pytest.param(stage, marks=() if stage == "score" else slow) for stage in STAGES]
)
def test_task_killed(trial, stage):
    run, rest = up_to(trial, stage)
    with mid_write(trial, run, stage) as reached:
        task = trial.task(run, stage)
        reached()
        task.kill()
        task.join()
    assert task.exitcode == -9
    assert trial.perform(run, rest, [stage]) == []
    trial.assert_right()


def test_shard_primary_killed(cluster, trial):
    run, rest = up_to(trial, "score")
    # The shard that also holds the pointer and the reviews.
    with moments.router(cluster) as router:
        name = router.config.databases.find_one({"_id": f"termloom_{trial.name}"})["primary"]
    with moments.shard(cluster, name) as shard:
        address = shard.admin.command("hello")["primary"]
    (primary,) = (cluster.node(m) for m in REPLICA_SETS[name] if cluster.address(m) == address)
    try:
        with moments.held_insert(cluster, trial.name, run.id, METRIC, name) as reached:
            disturbed(trial, run, rest, reached, lambda: moments.kill_node(primary))
        trial.assert_right()
    finally:
        cluster.start_mongodb()


@slow
def test_datanode_killed(cluster, trial):
    run, rest = up_to(trial, "preprocess")
    pid = int((cluster.home.path / "hdfs/datanode1.pid").read_text())
    try:
        reached = lambda: moments.lake_write(run, "occurrences")  # noqa: E731
        disturbed(
            trial, run, rest, reached, lambda: kill([psutil.Process(pid)]), on_spark=len(rest)
        )
        trial.assert_right()
    finally:
        cluster.start_hdfs()


@slow
def test_spark_worker_killed(cluster, trial):
    run, rest = up_to(trial, "preprocess")
    try:
        reached = lambda: moments.lake_write(run, "occurrences")  # noqa: E731
        disturbed(trial, run, rest, reached, lambda: moments.kill_node(cluster.node("worker1")))
        trial.assert_right()
    finally:
        cluster.start_spark()


@slow
def test_connect_server_killed(cluster, trial):
    run, rest = up_to(trial, "score")
    try:
        with (
            mid_write(trial, run, "score") as reached,
            pytest.raises(UnavailableError, match=r"Spark at .* does not answer"),
        ):
            disturbed(trial, run, rest, reached, lambda: moments.kill_node(cluster.node("connect")))
    finally:
        cluster.start_spark()
    assert trial.published() == run.base
    assert trial.refresh(["score"]) == []


@pytest.fixture
def small_disk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("disk")
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", folder]).returncode:
        pytest.skip("mounting a small disk needs root")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


@slow
def test_lake_disk_full(cluster, small_disk, tmp_path):
    trial, filler = Trial(cluster, str(small_disk), tmp_path), small_disk / "filler"
    trial.refresh()
    trial.grow()
    with trial.watched():
        run, rest = up_to(trial, "preprocess")
        with pytest.raises(OSError, match="No space"):
            filler.write_bytes(bytes(8 << 20))
        with filler.open("r+b") as file:  # room for a write to begin, but not to end
            file.truncate(filler.stat().st_size - 8192)
        with pytest.raises(UnavailableError, match="is full; free some space"):
            trial.perform(run, rest, rest)
        with pytest.raises(OSError, match="No space"):
            filler.write_bytes(bytes(8 << 20))
        with pytest.raises(UnavailableError, match="No space left"):
            trial.begin()
        assert trial.published() == run.base
        filler.unlink()
        assert trial.refresh(["preprocess"]) == []


@slow
def test_two_runs_at_once_leave_the_newer_and_rollback_the_one_before(trial, home):
    before, older, newer = trial.rows(), trial.begin(), trial.begin()
    for stage in STAGES[:-1]:
        for task in [trial.task(run, stage) for run in (older, newer)]:
            task.join()
            assert task.exitcode == 0
    trial.perform(newer, ["publish"])
    trial.perform(older, ["publish"])
    assert trial.published() == newer.id
    trial.assert_right()
    home.run("rollback", trial.name)
    assert trial.rows() == trial.view() == before
