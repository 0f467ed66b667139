"""The Terms page."""

from typing import Any

from fastapi import APIRouter, Response

from termloom.store import reports, runs
from termloom.store.mongo import open_corpus
from termloom.store.terms import read_terms
from termloom.web.access import CorpusName, MayEdit, MongoUri
from termloom.web.corpus_page import Show
from termloom.web.parameters import (
    Frequency,
    Length,
    PageNumber,
    SearchText,
    StatusFilter,
)
from termloom.web.refreshes import LatestRefresh
from termloom.web.render import PAGE_ROWS, Paging

router = APIRouter()


@router.get("/")
def terms_page(
    show: Show,
    corpus: CorpusName,
    uri: MongoUri,
    editable: MayEdit,
    latest: LatestRefresh,
    metric: str | None = None,
    run: str | None = None,
    q: SearchText = "",
    words: Length = None,
    min_frequency: Frequency = 1,
    status: StatusFilter = None,
    inconsistent: bool = False,
    page: PageNumber = 1,
) -> Response:
    with open_corpus(uri, corpus) as database:
        published = runs.pointer(database)["run_id"]
        if published is None:
            return show("unpublished.html", latest=latest)
        offset = Paging(page).offset
        filters: dict[str, Any] = {
            "words": words,
            "min_frequency": min_frequency,
            "status": status,
            "inconsistent": inconsistent,
        }
        terms = read_terms(
            uri, corpus, metric, run_id=run, search=q, offset=offset, limit=PAGE_ROWS, **filters
        )
        return show(
            "terms.html",
            latest=latest,
            pinned=run,
            replaced=terms.run_id < published,
            run=runs.find_run(database, terms.run_id),
            report=reports.find_report(database, terms.run_id),
            terms=terms,
            q=q,
            filters=filters,
            filtered=words or status or inconsistent or min_frequency > 1,
            editable=editable,
            paging=Paging(page, terms.total),
        )
