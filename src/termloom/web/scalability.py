"""The page of scalability experiments: mean ± standard deviation, as a table and a chart."""

from dataclasses import dataclass
from math import ceil, floor, log10
from statistics import fmean, stdev
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response

from termloom.config.jobs import SCALABILITY_JOB, id_at
from termloom.store import experiments
from termloom.web.access import Corpora, CorpusName, CurrentHost, MongoUri
from termloom.web.host import Host, why_stopped
from termloom.web.render import render

HISTORY = 30
RECENT_RUNS = 200  # of all corpora
router = APIRouter()


@dataclass(frozen=True)
class Spread:
    mean: float
    deviation: float

    @classmethod
    def of(cls, seconds: list[float]) -> "Spread":
        return cls(fmean(seconds), stdev(seconds) if len(seconds) > 1 else 0.0)


@router.get("/scalability")
def scalability_page(
    request: Request,
    host: CurrentHost,
    corpora: Corpora,
    corpus: CorpusName,
    uri: MongoUri,
    experiment: str | None = None,
) -> Response:
    history = _history(host, uri, corpus)
    shown = next((past for past in history if experiment in (None, past["_id"])), None)
    if experiment and shown is None:
        raise HTTPException(404, "there is no such experiment; choose one from the history")
    rows = [_row(int(size), result) for size, result in (shown or {}).get("results", {}).items()]
    highest = max((s.mean + s.deviation for row in rows for s in row["stages"].values()), default=1)
    return render(
        request,
        "scalability.html",
        corpora=corpora,
        corpus=corpus,
        section="scalability",
        history=history,
        shown=shown,
        rows=sorted(rows, key=lambda row: row["size"]),
        ticks=_ticks(highest),
        document_ticks=_ticks(max([5, *(row["documents"] for row in rows)])),
        job=SCALABILITY_JOB,
    )


def _history(host: Host, uri: str, corpus: str) -> list[dict[str, Any]]:
    """The experiments, latest first, including those that failed before anything was stored."""
    runs = {
        id_at(run.requested_at): run
        for run in host.recent_runs(SCALABILITY_JOB, RECENT_RUNS)
        if run.form.get("corpus") == corpus
    }
    found = {name: {"_id": name, "started_at": run.started_at} for name, run in runs.items()}
    found |= {stored["_id"]: stored for stored in experiments.latest(uri, [corpus], HISTORY)}
    history: list[dict[str, Any]] = [found[name] for name in sorted(found, reverse=True)[:HISTORY]]
    for experiment in history:
        run = runs.get(experiment["_id"])
        experiment["run_id"] = run and run.id
        if experiment.get("state") != "finished":
            failed = {"state": "failed", "reason": why_stopped(run)}
            experiment |= {"state": "running"} if run and run.active else failed
    return history


def _row(size: int, result: dict[str, Any]) -> dict[str, Any]:
    runs = result["seconds"]
    stages = {stage: Spread.of([run[stage] for run in runs]) for stage in runs[0]}
    total = Spread.of([sum(run.values()) for run in runs])
    return result | {"size": size, "stages": stages, "total": total}


def _ticks(highest: float) -> list[float]:
    """Round values from 0 to at least `highest`."""
    power = 10.0 ** floor(log10(highest / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if 5 * power * factor >= highest)
    return [step * number for number in range(ceil(highest / step) + 1)]
