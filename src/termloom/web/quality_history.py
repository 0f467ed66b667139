"""The quality reports beside the outcome of their runs, so that no failed run reads "Passed".

An entry is a report with three more fields: its `run`, the `time` that the pages show for it, and
a `state`, which is the checks' verdict, "failed" or "running". A run that failed before its first
check has an entry with no suites.
"""

from termloom.store import reports, runs
from termloom.store.mongo import Database, Document
from termloom.web.host import Host
from termloom.web.refreshes import corrected, recent_refreshes


def history(database: Database, host: Host, corpus: str, limit: int) -> list[Document]:
    """The latest entries, latest first."""
    found = {
        report["id"]: entry_of(database, host, corpus, report)
        for report in reports.history(database, limit)
    }
    for run in recent_refreshes(database, host, corpus, limit):
        if run["status"] == "failed" and run["_id"] not in found:
            found[run["_id"]] = _failed_entry(database, run)
    return sorted(found.values(), key=lambda entry: entry["time"], reverse=True)[:limit]


def current_entry(
    database: Database, host: Host, corpus: str, latest: Document | None
) -> Document | None:
    """The latest refresh if it failed, whatever audits followed; else the published run's last."""
    if latest and latest["status"] == "failed":
        return _failed_entry(database, latest)
    published = runs.pointer(database)["run_id"]
    found = reports.history(database, 1, run_id=published) or reports.history(database, 1)
    return entry_of(database, host, corpus, found[0]) if found else None


def entry_of(database: Database, host: Host, corpus: str, report: Document) -> Document:
    record = runs.find_run(database, report["run_id"])
    assert record, "records of runs are never removed"
    return _entry(report, corrected(database, host, corpus, record))


def _failed_entry(database: Database, run: Document) -> Document:
    unchecked: Document = {"id": run["_id"], "audit": None, "verdict": None, "suites": {}}
    return _entry(reports.find_report(database, run["_id"]) or unchecked, run)


def _entry(report: Document, run: Document) -> Document:
    if report["audit"]:
        return report | {"run": run, "time": report["checked_at"], "state": report["verdict"]}
    unfinished = run["status"] in ("failed", "running") and report["verdict"] != "blocked"
    state = run["status"] if unfinished else report["verdict"]
    return report | {"run": run, "time": run["started_at"], "state": state}
