"""The page of a growing corpus's rounds, where its next seeds are struck."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, HTTPException, Query, Request, Response
from fastapi.responses import RedirectResponse

from termloom.bootcat import report
from termloom.bootcat.project import Project
from termloom.bootcat.settings import tidy_seeds
from termloom.config.jobs import BOOTCAT_JOB
from termloom.web.access import CurrentHost, CurrentUser, from_our_page
from termloom.web.host import Host
from termloom.web.parameters import (
    PageNumber,
)
from termloom.web.render import PAGE_ROWS, Paging, link, render


def may_read(host: CurrentHost, user: CurrentUser) -> None:
    if not host.may_see_runs(user, BOOTCAT_JOB):
        raise HTTPException(403, f"this page takes the right to read the runs of {BOOTCAT_JOB}")


def can_trigger(host: CurrentHost, user: CurrentUser) -> bool:
    return host.may_start(user, BOOTCAT_JOB)


router = APIRouter(dependencies=[Depends(may_read)])
CanTrigger = Annotated[bool, Depends(can_trigger)]


@router.get("/bootcat")
def rounds_page(
    request: Request,
    host: CurrentHost,
    editable: CanTrigger,
    name: str | None = None,
    run: str | None = None,
    number: Annotated[int | None, Query(alias="round", ge=1)] = None,
    page: PageNumber = 1,
) -> Response:
    if run and not name and (job_run := host.find_run(BOOTCAT_JOB, run)):
        name = job_run.form.get("name")
    names = list(host.grown_corpora())
    shared: dict[str, Any] = {"section": "bootcat", "names": names, "dag_id": BOOTCAT_JOB}
    if not names and not name:
        return render(request, "bootcat.html", **shared)
    project = _project(host, name or names[0])
    growth, rounds = project.require_growth(), project.rounds()
    upcoming = report.next_round(growth, rounds)
    listed = rounds if upcoming else rounds[:-1]
    shown = listed[min(number or len(listed), len(listed)) - 1]
    if shown["seeds"] is None:
        details = _review(project, shown)
    else:
        details = _round(project, rounds, shown["number"], page)
    return render(
        request,
        "bootcat.html",
        **shared,
        **details,
        name=project.name,
        growth=growth,
        rounds=listed,
        shown=shown,
        upcoming=upcoming,
        paused=upcoming and report.awaits_review(growth, upcoming),
        editable=editable,
    )


def _project(host: Host, name: str) -> Project:
    project = host.grown_corpora().get(name)
    if project is None:
        raise HTTPException(404, "no corpus of this name has begun to grow; see the DAG's runs")
    return project


def _review(project: Project, row: dict[str, Any]) -> dict[str, Any]:
    kept = project.read_seeds(row["number"])
    return {"offered": list(dict.fromkeys([*row["proposed"], *kept])), "kept": set(kept)}


def _round(project: Project, rounds: list[Any], number: int, page: int) -> dict[str, Any]:
    fates = report.outcomes(project, number)
    paging = Paging(page, sum(fates.values()))
    pages = project.rows(
        "SELECT url, address, title, query, outcome FROM pages WHERE round = ? "
        "ORDER BY rowid LIMIT ? OFFSET ?",
        number,
        PAGE_ROWS,
        paging.offset,
    )
    terms = report.new_terms(rounds, number)
    return {"fates": fates, "paging": paging, "pages": pages, "terms": terms}


@router.post("/bootcat/seeds", dependencies=[Depends(from_our_page)])
def review_seeds(
    request: Request,
    host: CurrentHost,
    editable: CanTrigger,
    name: str,
    number: Annotated[int, Query(alias="round")],
    strike: Annotated[list[str] | None, Form()] = None,
    add: Annotated[str, Form(max_length=10_000)] = "",
    go_on: Annotated[bool, Form()] = False,
) -> Response:
    if not editable:
        raise HTTPException(403, f"changing seeds takes the right to trigger {BOOTCAT_JOB}")
    project = _project(host, name)
    row = project.rounds()[-1]
    if row["number"] != number or row["seeds"] is not None:
        raise HTTPException(409, f"round {number} is not waiting to begin, so its seeds are fixed")
    kept = [seed for seed in _review(project, row)["offered"] if seed not in (strike or [])]
    try:
        seeds = tidy_seeds((*kept, *add.splitlines()))
    except ValueError as error:
        raise HTTPException(422, str(error)) from None
    if not seeds:
        raise HTTPException(422, "a round needs seeds; go back and keep some")
    project.write_seeds(number, seeds)
    if go_on:
        project.approve(number)
    return RedirectResponse(link(request, "bootcat", name=name, round=number), 303)
