import polars as pl
import pytest

from termloom import TermloomError
from termloom.engines.local import LocalEngine
from termloom.pipeline.changed_files import ingest_changes
from termloom.pipeline.corpus import Corpus
from termloom.pipeline.preprocess import preprocess
from termloom.pipeline.run import Run
from termloom.pipeline.scalability import Experiment, Plan, count_differences
from termloom.store import experiments, runs
from termloom.store.lake import Lake
from termloom.store.mongo import open_corpus
from tests.engines.test_parity import random_texts


@pytest.fixture
def experiment(tmp_path, mongo_uri):
    pl.DataFrame({"text": random_texts(5, 12)}).write_ndjson(tmp_path / "texts.jsonl")
    corpus = Corpus.parse({"name": "timed", "sources": [str(tmp_path / "texts.jsonl")]})
    run = Run(corpus, "r1", Lake(str(tmp_path), "timed"), mongo_uri)
    ingest_changes(run)
    preprocess(run)

    def carry_out(**plan):
        plan = Plan.parse(
            {"sizes": [3, 1], "runs": 2, "metrics": ["nc_value", "lidf_value"], **plan}
        )
        Experiment(tmp_path.name, plan, run).run_all(print)
        with open_corpus(mongo_uri, experiments.SCRATCH) as database:
            return database.experiments.find_one({"_id": tmp_path.name})

    return carry_out


def test_copies_are_really_processed_and_leave_nothing_behind(experiment, tmp_path, mongo_uri):
    stored = experiment()
    one, three = stored["results"]["1"], stored["results"]["3"]
    assert (stored["state"], three["violations"]) == ("finished", 0)
    assert (three["documents"], three["tagged_passages"]) == (36, 36)
    assert three["candidates"] == one["candidates"]
    assert [list(run) for run in three["seconds"]] == [["preprocess", "nc_value", "lidf_value"]] * 2
    assert Lake(str(tmp_path), experiments.SCRATCH).runs() == []
    with open_corpus(mongo_uri, "timed") as database:
        assert list(runs.collections_by_run(database)) == ["r1"]


def test_distinct_documents_add_vocabulary(experiment):
    results = experiment(mode="distinct")["results"]
    assert (results["1"]["documents"], results["3"]["documents"]) == (4, 12)
    assert results["3"]["candidates"] > results["1"]["candidates"]
    with pytest.raises(TermloomError, match="needs 15 documents"):
        experiment(mode="distinct", documents=5)


def test_a_changed_missing_or_misplaced_row_is_a_difference():
    engine = LocalEngine()
    rows = pl.DataFrame({"key": ["a", "b"], "rank": [1, 2], "score": [2.0, 1.0]})
    rows = rows.with_columns(frequency=1.0, documents=1.0)
    others = [
        rows,
        rows.with_columns(score=2.0),
        rows[:1],
        rows.with_columns(rank=pl.Series([2, 1])),
    ]
    found = [count_differences(engine.frame(rows), engine.frame(other), engine) for other in others]
    assert found == [0, 1, 1, 2]
