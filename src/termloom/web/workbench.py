"""The pages of review: the queue, a term and the glossary."""

from fastapi import APIRouter, Response

from termloom.store import details, runs
from termloom.store.entries import read_entries
from termloom.store.mongo import open_corpus
from termloom.store.queue import read_queue
from termloom.store.term_profile import read_term
from termloom.web.access import CorpusName, MongoUri
from termloom.web.corpus_page import Page
from termloom.web.definitions import queue_definitions
from termloom.web.parameters import (
    Key,
    PageNumber,
    SearchText,
    StatusFilter,
)
from termloom.web.render import PAGE_ROWS, Paging

router = APIRouter()


@router.get("/review")
def queue_page(show: Page, corpus: CorpusName, uri: MongoUri, page: PageNumber = 1) -> Response:
    terms = read_queue(uri, corpus, Paging(page).offset, PAGE_ROWS)
    keys = [row["key"] for row in terms.rows]
    with open_corpus(uri, corpus) as database:
        run = runs.find_run(database, terms.run_id) or {}
        found = details.described(database, run, keys, 1)
        definitions = queue_definitions(database, run, keys)
    examples = {key: cut for key, (_, cut) in zip(keys, found, strict=True)}
    paging = Paging(page, terms.total)
    return show(
        "review.html",
        section="review",
        terms=terms,
        examples=examples,
        definitions=definitions,
        paging=paging,
    )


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
    status: StatusFilter = None,
    q: SearchText = "",
    page: PageNumber = 1,
) -> Response:
    found = read_entries(uri, corpus, status, Paging(page).offset, PAGE_ROWS, q)
    paging = Paging(page, found["total"])
    return show("glossary.html", section="glossary", chosen=status, q=q, paging=paging, **found)
