"""A corpus with a `target` through a refresh's stages, on a real MongoDB."""

import shutil
from dataclasses import replace
from itertools import count
from pathlib import Path
from xml.etree import ElementTree

import polars as pl
import pytest

import termloom
from termloom.errors import TermloomError
from termloom.pipeline.check import audit
from termloom.pipeline.publish import end_unpublished
from termloom.pipeline.run import SINGLE_TASK_WORDS, begin_run, load_run
from termloom.pipeline.stages import run_stage
from termloom.pipeline.tasks import INGEST, ranking_tasks, steps
from termloom.store import reports, runs
from termloom.store.passages import SEGMENT_COLLECTIONS
from termloom.store.rollback import roll_back
from termloom.store.term_profile import read_term
from termloom.store.terms import read_terms
from termloom.store.translations import INCONSISTENT, INCONSISTENT_INDEX
from tests.stored_runs import Stored

MEMORY = Path(__file__).parents[2] / "examples/heat-pump-manual.tmx"
_numbers = count()


@pytest.fixture
def stored(mongo_uri, tmp_path):
    return Stored(mongo_uri, tmp_path / "lake")


@pytest.fixture
def memory(tmp_path):
    return Path(shutil.copy(MEMORY, tmp_path))


def night(stored, source, single_task_words=SINGLE_TASK_WORDS, **settings):
    """Run the DAG's tasks in its order. Returns the run, or None if nothing had changed."""
    run_id, root = f"r{next(_numbers):03}", str(stored.root)
    corpus = stored.start(run_id, sources=[str(source)], **settings).corpus
    run = begin_run(root, corpus, run_id, stored.uri).on(stored.engine)
    if not run_stage(run, INGEST)["changed"]:
        return end_unpublished(run, "unchanged")
    run = load_run(root, stored.name, run_id, stored.uri).on(stored.engine)
    for step in steps(ranking_tasks(corpus))[1:]:
        for call in step.values():
            limit = single_task_words if call == ["store_translations"] else SINGLE_TASK_WORDS
            run_stage(replace(run, single_task_words=limit), *call)
    return run


def assert_equals_extract(stored, source, **settings):
    expected = termloom.extract(source, metric="c_value", **settings)
    rows = read_terms(stored.uri, stored.name, limit=1000).rows
    fields = ["key", "translations", "inconsistent"]
    assert [{name: row[name] for name in fields} for row in rows] == expected[fields].to_dicts()
    translated = expected.filter(pl.col("translations").list.len() > 0)
    with stored.database() as database:
        shown = {row["key"]: row["translations"] for row in database.translations.find()}
    assert shown == dict(translated.select("key", "translations").iter_rows())
    assert shown


def best(stored, key):
    return read_terms(stored.uri, stored.name, key=key).translations[key][0]["text"]


def findings(stored, report_id):
    with stored.database() as database:
        results = reports.find_report(database, report_id)["suites"]["translations"]
    return {result["column"]: result for result in results if result["verdict"] == "warning"}


@pytest.mark.parametrize(
    "single_task_words", [pytest.param(0, marks=pytest.mark.faults), SINGLE_TASK_WORDS]
)
def test_spark_stores_what_extract_gives(stored, memory, spark, single_task_words):
    from termloom.spark_jobs.engine import LakeEngine

    stored.engine = LakeEngine(spark)
    run = night(stored, memory, single_task_words, target="de")
    assert_equals_extract(stored, memory, target="de")
    assert not findings(stored, run.id)
    (example, *_) = read_term(stored.uri, stored.name, "heat pump")["translations"][0]["examples"]
    assert example["translation"]["match"].startswith("Wärmepumpe")


def test_a_change_to_the_target_side_is_refreshed_and_can_be_rolled_back(stored, memory):
    settings = {"target": "de", "keep_runs": 2}
    first = night(stored, memory, **settings)
    assert night(stored, memory, **settings) is None
    memory.write_text(memory.read_text("utf-8").replace("Regler", "Steuergerät"), "utf-8")
    night(stored, memory, **settings)
    assert best(stored, "controller") == "Steuergerät"
    assert_equals_extract(stored, memory, target="de")

    night(stored, memory, keep_runs=2)
    terms = read_terms(stored.uri, stored.name, search="steuer", inconsistent=True)
    assert (terms.target, terms.rows) == (None, [])
    with stored.database() as database:
        assert "translations" not in database.list_collection_names()
        left = {name.split(".")[2] for name in runs.collections_by_run(database)[first.id]}
        assert left == set(SEGMENT_COLLECTIONS)
    roll_back(stored.uri, stored.name)
    assert_equals_extract(stored, memory, target="de")


def test_translated_documents_are_followed_and_an_unpaired_one_is_reported(stored, tmp_path):
    segments = [seg.text for seg in ElementTree.parse(MEMORY).iter("seg")][:72]
    for side, code in enumerate(("en", "de")):
        (tmp_path / code).mkdir()
        (tmp_path / code / "manual.txt").write_text(" ".join(segments[side::2]), "utf-8")
    settings = {"target": "de", "target_source": str(tmp_path / "de")}
    night(stored, tmp_path / "en", **settings)
    assert night(stored, tmp_path / "en", **settings) is None

    translation = tmp_path / "de/manual.txt"
    translation.write_text(translation.read_text("utf-8").replace("Regler", "Wächter"), "utf-8")
    (tmp_path / "de/stray.txt").write_text(segments[1], "utf-8")
    run = night(stored, tmp_path / "en", **settings)
    assert best(stored, "controller") == "Wächter"
    assert "stray.txt" in findings(stored, run.id)["notes"]["examples"][0]["note"]


def test_an_audit_finds_lost_translations_and_the_filter_reads_only_its_index(stored, memory):
    run = night(stored, memory, target="de")
    assert audit(run, "a1").passed
    with stored.database() as database:
        collection = runs.collection(database, run.id, "translations")
        keys = collection.find(INCONSISTENT, {"_id": 0, "key": 1}, hint=INCONSISTENT_INDEX)
        work = keys.explain()["executionStats"]
        assert (work["nReturned"], work["totalKeysExamined"], work["totalDocsExamined"]) == (
            1,
            1,
            0,
        )
        collection.delete_one({"key": "heat pump"})
    with pytest.raises(TermloomError, match="translations are missing from MongoDB"):
        audit(run, "a2")


def test_a_memory_that_loses_its_translations_warns_and_then_fails(stored, memory):
    night(stored, memory, target="de")
    text = memory.read_text("utf-8")
    memory.write_text(text.replace('xml:lang="de"', 'xml:lang="nl"', 30), "utf-8")
    run = night(stored, memory, target="de")
    assert {"unaligned_share", "units_ratio"} <= findings(stored, run.id).keys()

    memory.write_text(text.replace('xml:lang="de"', 'xml:lang="nl"'), "utf-8")
    with pytest.raises(TermloomError, match="no unit has a side in 'de'"):
        night(stored, memory, target="de")
    assert runs.published_run(stored.uri, stored.name) == run.id


def test_a_column_that_has_slipped_by_a_row_warns(stored, tmp_path):
    segments = [seg.text for seg in ElementTree.parse(MEMORY).iter("seg")][:72]
    # Every other unit has three sentences.
    english, german = (
        [" ".join(side[row : row + 1 + 2 * (row % 2)]) for row in range(32)]
        for side in (segments[::2], segments[1::2])
    )
    table = tmp_path / "units.csv"
    for slip in (0, 1):
        pl.DataFrame({"en": english[:31], "de": german[slip : 31 + slip]}).write_csv(table)
        run = night(stored, table, target="de")
        assert ("uneven_share" in findings(stored, run.id)) == bool(slip)
