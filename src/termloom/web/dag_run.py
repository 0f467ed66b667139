"""The Terms tab of a DAG run: its terms, or why it has none."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from termloom.config.corpus import DAG_PREFIX
from termloom.config.jobs import AUDIT_JOB, BOOTCAT_JOB
from termloom.store import reports, runs
from termloom.store.mongo import open_corpus
from termloom.web import access
from termloom.web.access import Corpora, CurrentHost, MongoUri
from termloom.web.render import link, render

router = APIRouter()


@router.get("/dag-run")
def dag_run_page(
    request: Request, host: CurrentHost, corpora: Corpora, uri: MongoUri, dag_id: str, run_id: str
) -> Response:
    if dag_id == AUDIT_JOB:
        return RedirectResponse(link(request, "quality"))
    if dag_id == BOOTCAT_JOB:
        return RedirectResponse(link(request, "bootcat", run=run_id))
    # Airflow shows a plugin's tab on the runs of every DAG.
    if not dag_id.startswith(DAG_PREFIX):
        return render(request, "dag_run.html", outcome="other")
    corpus = access.chosen_corpus(corpora, dag_id.removeprefix(DAG_PREFIX))

    with open_corpus(uri, corpus) as database:
        run = runs.latest_run(database, dag_run_id=run_id)
        published = run and runs.was_published(database, run["_id"])
        report = run and reports.find_report(database, run["_id"])
    if run and published:
        if not run.get("pruned"):
            return RedirectResponse(link(request, "", corpus=corpus, run=run["_id"]))
        outcome = "pruned"
    elif run and run["status"] in ("unchanged", "superseded"):
        outcome = run["status"]
    else:
        # Airflow knows better than our record whether a run was killed, or is being retried.
        job_run = host.find_run(dag_id, run_id)
        outcome = "running" if job_run and job_run.active else "failed"
    return render(request, "dag_run.html", outcome=outcome, corpus=corpus, run=run, report=report)
