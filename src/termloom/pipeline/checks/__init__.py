"""Data quality: the engine measures a run, and Great Expectations judges the measurements."""

from dataclasses import dataclass, field
from typing import Any

import narwhals as nw

from termloom.engines import Engine

EXAMPLE_ROWS = 5


@dataclass(frozen=True)
class Measurements:
    """What a suite validates. A value of None could not be measured, and passes."""

    rows: list[dict[str, Any]]  # one row, or one for each `metric`
    examples: dict[str, list[dict[str, Any]]] = field(default_factory=dict)  # by column


def count(condition: nw.Expr) -> nw.Expr:
    return condition.cast(nw.Int64).sum()


def first_rows(engine: Engine, frame: nw.LazyFrame, *columns: str) -> list[dict[str, Any]]:
    """A few example rows, the same ones on either engine."""
    rows = engine.collect(frame.select(columns).sort(columns).head(EXAMPLE_ROWS))
    return rows.to_dicts()
