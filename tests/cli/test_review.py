"""`termloom review`, with a MongoDB of its own and no Airflow."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest

from termloom.config.home import Home
from termloom.errors import TermloomError
from termloom.pipeline.corpus import load_corpus
from termloom.services.processes import free_port
from termloom.services.review_corpus import choose_corpus
from tests.cli.reviewing import from_the_command_to_a_termbase, mongodb, reviewing
from tests.saved_files import save
from tests.system.conftest import RunningPlatform
from tests.waiting import alive, until

TEXT = "Heart failure is common. Patients with heart failure take a beta blocker."


@pytest.fixture
def platform_down(tmp_path):
    yield RunningPlatform(tmp_path / "home")
    mongodb(tmp_path / "home").stop()


def test_from_the_command_to_a_termbase_through_a_kill(platform_down, browser, tmp_path):
    from_the_command_to_a_termbase(platform_down, browser, tmp_path)


@pytest.mark.server
def test_two_reviews_share_one_corpus_and_one_mongodb(platform_down, tmp_path):
    home, folder = Home(platform_down.home), save(tmp_path, "heart/a.txt", TEXT).parent
    home.remember("mongodb_port", free_port())
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        starts = [reviewing(platform_down, folder) for _ in range(2)]
        first, second = pool.map(stack.enter_context, starts)
        assert [each["name"] for each in second.call("GET", "corpora")["corpora"]] == ["heart"]

        # A new corpus that gives no terms says why, and leaves nothing behind.
        failed = platform_down.run("review", save(tmp_path, "scan.pdf", "%PDF-1.4"), check=False)
        assert (failed.returncode, failed.stdout, failed.stderr.count("\n")) == (1, "", 1)
        left = [*home.corpora.iterdir(), *home.path.glob("lake/*")]
        assert {path.stem for path in left} == {"heart"}

        with home.refresh_lock("heart"):
            refused = platform_down.run("remove", "heart", "--yes", check=False)
            assert "`termloom review` is refreshing heart" in refused.stderr
            first.call("POST", "corpora/heart/refresh")  # its process now waits for the lock
            children = psutil.Process(first.process.pid).children()
            workers = [child for child in alive(children) if "mongod" not in child.name()]
            assert len(workers) == 1
            first.process.kill()
            until(lambda: not alive(workers), pause=0.1)

        assert "in use" in platform_down.run("down").stdout
        assert second.call("GET", "corpora/heart/terms", params={"q": "beta"})["total"]
        second.interrupt()
    assert mongodb(home.path).processes() == []


@pytest.fixture
def choose(tmp_path, monkeypatch):
    for name in ("one/docs", "two/docs", "文档"):
        save(tmp_path, f"{name}/a.txt", TEXT)
    monkeypatch.chdir(tmp_path)

    def chosen(*paths, name=None, replace=False, **settings):
        home, old = Home(tmp_path / "home"), {"old"}.__contains__
        found = choose_corpus(home, list(paths), name, settings, replace=replace, has_data=old)
        return load_corpus(home.corpora / f"{found.name}.yaml")

    return chosen


def test_a_folder_keeps_its_corpus_however_it_is_written(choose, tmp_path, monkeypatch):
    (tmp_path / "link").symlink_to("one/docs")
    assert choose("one/docs").name == "docs"
    assert {choose(path).name for path in ("docs", "two/../one/docs/", "link")} == {"docs"}
    assert choose("文档").name == "corpus"
    monkeypatch.chdir("two")
    assert [choose(path).name for path in ("docs", "./docs", "docs-2")] == ["docs-2"] * 3


def test_settings_change_only_when_told(choose, tmp_path):
    choose("one/docs", max_words=3)
    assert choose("one/docs", language="English").max_words == 3
    for change in ({"max_words": 4}, {"name": "docs", "sources": ["two/docs"]}, {"name": "old"}):
        paths = change.pop("sources", ["one/docs"])
        with pytest.raises(TermloomError, match="--replace"):
            choose(*paths, **change)
    moved = choose("two/docs", name="docs", replace=True)
    assert (moved.sources, moved.max_words) == ((str(tmp_path / "two/docs"),), 3)
    for missing in ("gone", "one/gone"):
        with pytest.raises(TermloomError, match=r"there is no .*folder"):
            choose(missing)
