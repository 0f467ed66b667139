import json
import os
import subprocess

import pytest

from termloom import spark_jobs
from termloom.engines.local_spark import one_machine_settings, submit_environment
from termloom.errors import TermloomError
from termloom.pipeline.changed_files import ingest_changes
from termloom.pipeline.corpus import Corpus
from termloom.pipeline.preprocess import preprocess
from termloom.pipeline.run import begin_run, load_run
from termloom.services.spark import submit_command
from termloom.store import runs
from termloom.store.mongo import open_corpus


@pytest.fixture
def run(tmp_path, mongo_uri, request):
    (tmp_path / "a.txt").write_text("Heart failure is common. Heart failure needs treatment.")
    corpus = Corpus(name=request.node.name[:40], sources=[str(tmp_path / "a.txt")], max_words=3)
    return begin_run(str(tmp_path / "lake"), corpus, "1", mongo_uri, full=True)


def test_score_runs_under_spark_submit(run):
    ingest_changes(run)
    preprocess(run)
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("SPARK")}
    done = subprocess.run(
        [
            *submit_command(one_machine_settings()),
            f"{spark_jobs.__path__[0]}/score.py",
            *("--lake", run.lake.root, "--corpus", run.corpus.name, "--run", run.id),
            *("--metric", "c_value"),
        ],
        env=inherited | submit_environment() | {"TERMLOOM_MONGO_URI": run.mongo_uri},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    with open_corpus(run.mongo_uri, run.corpus.name) as database:
        rows = list(runs.collection(database, run.id, "c_value").find().sort("_id"))
    assert {row["key"]: row["frequency"] for row in rows}["heart failure"] == 2
    assert json.loads(done.stdout.splitlines()[-1])["rows"] == len(rows)


def test_later_stages_get_the_settings_that_the_run_began_with(run):
    loaded = load_run(run.lake.root, run.corpus.name, run.id, run.mongo_uri)
    assert (loaded.corpus.max_words, loaded.full, loaded.corpus.sources) == (3, True, ())


def test_a_published_run_cannot_be_written_again(run):
    run.refuse_published()
    with open_corpus(run.mongo_uri, run.corpus.name) as database:
        runs.swap_pointer(database, run.id, ["c_value"])
    with pytest.raises(TermloomError, match="cannot change"):
        run.refuse_published()
