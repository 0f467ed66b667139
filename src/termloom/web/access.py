"""All that the pages ask of Airflow: who may read or edit which corpus, and where MongoDB is."""

from typing import Annotated, Any
from urllib.parse import urlsplit

from airflow.api_fastapi.app import get_auth_manager
from airflow.api_fastapi.auth.managers.models.resource_details import DagAccessEntity, DagDetails
from airflow.api_fastapi.core_api.security import GetUserDep
from airflow.models import DagModel, DagRun
from airflow.utils.session import create_session
from fastapi import Depends, HTTPException, Request
from sqlalchemy import select

from termloom.config.corpus import DAG_PREFIX, FAULT_TAG
from termloom.plugins.connections import mongo_uri

QUALITY_DAG = "termloom_data_quality"


def readable_corpora(user: GetUserDep) -> list[str]:
    """The corpora whose refresh DAG the logged-in user may read."""
    current = select(DagModel.dag_id).where(
        DagModel.dag_id.startswith(DAG_PREFIX, autoescape=True), ~DagModel.is_stale
    )
    with create_session() as session:
        dag_ids = set(session.scalars(current))
    allowed = dag_ids & get_auth_manager().get_authorized_dag_ids(user=user, method="GET")
    return sorted(dag_id.removeprefix(DAG_PREFIX) for dag_id in allowed)


Corpora = Annotated[list[str], Depends(readable_corpora)]
MongoUri = Annotated[str, Depends(mongo_uri)]


def chosen_corpus(corpora: Corpora, corpus: str | None = None) -> str:
    """The corpus that the request names, or the user's first."""
    if corpus is None and not corpora:
        raise NoCorpus
    if corpus is not None and corpus not in corpora:
        # One answer for both, so that names do not leak.
        raise HTTPException(404, "there is no such corpus, or you may not read its DAG")
    return corpus or corpora[0]


class NoCorpus(Exception):
    """The user has no corpus to look at."""


CorpusName = Annotated[str, Depends(chosen_corpus)]


def allowed(user: Any, method: Any, corpus: str, entity: DagAccessEntity | None = None) -> bool:
    dag_id = DAG_PREFIX + corpus
    details = DagDetails(id=dag_id, team_name=DagModel.get_team_name(dag_id))
    return get_auth_manager().is_authorized_dag(
        method=method, access_entity=entity, details=details, user=user
    )


def may_edit(corpus: CorpusName, user: GetUserDep) -> bool:
    return allowed(user, "PUT", corpus)


MayEdit = Annotated[bool, Depends(may_edit)]


def from_our_page(request: Request) -> None:
    """A browser sends the login cookie with any site's form, but also says whose form it is."""
    headers = request.headers
    if "sec-fetch-site" in headers:
        ours = headers["sec-fetch-site"] == "same-origin"
    else:
        ours = urlsplit(headers.get("origin", "")).netloc == headers.get("host")
    if not ours:
        raise HTTPException(400, "the request came from another site; use Termloom's own page")


def editor(request: Request, editable: MayEdit, user: GetUserDep) -> str:
    """The name of a user who may change the corpus's reviews, and who means to."""
    if not editable:
        raise HTTPException(403, "changing reviews takes the right to edit the corpus's DAG")
    # Another site can make a browser send the cookie, but not a token.
    if not request.headers.get("authorization", "").lower().startswith("bearer "):
        from_our_page(request)
    return str(user.get_name())


Editor = Annotated[str, Depends(editor)]


def dag_state(corpus: str, user: Any) -> dict[str, Any]:
    """Airflow knows better than our records whether a run is queued, running or was killed."""
    dag_id = DAG_PREFIX + corpus
    active = select(DagRun.run_id).where(
        DagRun.dag_id == dag_id, DagRun.state.in_(["queued", "running"])
    )
    may_trigger = allowed(user, "POST", corpus, DagAccessEntity.RUN)
    with create_session() as session:
        dag = session.get_one(DagModel, dag_id)
        return {
            "dag_id": dag_id,
            "paused": dag.is_paused,
            "next": dag.next_dagrun_create_after,
            "active": session.scalar(active.limit(1)),
            "fault": dag.description if FAULT_TAG in {t.name for t in dag.tags} else None,
            "may_trigger": may_trigger,
        }


def dag_run_ended(dag_id: str, run_id: str) -> bool:
    state = select(DagRun.state).where(DagRun.dag_id == dag_id, DagRun.run_id == run_id)
    with create_session() as session:
        return session.scalar(state) not in ("queued", "running")


def dag_run_conf(dag_id: str, run_id: str) -> dict:
    conf = select(DagRun.conf).where(DagRun.dag_id == dag_id, DagRun.run_id == run_id)
    with create_session() as session:
        return session.scalar(conf) or {}
