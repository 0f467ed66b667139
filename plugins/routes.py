"""Running a stage on the Spark that Airflow's connection names: by Connect or by spark-submit."""

import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from airflow.sdk import get_current_context
from filelock import FileLock

from termloom import errors
from termloom.pipeline.run import INGEST_SETTINGS, Run
from termloom.pipeline.stages import run_stage
from termloom.plugins import connections
from termloom.spark_jobs import job
from termloom.spark_jobs import stage as program


def on_spark(run: Run, stage: str, *values: str) -> dict[str, Any]:
    if connections.spark_master():
        return _submitted(run, stage, *values)
    with job.spark_engine(connections.spark_uri()) as engine:
        return run_stage(run.on(engine), stage, *values)


def _submitted(run: Run, stage: str, *values: str) -> dict[str, Any]:
    from airflow.providers.apache.spark.operators.spark_submit import SparkSubmitOperator

    # These values may hold passwords, so the driver inherits them through the environment. On YARN,
    # the operator's env_vars would be visible on the command line.
    os.environ[job.MONGO_VARIABLE] = run.mongo_uri
    private = INGEST_SETTINGS if stage == "ingest" else set()
    os.environ[job.INGEST_VARIABLE] = run.corpus.model_dump_json(include=private)
    where = {"--lake": run.lake.root, "--corpus": run.corpus.name, "--run": run.id}
    with TemporaryDirectory(prefix="termloom-") as folder, FileLock(f"{folder}/outcome.lock"):
        file = Path(folder, "outcome")
        flags = [f"{flag}={value}" for flag, value in (where | {"--outcome": str(file)}).items()]
        SparkSubmitOperator(
            task_id=stage,
            conn_id=connections.SPARK,
            name=f"termloom {run.corpus.name} {' '.join([stage, *values])}",
            application=program.__file__,
            application_args=[*flags, stage, *values],
            deploy_mode="client",  # the driver needs this machine's files and environment
        ).execute(get_current_context())
        outcome = json.loads(file.read_bytes())
    if "error" in outcome:
        raise getattr(errors, outcome["error"])(outcome["message"])
    return dict(outcome["result"])
