"""Run any stage that needs Spark. This is the program that the DAGs submit."""

import fcntl
import json
import os
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from threading import Thread
from time import monotonic
from typing import TYPE_CHECKING, Any

from termloom.errors import TermloomError
from termloom.pipeline.run import Run
from termloom.spark_jobs.job import arguments, run_job, submit

if TYPE_CHECKING:
    from termloom.engines import Engine

# Each stage's function, and its module in termloom.pipeline.
STAGES = {
    "ingest": "ingest",
    "check_documents": "check",
    "preprocess": "preprocess",
    "score": "score",
    "store_examples": "examples",
    "store_keywords": "lists",
    "store_collocations": "lists",
    "check_scores": "check",
    "audit": "check",
}


def run_stage(run: Run, engine: "Engine", stage: str, *values: str) -> dict[str, Any]:
    module = import_module(f"termloom.pipeline.{STAGES[stage]}")
    return timed(getattr(module, stage), run, engine, *values)


def timed(stage: Callable[..., dict[str, Any]], *given: Any) -> dict[str, Any]:
    """A stage's note, with the seconds that it took."""
    began = monotonic()
    return stage(*given) | {"stage_seconds": round(monotonic() - began, 3)}


def _end_with_task(outcome: Path) -> None:
    """The task locks the file for as long as it waits. A job must not outlive it."""
    try:
        with outcome.open() as file:
            fcntl.flock(file, fcntl.LOCK_EX)
    finally:
        os._exit(1)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--outcome", type=Path, help="where a waiting task reads the result")
    parser.add_argument("stage", choices=STAGES)
    parser.add_argument("values", nargs="*", help="the stage's own arguments, such as a metric")
    given = parser.parse_args()

    def stage(run: Run, engine: "Engine") -> dict[str, Any]:
        return run_stage(run, engine, given.stage, *given.values)

    if not given.outcome:
        submit(given, stage)
        return
    Thread(target=_end_with_task, args=(given.outcome,), daemon=True).start()
    try:
        outcome: dict[str, Any] = {"note": run_job(given, stage, writes=given.stage != "audit")}
    except TermloomError as error:
        outcome = {"error": type(error).__name__, "message": str(error)}
    given.outcome.write_text(json.dumps(outcome))


if __name__ == "__main__":
    main()
