import narwhals as nw
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from termloom.engines.translation import translated_once


def totals(rows, least):
    return (
        rows.with_columns(double=nw.col("uses") * 2)
        .filter(nw.col("uses") >= least)
        .group_by("term")
        .agg(nw.col("uses", "double").sum())
        .sort("term")
        .drop("uses")
    )


def test_translated_steps_give_each_frame_and_setting_its_own_result():
    calls = []
    translated = translated_once(lambda rows, least: calls.append(least) or totals(rows, least))
    for uses in ([1, 2, 3], [5, 1, 4]):
        rows = nw.from_native(pl.LazyFrame({"term": ["pump", "cell", "pump"], "uses": uses}))
        for least in (1, 3):
            found, expected = translated(rows, least), totals(rows, least)
            assert_frame_equal(found.to_native().collect(), expected.to_native().collect())
    assert calls == [1, 3]


def test_a_step_that_cannot_be_replayed_fails():
    with pytest.raises(Exception, match="_ldf"):
        translated_once(lambda rows: rows.unique())(nw.from_native(pl.LazyFrame({"uses": [1]})))
