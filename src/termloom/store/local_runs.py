"""The records of runs that `termloom review` makes, about which Airflow knows nothing.

Such a record has `progress`, which its process renews all the time. If that stops, so has the run.
"""

from datetime import UTC, datetime, timedelta

from termloom.store import runs
from termloom.store.mongo import Database, Document

LONGEST_SILENCE = timedelta(seconds=30)
STOPPED = "the refresh was stopped before it ended; refresh again"


def begin(database: Database, run_id: str) -> None:
    """The caller holds the corpus's refresh lock, so any other local run has died."""
    unfinished = {"status": "running", "progress": {"$exists": True}}
    for earlier in database.runs.distinct("_id", unfinished):
        mark_stopped(database, earlier)
    runs.record(database, run_id, progress=_progress("Starting", 0, 0))


def report_progress(database: Database, run_id: str, step: str, done: int, total: int) -> None:
    # Never an upsert, which would bring back the database of a corpus that was removed.
    database.runs.update_one({"_id": run_id}, {"$set": {"progress": _progress(step, done, total)}})


def mark_stopped(database: Database, run_id: str | None, reason: str = STOPPED) -> None:
    """Record that a run's process has gone, unless the run had ended."""
    runs.confirm_published(database)
    if run_id and (runs.find_run(database, run_id) or {}).get("status") == "running":
        runs.set_status(database, run_id, "failed", reason)


def has_died(record: Document) -> bool:
    return "progress" in record and datetime.now(UTC) - record["progress"]["at"] > LONGEST_SILENCE


def _progress(step: str, done: int, total: int) -> Document:
    return {"step": step, "done": done, "total": total, "at": datetime.now(UTC)}
