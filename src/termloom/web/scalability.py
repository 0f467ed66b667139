"""The page of scalability experiments: mean ± standard deviation, as a table and a chart."""

from dataclasses import dataclass
from math import ceil, floor, log10
from statistics import fmean, stdev
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response

from termloom.store import experiments
from termloom.web.access import Corpora, CorpusName, MongoUri
from termloom.web.render import render

HISTORY = 30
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
    corpora: Corpora,
    corpus: CorpusName,
    uri: MongoUri,
    experiment: str | None = None,
) -> Response:
    history = experiments.latest(uri, [corpus], HISTORY)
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
    )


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
