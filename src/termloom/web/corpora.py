"""The Corpora page: how each corpus stands, and refreshing one now."""

from typing import Any

from airflow.api_fastapi.core_api.security import GetUserDep
from fastapi import APIRouter, Response

from termloom.store import reports, runs
from termloom.store.mongo import open_corpus
from termloom.web import access
from termloom.web.access import Corpora, MongoUri
from termloom.web.corpus_page import Show

router = APIRouter()


@router.get("/corpora")
def corpora_page(show: Show, corpora: Corpora, uri: MongoUri, user: GetUserDep) -> Response:
    rows = [_row(uri, name) | access.dag_state(name, user) for name in corpora]
    return show("corpora.html", section="corpora", rows=rows)


def _row(uri: str, name: str) -> dict[str, Any]:
    with open_corpus(uri, name) as database:
        return {
            "name": name,
            "published": runs.published_record(database),
            "latest": runs.latest_run(database),
            "report": next(iter(reports.history(database, 1)), None),
        }
