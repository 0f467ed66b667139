"""The platform's commands while no service runs."""

import pytest

from termloom.pipeline.corpus import load_corpus
from tests.system.conftest import RunningPlatform


@pytest.fixture
def stopped(tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "a.txt").write_text("Heart failure is common.")
    return RunningPlatform(tmp_path / "home")


def test_add_saves_the_options_and_replaces_only_when_told(stopped, tmp_path):
    add = ["add", "heart", "a.txt", "--metric", "c_value", "--metric", "frequency"]
    stopped.run(*add, "--max-words", 3, "--schedule", "@weekly", cwd=tmp_path)
    file = stopped.home / "corpora/heart.yaml"
    corpus = load_corpus(file)
    assert corpus.sources == (str(tmp_path / "a.txt"),)
    assert (corpus.metrics, corpus.schedule) == (("c_value", "frequency"), "@weekly")

    assert "--replace" in stopped.run(*add, cwd=tmp_path, check=False).stderr
    assert load_corpus(file).max_words == 3
    stopped.run(*add, "--replace", cwd=tmp_path)
    assert load_corpus(file).max_words is None

    done = stopped.run("refresh", "heart", check=False)
    assert done.stderr == "termloom: the platform is not running; start it with `termloom up`\n"


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["add", "heart", "gone"], 1, "there is no file or folder"),
        (["add", "heart", "empty"], 1, "holds no files"),
        (["add", "My Corpus", "a.txt"], 2, "cannot name a corpus"),
        (["add", "heart", "a.txt", "--metric", "best"], 2, "unknown metric"),
        (["add", "heart", "a.txt", "--language", "klingon"], 2, "unknown language"),
        (["refresh", "heart"], 2, "there is no corpus"),
        (["status", "--uri", "mongodb"], 1, "MongoDB is not running"),
        (["up", "--lake", "ftp://127.0.0.1/lake"], 2, "hdfs://"),
    ],
)
def test_a_mistake_gets_one_line_and_saves_nothing(stopped, tmp_path, arguments, code, cause):
    done = stopped.run(*arguments, cwd=tmp_path, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (code, 1)
    assert cause in done.stderr
    assert not stopped.home.exists()
