"""Progress of long work. The library reports it; whoever wants to show it listens."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Listener = Callable[[str, int, int], None]

_listener: ContextVar[Listener] = ContextVar("listener", default=lambda step, done, total: None)
_step: ContextVar[str] = ContextVar("step", default="Working")


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Call `listener(step, done, total)` as work inside the block advances."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def begin(step: str) -> None:
    _step.set(step)
    _listener.get()(step, 0, 0)


def report(step: str, done: int, total: int) -> None:
    """Pass on the progress of work that another process does."""
    _listener.get()(step, done, total)


def tracked(items: Iterable[Item], total: int) -> Iterator[Item]:
    for done, item in enumerate(items, 1):
        _listener.get()(_step.get(), done, total)
        yield item
