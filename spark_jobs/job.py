"""What every job needs, under Airflow or spark-submit: its run and a Spark engine."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from json import dumps, loads
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from termloom.config.corpus import Corpus
from termloom.errors import TermloomError, UnavailableError
from termloom.pipeline.run import Run
from termloom.store.lake import Lake
from termloom.store.runs import published_run, start_run

if TYPE_CHECKING:
    from termloom.engines import Engine

Stage = Callable[[Run, "Engine"], dict[str, Any]]
MONGO_VARIABLE = "TERMLOOM_MONGO_URI"
SOURCES_VARIABLE = "TERMLOOM_SOURCES"  # a JSON list, for ingest


def begin_run(
    root: str,
    corpus: Corpus,
    run_id: str,
    mongo_uri: str,
    *,
    full: bool = False,
    dag_run_id: str | None = None,
) -> Run:
    """Start a run and fix its settings, so that editing the corpus file cannot split it."""
    base = start_run(mongo_uri, corpus.name, run_id, dag_run_id)
    run = Run(corpus, run_id, Lake(root, corpus.name), mongo_uri, base=base, full=full)
    # Only ingest needs the sources, whose URLs may hold passwords.
    settings = corpus.model_dump(mode="json", exclude={"sources"})
    run.lake.write_note(run_id, "settings", {"corpus": settings, "base": base, "full": full})
    return run


def load_run(root: str, corpus_name: str, run_id: str, mongo_uri: str) -> Run:
    lake = Lake(root, corpus_name)
    note = lake.read_note(run_id, "settings")
    if note is None:
        raise TermloomError(f"the lake has no run {run_id} of {corpus_name}; start a new refresh")
    return Run(Corpus.parse(note["corpus"]), run_id, lake, mongo_uri, note["base"], note["full"])


def refuse_published(run: Run) -> None:
    if published_run(run.mongo_uri, run.corpus.name) == run.id:
        raise TermloomError(f"run {run.id} is published and cannot change; start a new refresh")


@contextmanager
def spark_engine(remote: str | None = None) -> Iterator["Engine"]:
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


def run_job(given: Namespace, stage: Stage, *, writes: bool = True) -> dict[str, Any]:
    if MONGO_VARIABLE not in os.environ:
        raise TermloomError(f"{MONGO_VARIABLE} is not set; set it to MongoDB's URI")
    run = load_run(given.lake, given.corpus, given.run, os.environ[MONGO_VARIABLE])
    sources = tuple(loads(os.environ.get(SOURCES_VARIABLE, "[]")))
    run = replace(run, corpus=run.corpus.model_copy(update={"sources": sources}))
    if writes:
        refuse_published(run)
    with spark_engine() as engine:
        return stage(run, engine)


def submit(given: Namespace, stage: Stage) -> None:
    """Run a stage as a program, and print its note."""
    try:
        print(dumps(run_job(given, stage)))
    except TermloomError as error:
        sys.exit(str(error))
