"""The pages of review: the queue, a term, the glossary, and what changed between runs."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Response

from termloom.glossary import Status
from termloom.store import details, runs
from termloom.store.changes import DEPTH, Kind, read_changes
from termloom.store.entries import read_entries
from termloom.store.mongo import open_corpus
from termloom.store.queue import read_queue
from termloom.store.term import read_term
from termloom.web.access import CorpusName, MayEdit, MongoUri
from termloom.web.corpus_page import Show
from termloom.web.parameters import (
    Key,
    Limit,
    Offset,
    PageNumber,
)
from termloom.web.render import PAGE_ROWS, Paging

Depth = Annotated[int, Query(ge=1, le=50_000)]
router = APIRouter()


class UnpublishedError(Exception):
    """The corpus has no terms yet. `args[0]` is the page that says so."""


def _page(
    show: Show, corpus: CorpusName, uri: MongoUri, editable: MayEdit
) -> Callable[..., Response]:
    with open_corpus(uri, corpus) as database:
        if runs.pointer(database)["run_id"] is None:
            raise UnpublishedError(show("unpublished.html", latest=runs.latest_run(database)))
    return partial(show, editable=editable)


Page = Annotated[Callable[..., Response], Depends(_page)]


@router.get("/review")
def queue_page(show: Page, corpus: CorpusName, uri: MongoUri, page: PageNumber = 1) -> Response:
    terms = read_queue(uri, corpus, Paging(page).offset, PAGE_ROWS)
    keys = [row["key"] for row in terms.rows]
    with open_corpus(uri, corpus) as database:
        found = details.described(database, runs.find_run(database, terms.run_id) or {}, keys, 1)
    examples = {key: cut for key, (_, cut) in zip(keys, found, strict=True)}
    paging = Paging(page, terms.total)
    return show("review.html", section="review", terms=terms, examples=examples, paging=paging)


@router.get("/term")
def term_page(
    show: Page, corpus: CorpusName, uri: MongoUri, key: Key, run: str | None = None
) -> Response:
    return show("term.html", term=read_term(uri, corpus, key, run), asked_run=run)


@router.get("/glossary")
def glossary_page(
    show: Page,
    corpus: CorpusName,
    uri: MongoUri,
    status: Status | None = None,
    page: PageNumber = 1,
) -> Response:
    found = read_entries(uri, corpus, status, Paging(page).offset, PAGE_ROWS)
    paging = Paging(page, found["total"])
    return show("glossary.html", section="glossary", chosen=status, paging=paging, **found)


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
    found = read_changes(uri, corpus, run, since, metric, depth)
    paging = Paging(page, len(found["changes"][kind]))
    return show("changes.html", section="changes", kind=kind, paging=paging, found=found)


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
