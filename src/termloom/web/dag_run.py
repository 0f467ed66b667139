"""The Terms tab of a DAG run. It leads to the run's results, or says why there are none."""

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from termloom.config.corpus import DAG_PREFIX
from termloom.config.jobs import AUDIT_JOB, BOOTCAT_JOB, SCALABILITY_JOB, id_at
from termloom.store import reports
from termloom.store.mongo import open_corpus
from termloom.web.access import Corpora, CurrentHost, CurrentUser, MongoUri, chosen_corpus
from termloom.web.host import Host, User, why_stopped
from termloom.web.refreshes import refresh_of
from termloom.web.render import link, render

router = APIRouter()


@router.get("/dag-run")
def dag_run_page(
    request: Request,
    host: CurrentHost,
    user: CurrentUser,
    corpora: Corpora,
    uri: MongoUri,
    dag_id: str,
    run_id: str,
) -> Response:
    if dag_id == AUDIT_JOB:
        return RedirectResponse(link(request, "quality"))
    if dag_id == BOOTCAT_JOB:
        return RedirectResponse(link(request, "bootcat", run=run_id))
    if dag_id == SCALABILITY_JOB:
        return _experiment(request, host, user, corpora, run_id)
    # Airflow shows a plugin's tab on the runs of every DAG.
    if not dag_id.startswith(DAG_PREFIX):
        return render(request, "dag_run.html", outcome="other")
    corpus = chosen_corpus(corpora, dag_id.removeprefix(DAG_PREFIX))

    with open_corpus(uri, corpus) as database:
        run = refresh_of(database, host, corpus, run_id) or {"status": "running", "_id": ""}
        report = reports.find_report(database, run["_id"])
    if run["status"] == "published" and not run.get("pruned"):
        return RedirectResponse(link(request, "", corpus=corpus, run=run["_id"]))
    outcome = "pruned" if run["status"] == "published" else run["status"]
    reason = run.get("reason")
    return render(
        request, "dag_run.html", outcome=outcome, corpus=corpus, reason=reason, report=report
    )


def _experiment(
    request: Request, host: Host, user: User, corpora: list[str], run_id: str
) -> Response:
    run = host.find_run(SCALABILITY_JOB, run_id)
    if run is None or not host.may_see_runs(user, SCALABILITY_JOB):
        raise HTTPException(404, "there is no such run, or you may not read it")
    corpus = run.form.get("corpus")
    if corpus not in corpora and run.state != "success":  # perhaps its name was mistyped
        outcome = "running" if run.active else "failed"
        return render(request, "dag_run.html", outcome=outcome, reason=why_stopped(run))
    experiment = id_at(run.requested_at)
    return RedirectResponse(link(request, "scalability", corpus=corpus, experiment=experiment))
