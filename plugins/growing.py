"""The tasks that grow a corpus. Each imports its work only when it runs."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from airflow.sdk import Connection, get_current_context, task
from airflow.sdk.exceptions import AirflowNotFoundException

from termloom.config.home import Home
from termloom.errors import UsageError
from termloom.plugins.tasks import no_hopeless_retry

if TYPE_CHECKING:
    from termloom.bootcat.project import Project

DAG_ID = "termloom_bootcat"
BRAVE = "termloom_brave"
LONGEST_PAUSE = timedelta(days=30)
log = logging.getLogger(__name__)


@contextmanager
def _project() -> Iterator[Project]:
    from termloom.services.grown import named_project

    with no_hopeless_retry():
        yield named_project(Home.default(), get_current_context()["params"]["name"])


@task
def prepare(fields: list[str]) -> None:
    from termloom.bootcat import rounds
    from termloom.services import grown

    home, params = Home.default(), dict(get_current_context()["params"])
    # A run's conf may hold more than the form, but must not choose files for the task to read.
    filled = {name: _without_blank_lines(params[name]) for name in fields}
    given = {name: value for name, value in filled.items() if value not in (None, "", [])}
    if not params["everyday"]:
        del given["everyday"]
    with _project() as project:
        if "reference" in given:
            given["reference"] = str(grown.named_project(home, given["reference"]).documents)
        growth = rounds.settings_for(project, given)
        # Or whoever may trigger the DAG could have an API key sent to them.
        if "search_url" in given and growth.provider != "searxng":
            raise UsageError("only the provider searxng takes a server; leave it empty")
        grown.corpus_file(home, project.name, project)
        rounds.prepare(project, growth)


def _without_blank_lines(value: Any) -> Any:
    return [line.strip() for line in value if line.strip()] if isinstance(value, list) else value


# Between its looks at a paused corpus, the task holds no worker.
@task.sensor(mode="reschedule", poke_interval=15, timeout=LONGEST_PAUSE.total_seconds())
def grow() -> bool:
    from termloom.bootcat import report, rounds

    with _project() as project:
        growth = project.require_growth()
        if growth.provider == "brave":
            _use_brave_connection()
        for number in rounds.grow(project, growth):
            log.info("%s", report.summary(project, number))
        upcoming = report.next_round(growth, project.rounds())
    if upcoming:
        log.info("The seeds of round %d await review on the BootCaT page.", upcoming["number"])
    return upcoming is None


def _use_brave_connection() -> None:
    from termloom.bootcat.providers.brave import KEY_VARIABLE

    with suppress(AirflowNotFoundException):
        os.environ[KEY_VARIABLE] = Connection.get(BRAVE).password or ""


@task
def register() -> None:
    from termloom.services import grown

    with _project() as project:
        file = grown.register(Home.default(), project.name, project, project.require_growth())
    log.info("Saved %s. Its refresh DAG appears within a minute or two.", file)
