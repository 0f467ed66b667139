"""Judging measurements with a Great Expectations suite, the user's own or the shipped one."""

import json
import os
from pathlib import Path
from typing import Any

from termloom import expectations
from termloom.config.home import Home
from termloom.errors import TermloomError
from termloom.pipeline.checks import Measurements


def suite_path(name: str) -> Path:
    own = Home.default().path / "expectations" / f"{name}.json"
    return own if own.exists() else Path(expectations.__file__).with_name(own.name)


def judge(name: str, measurements: Measurements) -> list[dict[str, Any]]:
    """A result for each expectation of the suite, in the suite's order."""
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    # These take seconds to import.
    import great_expectations as gx
    import pandas as pd
    from great_expectations.data_context.types.base import ProgressBarsConfig
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    path = suite_path(name)
    table = pd.DataFrame(measurements.rows)
    try:
        listed = json.loads(path.read_bytes())["expectations"]
        for place, expectation in enumerate(listed):
            # Results come back in any order.
            expectation["meta"] = (expectation.get("meta") or {}) | {"place": place}
        # Build each expectation here: given plain dicts, a suite silently skips faulty ones.
        built = [ExpectationConfiguration(**fields).to_domain_obj() for fields in listed]
        suite = gx.ExpectationSuite(name, built)
    except Exception as error:  # Great Expectations raises many kinds for a faulty suite
        raise _faulty(path, f"{type(error).__name__}: {error}") from None

    batch = context.data_sources.pandas_default.read_dataframe(table)
    validated: list[Any] = batch.validate(suite, result_format="COMPLETE").results
    in_order = sorted(validated, key=lambda result: result.expectation_config.meta["place"])
    return [_result(path, result, measurements) for result in in_order]


def _result(path: Path, result: Any, measurements: Measurements) -> dict[str, Any]:
    config = result.expectation_config
    column, rows = config.kwargs.get("column"), measurements.rows
    if column is not None and column not in rows[0]:
        raise _faulty(path, f"there is no column {column!r} among {', '.join(rows[0])}")
    for failure in (result.exception_info, *result.exception_info.values()):
        if isinstance(failure, dict) and failure.get("raised_exception"):
            raise _faulty(path, f"{config.type}: {failure['exception_message']}")

    observed = [
        {"metric": row.get("metric"), "value": row[column]}
        for row in rows
        if row.get(column) is not None
    ]
    blocks = config.severity == "critical"
    if not result.success:
        verdict = "blocked" if blocks else "warning"
    else:
        verdict = "skipped" if column and not observed else "passed"
    return {
        "expectation": config.type,
        "description": config.description or config.type.replace("_", " ").capitalize(),
        "column": column,
        "expected": {
            name: value
            for name, value in config.kwargs.items()
            if name not in ("column", "batch_id")
        },
        "observed": observed,
        "blocks": blocks,
        "verdict": verdict,
        "remedy": config.meta.get("remedy"),
        "examples": measurements.examples.get(column, []),
    }


def _faulty(path: Path, cause: str) -> TermloomError:
    return TermloomError(
        f"the suite {path} is not valid ({' '.join(cause.split())[:300]}); correct it, "
        "or remove it to use the shipped one"
    )
