"""The one kind of expectation that the shipped suites use: a column's values lie in a range.

It is judged here as Great Expectations judges it, so that `termloom review` can do without that.
"""

from dataclasses import dataclass, field
from math import inf
from typing import Any

RANGE = "expect_column_values_to_be_between"
_FIELDS = {"type", "kwargs", "description", "severity", "meta"}
_BOUNDS = {"min_value", "max_value"}


@dataclass(frozen=True)
class Outcome:
    """Whether an expectation holds, then its fields as a suite's file has them."""

    success: bool
    type: str
    kwargs: dict[str, Any]
    description: str | None = None
    severity: str = "critical"
    meta: dict[str, Any] = field(default_factory=dict)
    error: str | None = None  # why it could not be judged


def only_ranges(expectations: list[Any]) -> bool:
    try:
        return all(map(_is_range, expectations))
    except (AttributeError, KeyError):  # Great Expectations will say what is wrong with it
        return False


def _is_range(expectation: dict[str, Any]) -> bool:
    bounds = {name: value for name, value in expectation["kwargs"].items() if name != "column"}
    return (
        expectation["type"] == RANGE
        and expectation.keys() <= _FIELDS
        and expectation.get("severity", "critical") in ("critical", "warning", "info")
        and isinstance(expectation.get("meta", {}), dict)
        and isinstance(expectation["kwargs"]["column"], str)
        and set() < bounds.keys() <= _BOUNDS
        and all(isinstance(bound, int | float) for bound in bounds.values())
    )


def check_ranges(expectations: list[Any], rows: list[dict[str, Any]]) -> list[Outcome]:
    def holds(column: str, min_value: float = -inf, max_value: float = inf) -> bool:
        values = (row[column] for row in rows if row.get(column) is not None)
        return all(min_value <= value <= max_value for value in values)

    return [Outcome(holds(**each["kwargs"]), **each) for each in expectations]
