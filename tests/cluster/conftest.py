"""The loopback cluster, an Airflow that uses it, and a corpus that is read and reviewed throughout.

TERMLOOM_TEST_CLUSTER names the folder of a cluster to use and leave running.
"""

import os
from contextlib import ExitStack
from pathlib import Path

import pytest

from infra.cluster import Cluster
from termloom.config.home import Home
from tests.cluster.trial import Trial
from tests.system.conftest import RunningPlatform


@pytest.fixture(scope="package")
def cluster(tmp_path_factory):
    kept = os.environ.get("TERMLOOM_TEST_CLUSTER")
    cluster = Cluster(Home(Path(kept).resolve() if kept else tmp_path_factory.mktemp("cluster")))
    with ExitStack() as stack:
        if not kept:
            stack.callback(cluster.stop)
        cluster.start()
        yield cluster


@pytest.fixture(scope="package")
def home(cluster, tmp_path_factory):
    """A platform that is not started, whose connections name the cluster."""
    home = RunningPlatform(tmp_path_factory.mktemp("home"))
    (home.home / "connections.yaml").write_text(cluster.connections(cluster.connect_uri))
    Home(home.home).remember("lake", cluster.lake)
    return home


@pytest.fixture(scope="module")
def airflow(home, night):
    with home.started():
        yield home


@pytest.fixture(scope="package")
def night(cluster, home, tmp_path_factory):
    night = Trial(cluster, cluster.lake, tmp_path_factory.mktemp("documents"))
    home.run("add", night.name, night.folder, "--metric", "c_value", "--schedule", "none")
    return night


@pytest.fixture
def trial(night):
    """The shared corpus with a new document, so that no two runs have the same rows."""
    if not night.published():
        night.refresh()
    night.grow()
    with night.watched():
        yield night
