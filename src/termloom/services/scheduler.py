"""Airflow's scheduler, started with the slow imports of the tasks already done.

Each task is a fork of this process, so it finds its modules loaded and starts seconds sooner.
Importing must start no work: threads do not survive a fork.
"""

import gc
import linecache
import sys
from contextlib import suppress
from importlib import import_module

from termloom.pipeline.corpus import Corpus
from termloom.pipeline.fingerprint import library_versions, package_digest

SLOW_IMPORTS = (
    "airflow.dag_processing.bundles.local",
    "airflow.dag_processing.dagbag",
    "airflow.providers.apache.spark.hooks.spark_connect",
    "airflow.providers.mongo.hooks.mongo",
    "airflow.sdk.execution_time.cache",
    "airflow.sdk.execution_time.task_runner",
    "airflow.sdk.execution_time.timeout",
    "fsspec.implementations.chained",
    "great_expectations",
    "grpc._auth",
    "grpc._channel",
    "grpc._plugin_wrapping",
    "jinja2.ext",
    "narwhals._interchange.dataframe",
    "narwhals._namespace",
    "narwhals._polars.namespace",
    "narwhals._spark_like.namespace",
    "pyarrow.pandas_compat",
    "pymongo.synchronous.auth",
    "pyspark.sql.connect.session",
    "termloom.plugins.notifiers",
    "termloom.plugins.operators",
    "termloom.plugins.priority",
    "termloom.plugins.ranking_tasks",
    "termloom.plugins.routes",
    "termloom.spark_jobs.engine",
)
# A MongoClient records the stack on which it is made, and so reads the source of these modules.
CALLERS_OF_A_TASK = (
    "airflow.executors.base_executor",
    "airflow.jobs.scheduler_job_runner",
    "airflow.sdk.bases.operator",
    "airflow.sdk.execution_time.supervisor",
    "airflow.sdk.execution_time.task_runner",
    "pymongo.synchronous.mongo_client",
)


def preload() -> None:
    # Freed objects leave gaps in memory. A task would fill them, and so have to copy their pages.
    gc.disable()
    for module in SLOW_IMPORTS:
        with suppress(ModuleNotFoundError):  # a later release may move a private module
            import_module(module)
    for module in CALLERS_OF_A_TASK:
        with suppress(ModuleNotFoundError):
            linecache.getline(str(import_module(module).__file__), 1)
    _do_first_calls()
    # Taken now, these describe the code that is loaded, even if an upgrade is installed later.
    package_digest()
    library_versions()
    gc.freeze()
    gc.enable()


def _do_first_calls() -> None:
    """Call what every task calls, and what is slow only the first time."""
    from airflow.sdk import DAG, BaseOperator, Param
    from airflow.sdk.listener import get_listener_manager

    Corpus.model_rebuild()
    get_listener_manager()
    with DAG("preload", schedule=None, params={"full": Param(False, type="boolean")}) as dag:
        BaseOperator(task_id="preload")
    dag.params.validate()


if __name__ == "__main__":
    from airflow.__main__ import main

    from termloom.services.pruning import start_pruning

    start_pruning()
    preload()
    # The log server would listen on every interface, and the logs are on this disk anyway.
    sys.argv = ["airflow", "scheduler", "--skip-serve-logs"]
    main()
