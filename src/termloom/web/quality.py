"""The data-quality report page."""

from fastapi import APIRouter, HTTPException, Response

from termloom.store import reports, runs
from termloom.store.mongo import Database, Document, open_corpus
from termloom.web.access import CorpusName, MongoUri
from termloom.web.corpus_page import Show
from termloom.web.parameters import PageNumber
from termloom.web.render import PAGE_ROWS, Paging

HISTORY = 30
router = APIRouter()


@router.get("/quality")
def quality_page(
    show: Show,
    corpus: CorpusName,
    uri: MongoUri,
    report: str | None = None,
    page: PageNumber = 1,
) -> Response:
    with open_corpus(uri, corpus) as database:
        history = reports.history(database, HISTORY)
        if not history:
            return show("unpublished.html", section="quality", latest=runs.latest_run(database))
        shown = existing_report(database, report) if report else history[0]
        run_id = shown["run_id"]
        total, set_aside = reports.read_set_aside(database, run_id, Paging(page).offset, PAGE_ROWS)
        return show(
            "quality.html",
            section="quality",
            report=shown,
            history=history,
            run=runs.find_run(database, run_id),
            latest=None if report else runs.latest_run(database),
            set_aside=set_aside,
            paging=Paging(page, total),
        )


def existing_report(database: Database, report_id: str) -> Document:
    report = reports.find_report(database, report_id)
    if report is None:
        raise HTTPException(404, "there is no such report; choose one from the history")
    return report
