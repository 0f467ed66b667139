"""`termloom remove`, and `add` beside old data, with a MongoDB and no Airflow."""

import subprocess

import pytest

from termloom.store.lake import Lake
from tests.stored_runs import Stored, prose
from tests.system.conftest import RunningPlatform


@pytest.fixture
def stored(mongo_uri, tmp_path):
    stored = Stored(mongo_uri, tmp_path / "home/lake")
    stored.refreshed("r1", prose(2))
    with stored.database() as database:
        database.review_notes.insert_one({"_id": "one", "text": "typed by a person"})
    return stored


@pytest.fixture
def home(stored, tmp_path, monkeypatch):
    (tmp_path / "home/connections.yaml").write_text(f"mongodb: {stored.uri}")
    (tmp_path / "a.txt").write_text("Heart failure is common.")
    monkeypatch.setenv("TERMLOOM_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return RunningPlatform(tmp_path / "home")


def answering(home, answer, name):
    command = [home.command, "remove", name]
    return subprocess.run(command, input=answer, capture_output=True, text=True, check=False)


def test_remove_asks_saves_the_reviews_and_deletes_only_what_is_ours(home, stored):
    assert "termloom remove" in home.run("add", stored.name, "a.txt", check=False).stderr
    home.run("add", stored.name, "a.txt", "--replace")
    own = home.home / "lake" / stored.name / "notes.txt"
    own.write_text("The user's own file.")

    refused = answering(home, "", stored.name)
    assert refused.returncode == 1
    assert all(word in refused.stderr for word in ("its file", "its reviews", "lake", "--yes"))
    assert stored.lake.holds_data()

    assert answering(home, "y\n", stored.name).returncode == 0
    assert not stored.lake.holds_data()
    assert own.exists()
    assert not list(home.home.glob("corpora/*"))
    with stored.database() as database:
        assert database.list_collection_names() == []
        assert "no corpus" in answering(home, "y\n", stored.name).stderr
        home.run("restore", *home.home.glob("backups/*.json"))
        assert database.review_notes.find_one()["text"] == "typed by a person"
    assert (home.home / f"corpora/{stored.name}.yaml").exists()


def test_add_sees_old_data_in_the_lake_while_the_platform_is_down(tmp_path):
    Lake(str(tmp_path / "lake"), "old").write_json("r1", "settings", {})
    done = RunningPlatform(tmp_path).run("add", "old", __file__, check=False)
    assert (done.returncode, "termloom remove old" in done.stderr) == (2, True)
