"""A Spark session for a run that was given none."""

import os
import warnings

from pyspark.sql import SparkSession

from termloom.services.spark import one_machine_settings, submit_environment


def any_session() -> SparkSession:
    """The active session, or the one that SPARK_REMOTE names, or a new one on this machine."""
    # Rows go through Arrow, never pandas.
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
    if active := SparkSession.getActiveSession():
        return active
    if "SPARK_REMOTE" in os.environ:
        return SparkSession.builder.getOrCreate()

    os.environ.update(submit_environment())
    settings = {name: str(value) for name, value in one_machine_settings().items()}
    quiet = {"spark.ui.showConsoleProgress": "false", "spark.log.level": "ERROR"}
    return SparkSession.builder.config(map={**settings, **quiet}).getOrCreate()
