"""Run any stage that needs Spark. This is the program that the DAGs submit."""

import json
import os
from pathlib import Path
from threading import Thread
from typing import Any

from filelock import FileLock

from termloom.errors import TermloomError
from termloom.pipeline.stages import STAGES
from termloom.spark_jobs.job import arguments, run_job, submit


def _end_with_task(outcome: Path) -> None:
    """Exit this process when the Airflow task that submitted it ends and releases its lock."""
    try:
        with FileLock(f"{outcome}.lock"):
            pass
    finally:
        os._exit(1)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--outcome", type=Path, help="where a waiting task reads the result")
    parser.add_argument("stage", choices=STAGES)
    parser.add_argument("values", nargs="*", help="the stage's own arguments, such as a metric")
    given = parser.parse_args()

    if not given.outcome:
        submit(given, given.stage, *given.values)
        return
    Thread(target=_end_with_task, args=(given.outcome,), daemon=True).start()
    try:
        outcome: dict[str, Any] = {"result": run_job(given, given.stage, *given.values)}
    except TermloomError as error:
        outcome = {"error": type(error).__name__, "message": str(error)}
    given.outcome.write_text(json.dumps(outcome))


if __name__ == "__main__":
    main()
