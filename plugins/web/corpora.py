"""The Corpora page: how each corpus stands, and refreshing one now."""

from typing import Any

from airflow.api_fastapi.core_api.security import GetUserDep
from fastapi import APIRouter, Response

from termloom.plugins.web import access
from termloom.plugins.web.access import Corpora, MongoUri
from termloom.plugins.web.corpus_page import Show
from termloom.store import reports, runs
from termloom.store.mongo import open_corpus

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
