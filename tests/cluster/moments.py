"""Waiting for the middle of a write, and killing our own processes there."""

from contextlib import contextmanager, suppress

from fsspec import url_to_fs

from infra import mongo_cluster
from infra.cluster import REPLICA_SETS
from tests.waiting import PATIENCE_SECONDS, kill, until

HOLD_MS = 3000


def lake_write(run, table):
    """Returns once an executor has opened a file of the table, which is not yet committed."""
    files, folder = url_to_fs(run.lake.url("runs", run.id))

    def opened():
        with suppress(FileNotFoundError):
            drafts = [path for path in files.ls(folder, detail=False) if f"/{table}." in path]
            return any("/_temporary/" in path for draft in drafts for path in files.find(draft))

    until(opened, pause=0.05)


def shard(cluster, name):
    hosts = list(map(cluster.address, REPLICA_SETS[name]))
    return mongo_cluster.as_member(hosts, cluster.key, replicaSet=name)


def router(cluster):
    return mongo_cluster.as_root(cluster.address("router"), cluster.key)


@contextmanager
def held(server, command, namespace):
    """Makes a server pause at the next such command. Gives a function that waits for that."""
    pause = {"blockConnection": True, "blockTimeMS": HOLD_MS, "failInternalCommands": True}
    data = {"failCommands": [command], "namespace": namespace, **pause}
    with server:
        armed = server.admin.command(
            "configureFailPoint", "failCommand", mode={"times": 1}, data=data
        )
        yield lambda: server.admin.command(
            "waitForFailPoint",
            "failCommand",
            timesEntered=armed["count"] + 1,
            maxTimeMS=PATIENCE_SECONDS * 1000,
        )


def held_insert(cluster, database, run_id, name, shard_name="shard1"):
    """One shard pauses at its part of the rows, while the other two take theirs."""
    return held(shard(cluster, shard_name), "insert", f"termloom_{database}.run.{run_id}.{name}")


def kill_node(daemon):
    """The server and its children, as when their machine is lost."""
    kill(daemon.processes())
