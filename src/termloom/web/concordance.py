"""The Concordance page, and its JSON."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Response

from termloom.errors import UsageError
from termloom.methods.concordance.options import QUERY_CHARACTERS, Order
from termloom.store.concordance import read_lines, read_passage
from termloom.store.mongo import Document
from termloom.web.access import CorpusName, MongoUri
from termloom.web.corpus_page import Page
from termloom.web.parameters import Key, Limit, Offset, PageNumber
from termloom.web.render import PAGE_ROWS, Paging

Number = Annotated[int, Query(ge=0, lt=2**31)]
router = APIRouter()


def _asked(
    q: Annotated[str, Query(max_length=QUERY_CHARACTERS)] = "",
    key: Key | None = None,
    phrase: bool = False,
    sort: Order = "position",
    run: str | None = None,
) -> dict[str, Any]:
    return {"text": " ".join(q.split()), "key": key, "phrase": phrase, "order": sort, "run_id": run}


def _passage(
    corpus: CorpusName,
    uri: MongoUri,
    passage: Number,
    start: Number,
    end: Number,
    run: str | None = None,
) -> Document:
    return read_passage(uri, corpus, run, passage, start, end)


Asked = Annotated[dict[str, Any], Depends(_asked)]
Passage = Annotated[Document, Depends(_passage)]


@router.get("/concordance")
def concordance_page(
    show: Page, corpus: CorpusName, uri: MongoUri, asked: Asked, page: PageNumber = 1
) -> Response:
    found = None
    if asked["text"] or asked["key"]:
        found = read_lines(uri, corpus, **asked, offset=Paging(page).offset, limit=PAGE_ROWS)
    paging = Paging(page, found.total if found else 0)
    return show("concordance.html", section="concordance", found=found, paging=paging, **asked)


@router.get("/passage")
def passage_page(show: Page, passage: Passage) -> Response:
    return show("passage.html", section="concordance", passage=passage)


@router.get("/api/corpora/{corpus}/concordance")
def list_lines(
    name: CorpusName, uri: MongoUri, asked: Asked, offset: Offset = 0, limit: Limit = PAGE_ROWS
) -> dict[str, Any]:
    if not (asked["text"] or asked["key"]):
        raise UsageError("there is nothing to look up; give the words as q, or a term's key")
    return asdict(read_lines(uri, name, **asked, offset=offset, limit=limit))


@router.get("/api/corpora/{corpus}/concordance/passage")
def get_passage(passage: Passage) -> dict[str, Any]:
    return passage
