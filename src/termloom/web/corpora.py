"""The Corpora page: how each corpus stands, and refreshing one now."""

from dataclasses import asdict
from typing import Any

from fastapi import APIRouter, Response

from termloom.config.jobs import refresh_job
from termloom.store import reports, runs
from termloom.store.mongo import open_corpus
from termloom.web.access import Corpora, CurrentHost, CurrentUser, MongoUri
from termloom.web.corpus_page import Show

router = APIRouter()


@router.get("/corpora")
def corpora_page(
    show: Show, corpora: Corpora, uri: MongoUri, host: CurrentHost, user: CurrentUser
) -> Response:
    rows = [
        _row(uri, name)
        | asdict(host.schedule(name))
        | {"may_trigger": host.may_start(user, refresh_job(name))}
        for name in corpora
    ]
    return show("corpora.html", section="corpora", rows=rows)


def _row(uri: str, name: str) -> dict[str, Any]:
    with open_corpus(uri, name) as database:
        return {
            "name": name,
            "published": runs.published_record(database),
            "latest": runs.latest_run(database),
            "report": next(iter(reports.history(database, 1)), None),
        }
