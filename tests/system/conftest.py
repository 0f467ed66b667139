"""One real platform, with its lake on a real HDFS, and a real browser, for all system tests."""

import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from pydoc_data.topics import topics

import pytest

from termloom.services.processes import free_port

COMMAND = Path(sys.executable).with_name("termloom")


def write_documents(folder):
    """Real text that every Python has: the start of each topic of the language reference."""
    folder.mkdir()
    for topic, text in topics.items():
        (folder / f"{topic}.txt").write_text(text[:2000], encoding="utf-8")
    return folder


@dataclass(frozen=True)
class RunningPlatform:
    home: Path
    command: Path = COMMAND

    @contextmanager
    def started(self, *options):
        for service in ("mongodb", "spark", "airflow"):
            self.services.home.remember(f"{service}_port", free_port())
        try:
            self.run("up", *options, cwd=self.home)
            yield self
        finally:
            self.run("down")

    def run(self, *arguments, check=True, cwd=None):
        """Run `termloom` as a user would."""
        done = subprocess.run(
            [self.command, *map(str, arguments)],
            env=os.environ | {"TERMLOOM_HOME": str(self.home)},
            cwd=cwd,
            capture_output=True,
            text=True,
            timeout=900,
            check=False,
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    @property
    def services(self):
        from termloom.config.home import Home
        from termloom.services.platform import Platform

        return Platform(Home(self.home))

    @property
    def url(self):
        return self.services.airflow.address

    @property
    def mongo_uri(self):
        return self.services.mongodb.uri

    def password(self, user="admin"):
        """The password of "admin" or "viewer"."""
        return self.services.airflow.password(user)


def pytest_collection_modifyitems(items):
    """The test of `down` ends the shared platform, so it goes last."""
    items.sort(key=lambda item: item.originalname == "test_down_leaves_nothing_running")


@pytest.fixture(scope="session")
def platform(tmp_path_factory, hdfs_url):
    home = tmp_path_factory.mktemp("home")
    with RunningPlatform(home).started("--lake", f"{hdfs_url}/lake") as platform:
        yield platform
