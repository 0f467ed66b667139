"""Termloom finds the terminology of a domain in its documents."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from termloom.errors import TermloomError, UsageError
from termloom.forks import watch_forks

if TYPE_CHECKING:
    from termloom.api import check, collocations, concordance, extract, keywords

__all__ = [
    "TermloomError",
    "UsageError",
    "check",
    "collocations",
    "concordance",
    "extract",
    "keywords",
]

watch_forks()


def __getattr__(name: str) -> Any:
    # Airflow imports this package each time it parses a DAG, so Polars waits until it is needed.
    if name in __all__:
        return getattr(import_module("termloom.api"), name)
    raise AttributeError(f"module 'termloom' has no attribute {name!r}")
