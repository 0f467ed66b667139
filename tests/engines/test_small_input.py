"""Both engines agree where there is little or nothing to count."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import termloom
from termloom.methods.collocations import COLLOCATION_METRICS
from termloom.methods.terms.metrics import METRICS
from termloom.pipeline.score import score, score_table
from tests.engines.test_parity import workspace_of

ONE = "The heat pump (HP) feeds a buffer tank. The pump is a pump, and the HP is quiet."
# For each case: its texts, its options, and whether the default metric gives any row.
CASES = {
    "one document": ([ONE], {}, True),
    "no word": (["?!", "…"], {}, False),
    "no candidate": (["It is as it was, and so it will be."], {}, False),
    "all filtered": ([ONE, ONE + " Again."], {"min_frequency": 99}, False),
}


@pytest.fixture
def engines(spark):
    from termloom.engines.local import LocalEngine
    from termloom.engines.spark import SparkEngine

    return LocalEngine(), SparkEngine(spark)


def on_both(method, texts, spark, **options):
    frame = spark.createDataFrame([(str(n), t) for n, t in enumerate(texts, 1)], ["id", "text"])
    local = method(texts, language="en", **options)
    on_spark = pl.DataFrame(method(frame, language="en", **options).toArrow())
    assert_frame_equal(local, on_spark, abs_tol=1e-9)
    return local


@pytest.mark.parametrize("case", ["one document", "no candidate", "all filtered"])
def test_every_term_metric(engines, case):
    texts, options, has_rows = CASES[case]
    workspaces = [workspace_of(texts, engine, language="en", **options) for engine in engines]
    for metric in METRICS:
        results = [score(workspace, metric) for workspace in workspaces]
        assert results[0] == results[1]
        local, on_spark = (w.engine.collect(w.load(score_table(metric))) for w in workspaces)
        assert_frame_equal(local.sort("rank"), on_spark.sort("rank"), abs_tol=1e-9)
        if metric == "termhood":
            assert bool(len(local)) == has_rows


@pytest.mark.parametrize("case", CASES)
def test_every_keyword_metric_and_scope(spark, case):
    texts, options, has_rows = CASES[case]
    assert bool(len(on_both(termloom.keywords, texts, spark, **options))) == has_rows
    for other in (
        {"metric": "rake"},
        {"metric": "entropy"},
        {"scope": "corpus"},
        {"scope": "merged"},
    ):
        on_both(termloom.keywords, texts, spark, **other, **options)


@pytest.mark.parametrize("case", ["one document", "no word", "all filtered"])
def test_every_collocation_metric(spark, case):
    texts, options, has_rows = CASES[case]
    for metric in COLLOCATION_METRICS:
        rows = on_both(termloom.collocations, texts, spark, metric=metric, **options)
        assert bool(len(rows)) == has_rows


@pytest.mark.parametrize("method", [termloom.extract, termloom.keywords, termloom.collocations])
@pytest.mark.parametrize("texts", [[], ["", " "]])
def test_input_with_no_text_is_refused_alike(spark, method, texts):
    for given in (texts, spark.createDataFrame([(text,) for text in texts], "text string")):
        with pytest.raises(termloom.TermloomError, match="there is no text"):
            method(given)
