"""The Corpora page: the state of each corpus, with a button to refresh it."""

from dataclasses import asdict
from typing import Any

from fastapi import APIRouter, Response

from termloom.config.jobs import refresh_job
from termloom.store import runs
from termloom.store.mongo import open_corpus
from termloom.web.access import Corpora, CurrentHost, CurrentUser, MongoUri
from termloom.web.corpus_page import Show
from termloom.web.host import Host, User
from termloom.web.quality_history import current_entry
from termloom.web.refreshes import latest_refresh

router = APIRouter()


@router.get("/corpora")
def corpora_page(
    show: Show, corpora: Corpora, uri: MongoUri, host: CurrentHost, user: CurrentUser
) -> Response:
    rows = [_row(host, user, uri, name) for name in corpora]
    return show("corpora.html", section="corpora", rows=rows)


def _row(host: Host, user: User, uri: str, name: str) -> dict[str, Any]:
    schedule = host.schedule(name)
    with open_corpus(uri, name) as database:
        latest = latest_refresh(database, host, name)
        return asdict(schedule) | {
            "name": name,
            "published": runs.published_record(database),
            "latest": latest,
            "report": current_entry(database, host, name, latest),
            "may_trigger": host.may_start(user, refresh_job(name)),
        }
