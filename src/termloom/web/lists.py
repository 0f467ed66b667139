"""The Keywords and Collocations pages, and their JSON."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Response

from termloom.methods.collocations import COLLOCATION_METRICS
from termloom.methods.collocations.options import Direction
from termloom.methods.keywords import KEYWORD_METRICS
from termloom.store import runs
from termloom.store.lists import read_collocates, read_keywords
from termloom.store.mongo import open_corpus
from termloom.web.access import CorpusName, MongoUri
from termloom.web.corpus_page import Show
from termloom.web.parameters import (
    Limit,
    Offset,
    PageNumber,
    SearchText,
)
from termloom.web.render import PAGE_ROWS, Paging

HITS = 20
router = APIRouter()


def _renderer(
    show: Show, corpus: CorpusName, uri: MongoUri
) -> Callable[[str, Callable[[], dict[str, Any]]], Response]:
    def page(section: str, read: Callable[[], dict[str, Any]]) -> Response:
        with open_corpus(uri, corpus) as database:
            run = runs.published_record(database) or {}
        if not run.get(section):
            return show("no_list.html", section=section)
        return show(f"{section}.html", section=section, metrics=run[section], **read())

    return page


Renderer = Annotated[Callable[..., Response], Depends(_renderer)]


@router.get("/keywords")
def keywords_page(
    show: Renderer,
    corpus: CorpusName,
    uri: MongoUri,
    metric: str | None = None,
    q: SearchText = "",
    page: PageNumber = 1,
) -> Response:
    def read() -> dict[str, Any]:
        offset = Paging(page).offset
        found = read_keywords(uri, corpus, metric, search=q, offset=offset, limit=PAGE_ROWS)
        paging = Paging(page, found.total or 0)
        return {"found": found, "q": q, "paging": paging, "registry": KEYWORD_METRICS}

    return show("keywords", read)


@router.get("/collocations")
def collocations_page(
    show: Renderer,
    corpus: CorpusName,
    uri: MongoUri,
    word: SearchText = "",
    direction: Direction = "both",
    metric: str | None = None,
    hits: Limit = HITS,
) -> Response:
    def read() -> dict[str, Any]:
        found = read_collocates(uri, corpus, word, direction=direction, metric=metric, limit=hits)
        asked = {"word": word.strip(), "direction": direction, "hits": hits}
        return {"found": found, "registry": COLLOCATION_METRICS, **asked}

    return show("collocations", read)


@router.get("/api/corpora/{corpus}/keywords")
def list_keywords(
    name: CorpusName,
    uri: MongoUri,
    metric: str | None = None,
    q: SearchText = "",
    offset: Offset = 0,
    limit: Limit = PAGE_ROWS,
) -> dict[str, Any]:
    return asdict(read_keywords(uri, name, metric, search=q, offset=offset, limit=limit))


@router.get("/api/corpora/{corpus}/collocations")
def list_collocations(
    name: CorpusName,
    uri: MongoUri,
    word: SearchText = "",
    direction: Direction = "both",
    metric: str | None = None,
    limit: Limit = HITS,
) -> dict[str, Any]:
    found = read_collocates(uri, name, word, direction=direction, metric=metric, limit=limit)
    return {"run_id": found.run_id, "metric": found.metric, "rows": found.rows}
