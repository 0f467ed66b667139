"""Data-quality reports: one for each refresh and each later audit, kept whatever the outcome."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Literal

from pymongo import IndexModel

from termloom.store import runs
from termloom.store.mongo import Database, Document
from termloom.store.sharding import create_indexes

Verdict = Literal["passed", "warning", "blocked", "skipped"]
SET_ASIDE = "set_aside"


def save_results(
    database: Database, run_id: str, audit: str | None, suites: dict[str, list[Document]]
) -> None:
    """Put suites' results in the run's own report or, if `audit` names one, in that audit's."""
    fields = {"run_id": run_id, "audit": audit, "checked_at": datetime.now(UTC)}
    results = {f"suites.{suite}": rows for suite, rows in suites.items()}
    report_id = f"{run_id}.{audit}" if audit else run_id
    database.quality.update_one({"_id": report_id}, {"$set": fields | results}, upsert=True)
    create_indexes(database.quality, IndexModel("checked_at"))


def find_report(database: Database, report_id: str) -> Document | None:
    report = database.quality.find_one({"_id": report_id})
    return report and _judged(report)


def history(database: Database, limit: int, **where: str | None) -> list[Document]:
    """The latest reports, latest first."""
    found = database.quality.find(where).sort("checked_at", -1).limit(limit)
    return [_judged(report) for report in found]


def worst(results: Iterable[Document]) -> Verdict:
    verdicts = {result["verdict"] for result in results}
    return "blocked" if "blocked" in verdicts else "warning" if "warning" in verdicts else "passed"


def _judged(report: Document) -> Document:
    results = [result for suite in report["suites"].values() for result in suite]
    return {"id": report.pop("_id"), "verdict": worst(results), **report}


def save_set_aside(database: Database, run_id: str, files: list[Document]) -> None:
    """Each file gets its own row, since the list may be too long for one MongoDB document."""
    collection = runs.collection(database, run_id, SET_ASIDE)
    collection.drop()
    if files:
        collection.insert_many({"_id": place, **file} for place, file in enumerate(files))


def read_set_aside(
    database: Database, run_id: str, offset: int, limit: int
) -> tuple[int, list[Document]]:
    collection = runs.collection(database, run_id, SET_ASIDE)
    files = collection.find({"_id": {"$gte": offset}}, {"_id": 0}).sort("_id").limit(limit)
    return collection.estimated_document_count(), list(files)
