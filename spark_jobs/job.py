"""What every job needs, under Airflow or spark-submit: its run and a Spark engine."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from json import dumps, loads
from typing import Any
from urllib.parse import urlsplit

from termloom.engines import Engine
from termloom.errors import TermloomError, UnavailableError
from termloom.pipeline.corpus import Corpus
from termloom.pipeline.run import load_run
from termloom.pipeline.stages import run_stage

MONGO_VARIABLE = "TERMLOOM_MONGO_URI"
# A JSON object of `run.INGEST_SETTINGS`, which the lake does not hold.
INGEST_VARIABLE = "TERMLOOM_INGEST_SETTINGS"


@contextmanager
def spark_engine(remote: str | None = None) -> Iterator[Engine]:
    """An engine on a Spark Connect server, or else on the session that spark-submit set up."""
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException
    from pyspark.sql import SparkSession

    from termloom.spark_jobs.engine import LakeEngine, explained

    session = _connect(remote) if remote else SparkSession.builder.getOrCreate()
    try:
        yield LakeEngine(session)
    except (PySparkException, Py4JError) as error:
        raise explained(error) from error
    finally:
        with suppress(PySparkException, Py4JError):
            session.stop()


def _connect(remote: str) -> Any:
    from pyspark.errors import PySparkException
    from pyspark.sql import SparkSession
    from pyspark.sql.connect.client.retries import DefaultPolicy

    session = SparkSession.builder.remote(remote).getOrCreate()
    # By default the client waits ten minutes for a server that is gone. Airflow retries anyway.
    session.client.set_retry_policies([DefaultPolicy(max_retries=4)])
    if urlsplit(remote).hostname == "localhost":
        # Resuming after a break in the network costs a further request for each part of a result.
        session.client.disable_reattachable_execute()
    try:
        session.conf.get("spark.sql.shuffle.partitions")
    except PySparkException as error:
        server = f"Spark at {urlsplit(remote).netloc}"
        if "UNAUTHENTICATED" in str(error):
            raise TermloomError(
                f"{server} refused the token; correct Airflow's Spark connection"
            ) from None
        raise UnavailableError(
            f"{server} does not answer; start it with `termloom up`, "
            "or correct Airflow's Spark connection"
        ) from None
    return session


def arguments(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(
        description=description,
        epilog=f"MongoDB's URI holds a password, so it is read from {MONGO_VARIABLE}.",
    )
    parser.add_argument("--lake", required=True, help="a folder or hdfs:// URL")
    parser.add_argument("--corpus", required=True, help="the corpus's name")
    parser.add_argument("--run", required=True, help="the id of a run that has been ingested")
    return parser


def run_job(given: Namespace, stage: str, *values: str) -> dict[str, Any]:
    if MONGO_VARIABLE not in os.environ:
        raise TermloomError(f"{MONGO_VARIABLE} is not set; set it to MongoDB's URI")
    run = load_run(given.lake, given.corpus, given.run, os.environ[MONGO_VARIABLE])
    settings = run.corpus.model_dump() | loads(os.environ.get(INGEST_VARIABLE, "{}"))
    with spark_engine() as engine:
        run = replace(run, options=Corpus.parse(settings), engine=engine)
        return run_stage(run, stage, *values)


def submit(given: Namespace, stage: str, *values: str) -> None:
    """Run a stage as a program, and print its result."""
    try:
        print(dumps(run_job(given, stage, *values)))
    except TermloomError as error:
        sys.exit(str(error))
