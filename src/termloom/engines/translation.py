"""Translating the fixed steps of a query from Narwhals to Polars only once.

Narwhals translates every expression anew for each query. For a short text, that takes longer than
Polars needs to compute the result.
"""

from collections.abc import Callable, Hashable, Iterator
from functools import lru_cache, partialmethod, wraps
from operator import methodcaller
from typing import Any, TypeVar, cast

import narwhals as nw
import polars as pl

Steps = TypeVar("Steps", bound=Callable[..., nw.LazyFrame])


class _Recorder(pl.LazyFrame):
    """Notes the calls that Narwhals makes. It has no data or schema, so any other method fails."""

    def __init__(self, calls: tuple[methodcaller, ...] = ()) -> None:
        self.calls = calls

    def _record(self, method: str, /, *args: Any, **kwargs: Any) -> "_Recorder":
        # A generator could be read only once.
        kept = (list(arg) if isinstance(arg, Iterator) else arg for arg in args)
        return _Recorder((*self.calls, methodcaller(method, *kept, **kwargs)))


for _method in ("select", "with_columns", "filter", "group_by", "agg", "sort", "head", "drop"):
    setattr(_Recorder, _method, partialmethod(_Recorder._record, _method))


def translated_once(steps: Steps) -> Steps:
    """Decorate a function that takes a frame, and then hashable settings by position.

    It may select, add, drop, filter, group and sort, in a way that depends on those settings alone.
    """

    @lru_cache(maxsize=64)
    def polars_calls(*settings: Hashable) -> tuple[methodcaller, ...]:
        return steps(nw.from_native(_Recorder()), *settings).to_native().calls

    @wraps(steps)
    def apply(frame: nw.LazyFrame, *settings: Hashable) -> nw.LazyFrame:
        native = frame.to_native()
        if not isinstance(native, pl.LazyFrame):
            return steps(frame, *settings)
        for call in polars_calls(*settings):
            native = call(native)
        return nw.from_native(native)

    return cast(Steps, apply)
