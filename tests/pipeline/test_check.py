import json
from dataclasses import replace
from pathlib import Path

import pytest

from termloom import expectations
from termloom.engines.spark import SparkEngine
from termloom.errors import TermloomError
from termloom.pipeline.check import audit, check_documents, check_scores
from termloom.pipeline.checks.ranges import only_ranges
from termloom.pipeline.publish import publish
from termloom.store import reports, runs
from tests.stored_runs import Stored, prose, ranked

FRENCH = (
    "Les patients qui sont dans le service depuis une semaine ont répondu à des questions sur "
    "leur tension, et la plupart ont dit que tout allait bien."
)
RUSSIAN = "Пациенты, которые провели в отделении неделю, ответили на вопросы о давлении."
MOJIBAKE = "Le café était déjà fermé".encode().decode("latin-1")
UNREADABLE = {"source": "scan.pdf", "reason": "it has no text layer"}


@pytest.fixture
def stored(mongo_uri, tmp_path, monkeypatch):
    monkeypatch.setenv("TERMLOOM_HOME", str(tmp_path))
    return Stored(mongo_uri, tmp_path / "lake")


def unmet(stored, report_id="r2"):
    """The results that warn or block, by the column that they test."""
    with stored.database() as database:
        suites = reports.find_report(database, report_id)["suites"]
    results = [result for suite in suites.values() for result in suite]
    return {r["column"]: r for r in results if r["verdict"] in ("warning", "blocked")}


def ingested(stored, texts, full=False, **note):
    run = stored.start("r2", full)
    stored.ingest(run, texts, **note)
    return run


@pytest.mark.parametrize(
    "texts", [prose(3), ["Aspirin"], ["São Tomé, Åland, naïve café, IL-6 ≥ 5"]]
)
def test_a_sound_corpus_passes_however_small(stored, texts):
    run = ingested(stored, texts)
    stored.score(run)
    check_documents(run)
    check_scores(run)
    assert unmet(stored) == {}
    assert publish(run).published


@pytest.mark.parametrize(
    ("planted", "column"),
    [
        (" \n", "empty_share"),
        (prose(1)[0], "duplicate_share"),
        (FRENCH, "foreign_share"),
        (RUSSIAN, "foreign_share"),
        (MOJIBAKE, "garbled_share"),
        ("(cid:3)(cid:17)(cid:40) \ufffd", "garbled_share"),
    ],
)
def test_a_faulty_document_warns_and_is_shown(stored, planted, column):
    note = check_documents(ingested(stored, [*prose(3), planted]))
    assert len(note.warnings) == 1
    assert unmet(stored)[column]["observed"] == [{"metric": None, "value": 0.25}]
    assert "doc3.txt" in unmet(stored)[column]["examples"][-1].values()


def test_one_unreadable_file_of_two_only_warns(stored):
    check_documents(ingested(stored, prose(1), files=2, set_aside=[UNREADABLE]))
    assert list(unmet(stored)) == ["set_aside_share"]
    with stored.database() as database:
        assert reports.read_set_aside(database, "r2", 0, 10) == (1, [UNREADABLE])


def test_no_documents_block(stored):
    with pytest.raises(TermloomError, match="The corpus has documents"):
        check_documents(ingested(stored, []))


def test_a_collapse_blocks_until_a_full_refresh_accepts_it(stored):
    stored.published("r1", documents=100)
    with pytest.raises(TermloomError, match=r"found 97%, expected at most 90%.*--full"):
        check_documents(ingested(stored, prose(3)))
    assert unmet(stored)["lost_share"]["verdict"] == "blocked"
    check_documents(ingested(stored, prose(3), full=True))
    assert list(unmet(stored)) == ["volume_ratio"]


@pytest.mark.parametrize(
    ("rows", "candidates", "column"),
    [
        (ranked(documents=[1, 1, 3]), None, "n_above_f"),
        (ranked(documents=[1, 1, 4], frequency=[9] * 3), None, "n_above_corpus"),
        (ranked(frequency=[2, 2, None]), None, "incomplete"),
        (ranked(score=[3, 2, float("nan")]), None, "not_finite"),
        (ranked(score=[3, 2, None]), None, "not_finite"),
        (ranked(normalized=[1, 1, float("inf")]), None, "not_finite"),
        (ranked().head(2), ranked(), "not_scored"),
        (ranked(rank=[1, 2, 4]), None, "rank_gaps"),
    ],
)
def test_a_broken_invariant_blocks_publishing(stored, rows, candidates, column):
    run = stored.ready("r2")
    stored.score(run, rows, candidates)
    with pytest.raises(TermloomError, match="a data check failed"):
        check_scores(run)
    assert list(unmet(stored)) == [column]
    assert all(example["term"] == "stroke" for example in unmet(stored)[column]["examples"])
    with pytest.raises(TermloomError, match="cannot be published"):
        publish(run)


def test_drift_only_warns(stored):
    stored.published("r1")
    run = stored.ready("r2", ranked(["stroke", "turbine", "rotor"]))
    check_scores(run)
    fallen = unmet(stored)["top_drift_share"]["examples"]
    assert [example["term"] for example in fallen] == ["heart failure", "blood pressure"]
    assert publish(run).published


def test_an_audit_finds_rows_lost_since_publishing(stored):
    run = stored.published("r1")
    stored.ingest(run, prose(3))
    assert audit(run, "a1").passed
    with stored.database() as database:
        runs.collection(database, "r1", "c_value").delete_one({"rank": 2})
        with pytest.raises(TermloomError, match="missing from MongoDB"):
            audit(run, "a2")
        assert [past["verdict"] for past in reports.history(database, 9)] == ["blocked", "passed"]
    assert runs.published_run(stored.uri, stored.name) == "r1"


def test_spark_finds_what_the_local_engine_finds(stored, spark):
    run = ingested(stored, [*prose(2), *prose(1), FRENCH, MOJIBAKE, ""])
    stored.score(run, ranked(score=[3, float("nan"), None], documents=[1, 3, 4]))
    found = []
    for engine in (stored.engine, SparkEngine(spark)):
        check_documents(run.on(engine))
        with pytest.raises(TermloomError):
            check_scores(run.on(engine))
        found.append(unmet(stored))
    assert len(found[0]) == 7
    assert found[0] == found[1]


def test_the_quick_checks_report_what_great_expectations_reports(stored):
    run = ingested(stored, [*prose(2), *prose(1), FRENCH, MOJIBAKE, ""])
    stored.score(run, ranked(score=[3, float("nan"), None], documents=[1, 3, 4]))
    found = []
    for quick in (False, True):
        check_documents(replace(run, quick_checks=quick))
        with pytest.raises(TermloomError):
            check_scores(replace(run, quick_checks=quick))
        with stored.database() as database:
            found.append(reports.find_report(database, "r2")["suites"])
    assert found[0] == found[1]
    verdicts = {result["verdict"] for suite in found[1].values() for result in suite}
    assert verdicts == {"passed", "warning", "blocked", "skipped"}


def test_review_needs_no_great_expectations_for_any_shipped_suite():
    suites = list(Path(expectations.__file__).parent.glob("*.json"))
    assert suites
    for suite in suites:
        assert only_ranges(json.loads(suite.read_bytes())["expectations"]), suite.name


def own_suite(tmp_path, text):
    (tmp_path / "expectations").mkdir()
    (tmp_path / "expectations/documents.json").write_text(text)


def test_a_suite_in_the_home_overrides_the_shipped_one(stored, tmp_path):
    suite = json.loads(Path(expectations.__file__).with_name("documents.json").read_bytes())
    for expectation in suite["expectations"]:
        expectation["severity"] = "critical"
    own_suite(tmp_path, json.dumps(suite))
    with pytest.raises(TermloomError, match="No file is set aside"):
        check_documents(ingested(stored, prose(1), set_aside=[UNREADABLE]))


def one_expectation(kind, **kwargs):
    return json.dumps({"expectations": [{"type": kind, "kwargs": kwargs}]})


@pytest.mark.parametrize(
    "text",
    [
        "{",
        "[]",
        one_expectation("expect_nonsense"),
        one_expectation("expect_column_values_to_be_between", column="typo", min_value=1),
        one_expectation("expect_column_values_to_be_between", column="documents", min_value="x"),
    ],
)
@pytest.mark.parametrize("quick", [False, True])
def test_a_faulty_suite_is_named_in_one_line(stored, tmp_path, text, quick):
    own_suite(tmp_path, text)
    with pytest.raises(TermloomError, match=r"^the suite .*documents.json is not valid .*one$"):
        check_documents(replace(ingested(stored, prose(1)), quick_checks=quick))
