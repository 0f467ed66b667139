"""The Data quality page."""

from fastapi import APIRouter, HTTPException, Response

from termloom.config.jobs import AUDIT_JOB, audit_task
from termloom.store import glossary_checks, reports
from termloom.store.mongo import Database, Document, open_corpus
from termloom.web import quality_history
from termloom.web.access import CorpusName, CurrentHost, MongoUri
from termloom.web.corpus_page import Show
from termloom.web.host import Host
from termloom.web.parameters import PageNumber
from termloom.web.refreshes import LatestRefresh
from termloom.web.render import PAGE_ROWS, Paging

HISTORY = 30
router = APIRouter()


@router.get("/quality")
def quality_page(
    show: Show,
    host: CurrentHost,
    corpus: CorpusName,
    uri: MongoUri,
    latest: LatestRefresh,
    report: str | None = None,
    page: PageNumber = 1,
) -> Response:
    with open_corpus(uri, corpus) as database:
        history = quality_history.history(database, host, corpus, HISTORY)
        shown = quality_history.current_entry(database, host, corpus, latest)
        if report and not (shown and shown["id"] == report):
            shown = next((entry for entry in history if entry["id"] == report), None)
            shown = shown or quality_history.entry_of(
                database, host, corpus, existing_report(database, report)
            )
        if shown is None:
            return show("unpublished.html", section="quality", latest=latest)
        offset = Paging(page).offset
        total, set_aside = reports.read_set_aside(database, shown["run"]["_id"], offset, PAGE_ROWS)
        checks = glossary_checks.history(database, HISTORY)
        glossary_check = glossary_checks.history(database, 1, run_id=shown["run"]["_id"])
    return show(
        "quality.html",
        section="quality",
        report=shown,
        history=history,
        checks=checks,
        glossary_check=glossary_check,
        latest=latest,
        failed_audit=_failed_audit(host, corpus, history),
        set_aside=set_aside,
        paging=Paging(page, total),
    )


def existing_report(database: Database, report_id: str) -> Document:
    report = reports.find_report(database, report_id)
    if report is None:
        raise HTTPException(404, "there is no such report; choose one from the history")
    return report


def _failed_audit(host: Host, corpus: str, history: list[Document]) -> Document | None:
    """The latest audit, if it failed before it could write a report."""
    for run in host.recent_runs(AUDIT_JOB, 1):
        reported = any(entry["audit"] and entry["time"] >= run.started_at for entry in history)
        if not reported and (reason := run.failures.get(audit_task(corpus))):
            return {"time": run.started_at, "reason": reason}
    return None
