"""What the tasks of every DAG share."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from airflow.sdk.exceptions import AirflowFailException

from termloom.errors import TermloomError, UnavailableError

Note = dict[str, Any]


def id_at(moment: datetime) -> str:
    """The id of a run, audit or experiment. A later one sorts after an earlier one."""
    return f"{moment.astimezone(UTC):%Y%m%d-%H%M%S-%f}"


def is_hopeless(error: BaseException) -> bool:
    """Whether no retry can mend it."""
    return isinstance(error, TermloomError) and not isinstance(error, UnavailableError)


@contextmanager
def no_hopeless_retry() -> Iterator[None]:
    try:
        yield
    except TermloomError as error:
        if is_hopeless(error):
            raise AirflowFailException(str(error)) from None
        raise


def counts(note: Note) -> Note:
    """What XCom may carry: a note's numbers, and the lengths of its lists."""
    sized = {key: len(value) if isinstance(value, list) else value for key, value in note.items()}
    return {key: value for key, value in sized.items() if isinstance(value, int | float)}
