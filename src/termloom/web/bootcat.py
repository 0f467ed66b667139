"""The BootCaT page: the rounds of a growing corpus, and the review of its next seeds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Form, HTTPException, Query, Request, Response
from fastapi.responses import RedirectResponse

from termloom.bootcat import report
from termloom.bootcat.project import Project, Row
from termloom.bootcat.settings import tidy_seeds
from termloom.config.jobs import BOOTCAT_JOB
from termloom.web.access import CurrentHost, CurrentUser, from_our_page
from termloom.web.host import JobRun, why_stopped
from termloom.web.parameters import PageNumber
from termloom.web.render import PAGE_ROWS, Paging, link, render

RECENT_RUNS = 100


def may_read(host: CurrentHost, user: CurrentUser) -> None:
    if not host.may_see_runs(user, BOOTCAT_JOB):
        raise HTTPException(403, f"this page takes the right to read the runs of {BOOTCAT_JOB}")


router = APIRouter(dependencies=[Depends(may_read)])


@dataclass(frozen=True)
class Activity:
    """What became of the latest attempt to grow a corpus, by the DAG or by the command."""

    state: Literal["running", "failed", "idle"]
    reason: str | None = None
    run_id: str | None = None

    @classmethod
    def of(cls, project: Project | None, run: JobRun | None) -> "Activity":
        if (run and run.active) or (project and project.is_running):
            return cls("running")
        attempt = project.last_attempt if project else None
        if attempt and not (run and run.ended_at and run.ended_at > attempt.started_at):
            return cls("failed", attempt.failure) if attempt.failure else cls("idle")
        if run and run.state == "failed":
            return cls("failed", why_stopped(run), run.id)
        return cls("idle")


class GrownCorpora:
    """The corpora on this page: those that have begun, and those whose run could not begin."""

    def __init__(self, request: Request, host: CurrentHost, user: CurrentUser) -> None:
        self.request = request
        self.editable = host.may_start(user, BOOTCAT_JOB)
        self.projects = {name: p for name, p in host.grown_corpora().items() if p.growth}
        oldest_first = reversed(host.recent_runs(BOOTCAT_JOB, RECENT_RUNS))
        self.runs = {run.form["name"]: run for run in oldest_first if "name" in run.form}
        unfinished = [name for name, run in self.runs.items() if run.state != "success"]
        self.names = sorted({*self.projects, *unfinished})

    def project(self, name: str) -> Project:
        if name not in self.projects:
            raise HTTPException(404, "no corpus of this name has begun to grow")
        return self.projects[name]

    def page(
        self, name: str | None, number: int | None, page: int = 1, status: int = 200, **form: Any
    ) -> Response:
        """`form` holds what the user had entered, when the form is shown again with a problem."""
        values: dict[str, Any] = {"name": name, "names": self.names, "editable": self.editable}
        if name:
            values["activity"] = Activity.of(self.projects.get(name), self.runs.get(name))
            if name in self.projects or name not in self.names:
                values |= _rounds(self.project(name), number, page)
        values |= {"section": "bootcat", "dag_id": BOOTCAT_JOB, **form}
        return render(self.request, "bootcat.html", status, **values)


Grown = Annotated[GrownCorpora, Depends()]


@router.get("/bootcat")
def rounds_page(
    grown: Grown,
    host: CurrentHost,
    name: str | None = None,
    run: str | None = None,
    number: Annotated[int | None, Query(alias="round", ge=1)] = None,
    page: PageNumber = 1,
) -> Response:
    if run and not name and (job_run := host.find_run(BOOTCAT_JOB, run)):
        name = job_run.form.get("name")
    return grown.page(name or next(iter(grown.names), None), number, page)


@router.post("/bootcat/seeds", dependencies=[Depends(from_our_page)])
def review_seeds(
    request: Request,
    grown: Grown,
    name: str,
    number: Annotated[int, Query(alias="round")],
    strike: Annotated[Sequence[str], Form()] = (),
    add: Annotated[str, Form(max_length=10_000)] = "",
    go_on: Annotated[bool, Form()] = False,
    stop_pausing: Annotated[bool, Form()] = False,
) -> Response:
    if not grown.editable:
        raise HTTPException(403, f"changing seeds takes the right to trigger {BOOTCAT_JOB}")
    project = grown.project(name)
    row = project.rounds()[-1]
    if row["number"] != number or row["seeds"] is not None:
        problem = f"round {number} has already begun, so your changes to its seeds were not saved"
        return grown.page(name, None, status=409, problem=problem)
    kept = [seed for seed in _seeds_to_review(project, row)["offered"] if seed not in strike]
    try:
        seeds = tidy_seeds((*kept, *add.splitlines()))
        if not seeds:
            raise ValueError("a round needs at least one seed; keep one, or type a new one")
    except ValueError as error:
        return grown.page(name, number, status=422, problem=str(error), kept=kept, typed=add)
    project.write_seeds(number, seeds)
    if stop_pausing:
        project.save_growth(project.require_growth().model_copy(update={"pause": False}))
    if go_on or stop_pausing:
        project.approve(number)
    return RedirectResponse(link(request, "bootcat", name=name, round=number), 303)


def _rounds(project: Project, number: int | None, page: int) -> dict[str, Any]:
    growth, rounds = project.require_growth(), project.rounds()
    upcoming = report.next_round(growth, rounds)
    listed = rounds if upcoming else rounds[:-1]
    shown = listed[min(number or len(listed), len(listed)) - 1]
    if shown["seeds"] is None:
        details = _seeds_to_review(project, shown)
    else:
        details = _results(project, rounds, shown["number"], page)
    paused = upcoming and report.awaits_review(growth, upcoming)
    state = {"growth": growth, "upcoming": upcoming, "paused": paused}
    return details | state | {"rounds": listed, "shown": shown}


def _seeds_to_review(project: Project, row: Row) -> dict[str, Any]:
    kept = project.read_seeds(row["number"])
    return {"offered": list(dict.fromkeys([*row["proposed"], *kept])), "kept": set(kept)}


def _results(project: Project, rounds: list[Row], number: int, page: int) -> dict[str, Any]:
    outcomes = report.outcomes(project, number)
    paging = Paging(page, sum(outcomes.values()))
    pages = project.rows(
        "SELECT url, address, title, query, outcome FROM pages WHERE round = ? "
        "ORDER BY rowid LIMIT ? OFFSET ?",
        number,
        PAGE_ROWS,
        paging.offset,
    )
    terms = report.new_terms(rounds, number)
    return {"outcomes": outcomes, "paging": paging, "pages": pages, "terms": terms}
