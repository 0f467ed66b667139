"""A whole refresh in one process, with no Airflow: the DAG's tasks, in the DAG's order."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from termloom import progress
from termloom.errors import TermloomError, without_url_secrets
from termloom.pipeline.publish import end_unpublished
from termloom.pipeline.run import Run
from termloom.pipeline.stages import run_stage
from termloom.pipeline.stored_findings import due_check, record_failed_check
from termloom.pipeline.tasks import CHECK_GLOSSARY, INGEST, Tasks, ranking_tasks, steps

# A task waits for MongoDB about half of the time. More tasks at once would only take more memory.
TASKS_AT_ONCE = 2
_TITLES = {
    INGEST: "Reading",
    "check_documents": "Checking the documents",
    "preprocess": "Finding terms",
    "check_scores": "Checking the terms",
    "publish": "Publishing",
}


def refresh(run: Run) -> None:
    """Take a run that has begun to its end. Its record in MongoDB says how it ended."""
    ranking = [step for step in steps(ranking_tasks(run.corpus)) if CHECK_GLOSSARY not in step]
    try:
        for step in ranking:
            progress.begin(_TITLES.get(next(iter(step)), "Ranking"))
            results = _perform(run, step)
            if INGEST in results and not results[INGEST]["changed"]:
                end_unpublished(run, "unchanged")
                break
    except Exception as error:
        with suppress(Exception):  # an error here must not hide the first failure
            end_unpublished(run, "failed", _reason(error))
        raise
    _check_glossary(run)


def _check_glossary(run: Run) -> None:
    """The glossary may have changed even if no file has. A failure here leaves the terms valid."""
    try:
        if due_check(run):
            run_stage(run, CHECK_GLOSSARY)
    except Exception as error:
        record_failed_check(run, _reason(error))
        raise


def _perform(run: Run, step: Tasks) -> dict[str, dict]:
    # A lone task runs in this thread, so that the progress that its stage reports is shown.
    if len(step) == 1:
        return {task: run_stage(run, *call) for task, call in step.items()}
    with ThreadPoolExecutor(TASKS_AT_ONCE) as pool:
        results = pool.map(lambda call: run_stage(run, *call), step.values())
        return dict(zip(step, progress.tracked(results, len(step)), strict=True))


def _reason(error: Exception) -> str:
    """Other libraries' messages are never quoted, because they may hold keys."""
    if isinstance(error, TermloomError):
        return without_url_secrets(str(error))
    if isinstance(error, MemoryError):
        return "the refresh ran out of memory; free some, then refresh again"
    if isinstance(error, OSError) and error.strerror:
        return (
            f"the system stopped the refresh ({without_url_secrets(error.strerror)}); "
            "check the free space and the permissions, then refresh again"
        )
    return (
        f"the refresh crashed with {type(error).__name__}, which is a fault in Termloom; "
        "report it with what `termloom review` printed"
    )
