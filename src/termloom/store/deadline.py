"""Waiting no longer than a set time for a call that has no timeout of its own."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

Result = TypeVar("Result")


def within(seconds: float, call: Callable[[], Result]) -> Result:
    """Raises TimeoutError if the call has not returned by then."""
    outcome: Future[Result] = Future()

    def work() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    # A daemon thread, unlike a pool's, does not hold the process up if it never returns.
    Thread(target=work, daemon=True).start()
    return outcome.result(seconds)
