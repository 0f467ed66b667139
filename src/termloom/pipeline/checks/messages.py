"""A check's result in words, for logs and pages alike."""

from typing import Any

Result = dict[str, Any]
NAMED_FILES = 5


def observed(result: Result) -> str:
    values = {row["metric"]: _number(result, row["value"]) for row in result["observed"]}
    if len(set(values.values())) > 1:
        return ", ".join(f"{metric} {value}" for metric, value in values.items())
    return next(iter(values.values()), "")


def expected(result: Result) -> str:
    settings = result["expected"]
    low, high = settings.get("min_value"), settings.get("max_value")
    if not settings or settings.keys() - {"min_value", "max_value"}:
        return ", ".join(f"{name} = {value}" for name, value in settings.items())
    if high is None:
        return f"at least {_number(result, low)}"
    if (low or 0) == high:  # measurements are never negative, so "at most 0" is "0"
        return _number(result, high)
    if low is None:
        return f"at most {_number(result, high)}"
    return f"{_number(result, low)} to {_number(result, high)}"


def one_line(result: Result) -> str:
    finding = f"found {observed(result)}, expected {expected(result)}"
    if files := [row["file"] for row in result["examples"] if "file" in row]:
        finding += f"; in {', '.join(files[:NAMED_FILES])}"
        finding += " and others" if len(files) > NAMED_FILES else ""
    remedy = f"; {result['remedy']}" if result["remedy"] else ""
    return f'"{result["description"]}" does not hold ({finding}){remedy}'


def _number(result: Result, value: Any) -> str:
    if not isinstance(value, int | float):
        return str(value)
    column = result["column"] or ""
    if column.endswith("_share"):
        return f"{value * 100:.3g}%"
    return f"{value:.3g}×" if column.endswith("_ratio") else f"{value:,.12g}"
