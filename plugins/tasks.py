"""What the tasks of every DAG share."""

from collections.abc import Iterable, Mapping
from typing import Any

# A stage's result as a dictionary, which is how it reaches a task.
ResultFields = dict[str, Any]


def filled_in(params: Mapping[str, Any], fields: Iterable[str]) -> dict[str, Any]:
    """The fields of a DAG's form that are not empty. A text box sends its blank lines too."""
    values = {name: _without_blank_lines(params[name]) for name in fields}
    return {name: value for name, value in values.items() if value not in (None, "", [])}


def _without_blank_lines(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    return [text for line in value if (text := str(line).strip())]


def counts(result: ResultFields) -> ResultFields:
    """What XCom may carry: a result's numbers, and the lengths of its lists."""
    sized = {key: len(value) if isinstance(value, list) else value for key, value in result.items()}
    return {key: value for key, value in sized.items() if isinstance(value, int | float)}
