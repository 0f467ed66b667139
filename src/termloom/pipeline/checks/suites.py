"""Judging measurements with a Great Expectations suite, the user's own or the shipped one."""

import json
import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from termloom import expectations
from termloom.config.home import Home
from termloom.errors import TermloomError
from termloom.pipeline.checks import Measurements
from termloom.pipeline.checks.ranges import Outcome, check_ranges, only_ranges


def suite_path(name: str) -> Path:
    own = Home.default().path / "expectations" / f"{name}.json"
    return own if own.exists() else Path(expectations.__file__).with_name(own.name)


def judge(name: str, measurements: Measurements, quick: bool = False) -> list[dict[str, Any]]:
    """A result for each expectation of the suite, in the suite's order.

    Great Expectations takes seconds to import. If `quick`, it is used only for a suite that asks
    for more than the shipped ones do.
    """
    path = suite_path(name)
    try:
        listed = list(json.loads(path.read_bytes())["expectations"])
    except (ValueError, TypeError, KeyError) as error:
        raise _faulty(path, f"{type(error).__name__}: {error}") from None
    if quick and only_ranges(listed):
        outcomes = check_ranges(listed, measurements.rows)
    else:
        outcomes = _validate(path, listed, measurements.rows)
    return [_result(path, outcome, measurements) for outcome in outcomes]


def _validate(path: Path, listed: list[Any], rows: list[dict[str, Any]]) -> list[Outcome]:
    if not find_spec("great_expectations"):
        raise TermloomError(
            f"the suite {path} checks more than ranges of numbers; run `pip install "
            "great-expectations`, or remove it to use the shipped one"
        )
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    import great_expectations as gx
    import pandas as pd
    from great_expectations.data_context.types.base import ProgressBarsConfig
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    try:
        for place, expectation in enumerate(listed):
            # Results come back in any order.
            expectation["meta"] = (expectation.get("meta") or {}) | {"place": place}
        # Build each expectation here: given plain dicts, a suite silently skips faulty ones.
        built = [ExpectationConfiguration(**fields).to_domain_obj() for fields in listed]
        suite = gx.ExpectationSuite(path.stem, built)
    except Exception as error:  # Great Expectations raises many kinds for a faulty suite
        raise _faulty(path, f"{type(error).__name__}: {error}") from None

    batch = context.data_sources.pandas_default.read_dataframe(pd.DataFrame(rows))
    validated: list[Any] = batch.validate(suite, result_format="BOOLEAN_ONLY").results
    in_order = sorted(validated, key=lambda result: result.expectation_config.meta["place"])
    return list(map(_outcome, in_order))


def _outcome(result: Any) -> Outcome:
    config = result.expectation_config
    failures = (result.exception_info, *result.exception_info.values())
    raised = [each for each in failures if isinstance(each, dict) and each.get("raised_exception")]
    return Outcome(
        result.success,
        config.type,
        config.kwargs,
        config.description,
        config.severity,
        config.meta,
        error=raised[0]["exception_message"] if raised else None,
    )


def _result(path: Path, outcome: Outcome, measurements: Measurements) -> dict[str, Any]:
    column: Any = outcome.kwargs.get("column")  # None for an expectation of the whole table
    rows = measurements.rows
    if column is not None and column not in rows[0]:
        raise _faulty(path, f"there is no column {column!r} among {', '.join(rows[0])}")
    if outcome.error:
        raise _faulty(path, f"{outcome.type}: {outcome.error}")

    observed = [
        {"metric": row.get("metric"), "value": row[column]}
        for row in rows
        if row.get(column) is not None
    ]
    blocks = outcome.severity == "critical"
    if not outcome.success:
        verdict = "blocked" if blocks else "warning"
    else:
        verdict = "skipped" if column and not observed else "passed"
    return {
        "expectation": outcome.type,
        "description": outcome.description or outcome.type.replace("_", " ").capitalize(),
        "column": column,
        "expected": {
            name: value
            for name, value in outcome.kwargs.items()
            if name not in ("column", "batch_id")
        },
        "observed": observed,
        "blocks": blocks,
        "verdict": verdict,
        "remedy": outcome.meta.get("remedy"),
        "examples": measurements.examples.get(column, []),
    }


def _faulty(path: Path, cause: str) -> TermloomError:
    return TermloomError(
        f"the suite {path} is not valid ({' '.join(cause.split())[:300]}); correct it, "
        "or remove it to use the shipped one"
    )
