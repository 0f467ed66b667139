"""The findings of the checks against the glossary, and their JSON."""

from typing import Any

from fastapi import APIRouter, HTTPException, Response

from termloom.store import glossary_checks
from termloom.store.mongo import Database, Document, open_corpus
from termloom.web.access import CorpusName, MongoUri
from termloom.web.corpus_page import Page
from termloom.web.parameters import Limit, Offset, PageNumber
from termloom.web.render import PAGE_ROWS, Paging

HISTORY = 30
router = APIRouter()


@router.get("/findings")
def findings_page(
    show: Page, corpus: CorpusName, uri: MongoUri, check: str | None = None, page: PageNumber = 1
) -> Response:
    with open_corpus(uri, corpus) as database:
        shown = _chosen(database, check)
        rows = glossary_checks.read_findings(database, shown["id"], Paging(page).offset, PAGE_ROWS)
        checks = glossary_checks.history(database, HISTORY)
    paging = Paging(page, shown["stored"])
    return show(
        "findings.html", section="quality", check=shown, checks=checks, rows=rows, paging=paging
    )


@router.get("/api/corpora/{corpus}/checks")
def list_checks(name: CorpusName, uri: MongoUri, limit: Limit = HISTORY) -> dict[str, Any]:
    with open_corpus(uri, name) as database:
        return {"checks": glossary_checks.history(database, limit)}


@router.get("/api/corpora/{corpus}/findings")
def list_findings(
    name: CorpusName,
    uri: MongoUri,
    check: str | None = None,
    offset: Offset = 0,
    limit: Limit = PAGE_ROWS,
) -> dict[str, Any]:
    with open_corpus(uri, name) as database:
        shown = _chosen(database, check)
        rows = glossary_checks.read_findings(database, shown["id"], offset, limit)
    return {"check": shown, "findings": rows}


def _chosen(database: Database, check_id: str | None) -> Document:
    """The check with this id, or else the latest."""
    found = glossary_checks.history(database, 1, **({"_id": check_id} if check_id else {}))
    if not found:
        raise HTTPException(404, "there is no such check; a refresh of the corpus makes one")
    return found[0]
