"""A cache that loads a resource only once, even if several threads ask for it together."""

from collections.abc import Callable
from functools import cache, wraps
from threading import RLock
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def thread_safe_cache(load: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    cached: Callable[..., Result] = cache(load)
    lock = RLock()

    @wraps(load)
    def locked(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with lock:
            return cached(*args, **kwargs)

    return locked
