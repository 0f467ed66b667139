"""Choosing an engine without importing Spark unless it is wanted."""

from importlib.util import find_spec
from typing import Any

from termloom.engines import Engine
from termloom.engines.local import LocalEngine
from termloom.errors import TermloomError


def spark_session_of(source: Any) -> Any:
    """The session of a Spark DataFrame; None for anything else."""
    return source.sparkSession if type(source).__module__.startswith("pyspark.") else None


def choose_engine(name: str, session: Any = None) -> Engine:
    if session is None and name == "local":
        return LocalEngine()
    if find_spec("pyspark") is None:
        raise TermloomError("Spark is not installed; install Termloom's `platform` extra")
    from termloom.engines.local_spark import any_session
    from termloom.engines.spark import SparkEngine

    return SparkEngine(session or any_session())
