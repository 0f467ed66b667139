import subprocess
import sys

import polars as pl
import pytest
from filelock import FileLock
from pyspark.errors import PySparkException

from termloom.engines.single_task import in_single_task
from termloom.errors import TermloomError, UnavailableError, UsageError
from termloom.spark_jobs.engine import LakeEngine, explained


def test_a_table_is_replaced_only_by_a_whole_one(spark, tmp_path):
    engine, url = LakeEngine(spark), f"file://{tmp_path}/my lake/table"
    rows = pl.DataFrame({"row": [1, 2]})
    engine.write(engine.frame(rows + 10), url)
    engine.write(engine.frame(rows), url)

    def fail(batch):
        import a_module_that_executors_lack  # noqa: F401

    with pytest.raises(PySparkException) as caught:
        engine.write(engine.map_batches(engine.frame(rows), fail, rows.schema), url)
    assert engine.collect(engine.read(url)).sort("row").equals(rows)
    error = explained(caught.value)
    assert type(error) is TermloomError
    assert "executors have no module a_module_that_executors_lack; install" in str(error)


def test_a_crash_in_an_executor_is_named_by_its_exception(spark, tmp_path):
    def crash(word):
        try:
            return {}[word]
        except KeyError as error:
            raise ValueError(f"no count of {word}\nin this table") from error

    with pytest.raises(PySparkException) as caught:
        in_single_task(crash, "pump", LakeEngine(spark), str(tmp_path / "lock"))
    error = explained(caught.value)
    assert isinstance(error, UnavailableError)
    assert str(error).startswith("a Spark executor crashed with ValueError: no count of pump; ")


def test_an_error_of_ours_in_an_executor_keeps_its_kind_and_its_words(spark, tmp_path):
    def refuse(column):
        raise UsageError(f"no table has a column {column!r}; check --text-column")

    with pytest.raises(PySparkException) as caught:
        in_single_task(refuse, "Körper", LakeEngine(spark), str(tmp_path / "lock"))
    error = explained(caught.value)
    assert type(error) is UsageError
    assert str(error) == "no table has a column 'Körper'; check --text-column"


def test_an_unknown_failure_is_one_line_and_worth_a_retry():
    error = explained(Exception("Job aborted:\n  lost executor\nJVM stacktrace:\n at a.b"))
    assert isinstance(error, UnavailableError)
    assert str(error).startswith("Spark failed (Job aborted: lost executor); ")


def test_a_submitted_job_ends_with_its_task(tmp_path):
    watch = "import termloom.spark_jobs.stage as s; print(); s._end_with_task(s.Path('outcome'))"
    with FileLock(tmp_path / "outcome.lock"):
        job = subprocess.Popen([sys.executable, "-uc", watch], cwd=tmp_path, stdout=subprocess.PIPE)
        assert job.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            job.wait(0.5)
    assert job.wait(60) == 1
