"""Real services, each started on first use and shared by the whole test session."""

import gc
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.harness import started
from termloom.services.processes import free_port

ROOT = Path(__file__).parents[1]
SERVER_FIXTURES = ("mongo_uri", "spark", "spark_uri", "hdfs_url", "platform", "cluster", "browser")
SHARED_DATA = ROOT.parent / "shared/data"
QUIET_BROWSER = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]

# On inputs this small, Java's optimising compiler costs more time than it saves.
os.environ.setdefault("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """`make test` has two workers, with about equal work. Only one of them runs Airflow."""
    for item in items:
        # Some tests take a fixture's name as a parameter, and ask for it only then.
        parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
        names = {*item.fixturenames, *(value for value in parameters if isinstance(value, str))}
        if names.intersection(SERVER_FIXTURES):
            item.add_marker(pytest.mark.server)
        if "shared_data" in names:
            item.add_marker(pytest.mark.slow)
        folder = item.path.relative_to(ROOT / "tests").parts[0]
        needs_server = item.get_closest_marker("server")
        is_plain = folder in ("glossary", "methods", "sources") and not needs_server
        with_airflow = is_plain or folder in ("system", "cluster")
        item.add_marker(pytest.mark.xdist_group("platform" if with_airflow else "library"))


def pytest_collection_finish():
    """Spare each garbage collection a search of all the modules that the tests have imported."""
    gc.freeze()
    gc.set_threshold(200_000)


@pytest.fixture(scope="session")
def mongo_uri(tmp_path_factory):
    from termloom.services.mongodb import MongoDB

    with started(MongoDB, tmp_path_factory.mktemp("mongodb")) as server:
        yield server.uri


@pytest.fixture(scope="session")
def spark_uri(tmp_path_factory):
    """The same Spark Connect server that `termloom up` starts."""
    from termloom.services.spark import Spark

    with started(Spark, tmp_path_factory.mktemp("spark")) as server:
        yield server.uri


@pytest.fixture(scope="session")
def spark(spark_uri):
    from pyspark.sql import SparkSession

    with SparkSession.builder.remote(spark_uri).getOrCreate() as session:
        yield session


@pytest.fixture(scope="session")
def hdfs_url(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("infra/hdfs-cluster needs Linux")
    script, folder = ROOT / "infra/hdfs-cluster", tmp_path_factory.mktemp("hdfs")
    environment = os.environ | {"PYTHON": sys.executable, "HDFS_CLUSTER_PORT": str(free_port())}
    try:
        yield subprocess.check_output([script, "start", folder], env=environment, text=True).strip()
    finally:
        subprocess.run([script, "stop", folder], check=True)


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the public corpora are not in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def browser():
    """Chromium from PATH, else the one that `make test` had Playwright download."""
    from playwright.sync_api import sync_playwright

    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=next(filter(None, found), None), args=QUIET_BROWSER
        )
        yield chromium
        chromium.close()
