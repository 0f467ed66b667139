"""Measuring each metric's ranked list: finite, complete, stored, and how far its top has moved."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import narwhals as nw

from termloom.engines import Engine
from termloom.pipeline.checks import EXAMPLE_ROWS, Measurements, first_rows

TOP = 100
NOT_FINITE = ~(nw.col("score").is_finite() & nw.col("normalized").is_finite()).fill_null(False)


@dataclass(frozen=True)
class Ranking:
    metric: str
    frame: nw.LazyFrame
    expected: int  # the number of rows that it should have
    stored: int  # the number of rows in MongoDB
    top: Sequence[dict[str, Any]] = ()
    previous_top: Sequence[dict[str, Any]] = ()  # of the base run, if it has this metric


def measure_scores(engine: Engine, rankings: list[Ranking]) -> Measurements:
    columns = ("rank", "term", "key", "score", "normalized")
    scores = nw.concat(
        ranking.frame.select(*columns, metric=nw.lit(ranking.metric)) for ranking in rankings
    )
    totals = (
        scores.with_columns(not_finite=NOT_FINITE.cast(nw.Int64))
        .group_by("metric")
        .agg(
            nw.col("not_finite").sum(),
            rows=nw.len(),
            keys=nw.col("key").n_unique(),
            first=nw.col("rank").min(),
            last=nw.col("rank").max(),
        )
    )
    found = engine.collect(totals).rows_by_key("metric", named=True, unique=True)
    nothing = {"not_finite": 0, "rows": 0, "keys": 0, "first": 1, "last": 0}

    rows, fallen = [], []
    for ranking in rankings:
        total = found.get(ranking.metric, nothing)
        keys = {row["key"] for row in ranking.top}
        gone = [row for row in ranking.previous_top if row["key"] not in keys]
        fallen += [
            {"metric": ranking.metric, "term": row["term"], "previous rank": row["rank"]}
            for row in gone[:EXAMPLE_ROWS]
        ]
        previous = len(ranking.previous_top)
        rows.append(
            {
                "metric": ranking.metric,
                "rows": total["rows"],
                "not_finite": total["not_finite"],
                "not_scored": ranking.expected - total["keys"],
                "repeated_keys": total["rows"] - total["keys"],
                "rank_gaps": abs(total["first"] - 1) + abs(total["last"] - total["rows"]),
                "not_stored": total["rows"] - ranking.stored,
                "top_drift_share": len(gone) / previous if previous else None,
            }
        )

    examples = {"top_drift_share": fallen}
    if any(row["not_finite"] for row in rows):
        faulty = first_rows(engine, scores.filter(NOT_FINITE), "metric", "term", "score")
        # JSON has no NaN or infinity.
        examples["not_finite"] = [row | {"score": str(row["score"])} for row in faulty]
    return Measurements(rows, examples)
