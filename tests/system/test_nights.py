"""One corpus through the real DAG, night after night, while its user edits its file."""

import json

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import termloom
from termloom.services.refreshes import Api, Refresh
from termloom.store.lake import Lake
from termloom.store.mongo import open_corpus
from tests.changing_corpus import ChangingCorpus
from tests.waiting import until

NAME = "nightly"
DAG = f"dags/termloom_refresh_{NAME}"


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return ChangingCorpus(tmp_path_factory.mktemp("nightly"), seed=3)


def write_corpus_file(platform, corpus, metrics):
    settings = {"sources": [str(corpus.folder)], "metrics": metrics, "schedule": "none"}
    file = platform.home / f"corpora/{NAME}.yaml"
    file.write_text(json.dumps(settings | corpus.settings))
    return file


def night(platform, corpus, metrics, meanwhile=None):
    """Refresh, call `meanwhile` once the run has begun, and compare the result with `extract`."""
    airflow, expected = platform.services.airflow, {}
    file = write_corpus_file(platform, corpus, metrics)
    for metric in metrics:
        expected[metric] = termloom.extract(corpus.folder, metric=metric, **corpus.settings)
    run = Refresh.trigger(airflow, NAME, {})
    for tasks in run.follow(lambda: None):
        if meanwhile and any(task.state == "success" for task in tasks):
            meanwhile(file)
            airflow.reread_corpora()
            meanwhile = None
    assert run.state == "success", tasks
    with open_corpus(platform.mongo_uri, NAME) as database:
        assert database.state.find_one()["metrics"] == metrics
        for metric, rows in expected.items():
            published = pl.DataFrame(list(database[metric].find()), rows.schema)
            assert_frame_equal(published, rows, abs_tol=1e-6)
    return run


@pytest.mark.filterwarnings("ignore:Set aside")
def test_each_night_equals_a_rebuild_whatever_happens_to_the_corpus_file(platform, corpus):
    def swap_a_metric(file):
        write_corpus_file(platform, corpus, ["c_value", "basic"])

    night(platform, corpus, ["c_value", "frequency"], swap_a_metric)

    corpus.change("delete")
    run = night(platform, corpus, ["c_value"], lambda file: file.write_text("sources: [a"))
    assert run.counts("preprocess")["tagged_passages"] == 0

    corpus.change("rename", "copy", "corrupt", "restore", "setting", "word_list", "add", "edit")
    night(platform, corpus, ["c_value"], lambda file: file.rename(file.with_suffix(".old")))


def test_add_takes_over_no_old_data_and_remove_deletes_it(platform, corpus, hdfs_url):
    airflow = platform.services.airflow
    # Now that its run has ended, the DAG of the renamed file goes.
    api = Api(airflow)
    until(lambda: airflow.reread_corpora() or api.call("GET", DAG)["is_stale"], pause=3)
    done = platform.run("add", NAME, corpus.folder, check=False)
    assert done.returncode == 2
    assert f"termloom remove {NAME}" in done.stderr

    platform.run("remove", NAME, "--yes")
    with open_corpus(platform.mongo_uri, NAME) as database:
        assert database.list_collection_names() == []
    assert not Lake(f"{hdfs_url}/lake", NAME).holds_data()
    assert not api.call("GET", f"{DAG}/dagRuns").get("dag_runs")
    assert (corpus.folder / "steady.txt").exists()
