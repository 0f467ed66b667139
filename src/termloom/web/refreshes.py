"""How a corpus's refreshes ended, from MongoDB's records and the host's runs together.

MongoDB alone does not know. A run that was killed is still recorded as running, and one that
failed while MongoDB was down has no record at all.
"""

from typing import Annotated

from fastapi import Depends

from termloom.config.jobs import id_at, refresh_job
from termloom.store import local_runs, runs
from termloom.store.mongo import Database, Document, open_corpus
from termloom.web.access import CorpusName, CurrentHost, MongoUri
from termloom.web.host import Host, JobRun, why_stopped


def recent_refreshes(database: Database, host: Host, corpus: str, limit: int) -> list[Document]:
    """Records of runs, latest first."""
    failed = [run for run in host.recent_runs(refresh_job(corpus), limit) if run.state == "failed"]
    found = [corrected(database, host, corpus, run) for run in runs.latest_runs(database, limit)]
    found += [_as_record(run) for run in failed if not _is_recorded(database, run)]
    return sorted(found, key=lambda run: run["_id"], reverse=True)[:limit]


def latest_refresh(database: Database, host: Host, corpus: str) -> Document | None:
    # The host's latest run may be one that is only queued, so look one further back.
    return next(iter(recent_refreshes(database, host, corpus, 2)), None)


def refresh_of(database: Database, host: Host, corpus: str, job_run_id: str) -> Document | None:
    """The record of one of the host's runs. None if that run has not got far enough for one."""
    if record := runs.latest_run(database, dag_run_id=job_run_id):
        return corrected(database, host, corpus, record)
    job_run = host.find_run(refresh_job(corpus), job_run_id)
    return _as_record(job_run) if job_run and not job_run.active else None


def corrected(database: Database, host: Host, corpus: str, record: Document) -> Document:
    """The record, with its true status if it says "running" and the run has ended."""
    job_run_id = record.get("dag_run_id")
    if record["status"] == "running" and local_runs.has_died(record):
        if runs.was_published(database, record["_id"]):
            return record | {"status": "published"}
        return record | {"status": "failed", "reason": local_runs.STOPPED}
    if record["status"] != "running" or not job_run_id:
        return record
    job_run = host.find_run(refresh_job(corpus), job_run_id)
    # Read it again, since the run may have ended well while we asked the host.
    last_try = runs.latest_run(database, dag_run_id=job_run_id) or record
    if runs.was_published(database, record["_id"]):
        return record | {"status": "published"}
    if last_try["_id"] != record["_id"]:
        return record | {"status": "failed", "reason": "the run was stopped and started again"}
    if last_try["status"] != "running" or (job_run and job_run.active):
        return last_try
    return record | {"status": "failed", "reason": why_stopped(job_run)}


def _is_recorded(database: Database, job_run: JobRun) -> bool:
    record = runs.latest_run(database, dag_run_id=job_run.id)
    # An older record is of an earlier try, from before the run was cleared.
    return record is not None and record["_id"] >= id_at(job_run.started_at)


def _as_record(job_run: JobRun) -> Document:
    return {
        "_id": id_at(job_run.started_at),
        "dag_run_id": job_run.id,
        "status": "failed",
        "reason": why_stopped(job_run),
        "started_at": job_run.started_at,
        "ended_at": job_run.ended_at,
    }


def _latest(host: CurrentHost, uri: MongoUri, corpus: CorpusName) -> Document | None:
    with open_corpus(uri, corpus) as database:
        return latest_refresh(database, host, corpus)


LatestRefresh = Annotated[Document | None, Depends(_latest)]
