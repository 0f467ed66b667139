"""The Changes page, which compares the terms of two runs, and its JSON."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from termloom.store.changes import DEPTH, Kind, read_changes
from termloom.store.runs import published_run
from termloom.web.access import CorpusName, MongoUri
from termloom.web.corpus_page import Page
from termloom.web.parameters import Limit, Offset, PageNumber
from termloom.web.render import PAGE_ROWS, Paging

Depth = Annotated[int, Query(ge=1, le=50_000)]
router = APIRouter()


@router.get("/changes")
def changes_page(
    show: Page,
    corpus: CorpusName,
    uri: MongoUri,
    run: str | None = None,
    since: str | None = None,
    metric: str | None = None,
    depth: Depth = DEPTH,
    kind: Kind = "new",
    page: PageNumber = 1,
) -> Response:
    published = published_run(uri, corpus)
    # Choosing an earlier "To" can leave "From" after it. Then the run before "To" is used.
    reset = bool(since and since >= (run or published or ""))
    found = read_changes(uri, corpus, run, None if reset else since, metric, depth)
    paging = Paging(page, len(found["changes"][kind]))
    return show(
        "changes.html",
        section="changes",
        kind=kind,
        paging=paging,
        found=found,
        reset=reset,
        published=published,
    )


@router.get("/api/corpora/{corpus}/changes")
def list_changes(
    name: CorpusName,
    uri: MongoUri,
    run: str | None = None,
    since: str | None = None,
    metric: str | None = None,
    depth: Depth = DEPTH,
    offset: Offset = 0,
    limit: Limit = PAGE_ROWS,
) -> dict[str, Any]:
    found = read_changes(uri, name, run, since, metric, depth)
    return {field: found[field] for field in ("run_id", "since", "metric", "depth")} | {
        kind: {"total": len(rows), "rows": rows[offset : offset + limit]}
        for kind, rows in found["changes"].items()
    }
