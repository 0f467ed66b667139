"""The tasks that grow a corpus. Each imports its work only when it runs."""

from __future__ import annotations

import logging
import os
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from airflow.sdk import Connection, get_current_context, task
from airflow.sdk.exceptions import AirflowNotFoundException

from termloom.config.home import Home
from termloom.errors import TermloomError, UsageError
from termloom.plugins.failures import reporting_failure
from termloom.plugins.tasks import filled_in

if TYPE_CHECKING:
    from termloom.bootcat.project import Project

BRAVE = "termloom_brave"
LONGEST_PAUSE = timedelta(days=30)
log = logging.getLogger(__name__)


def _project() -> Project:
    from termloom.bootcat.named import named_project

    return named_project(Home.default(), get_current_context()["params"]["name"])


@task
@reporting_failure()
def prepare(fields: list[str]) -> None:
    from termloom.bootcat import named, rounds
    from termloom.pipeline.removal import refuse_old_data
    from termloom.plugins import connections

    home = Home.default()
    # Only the form's fields are read, so a run's conf cannot choose files for the task to open.
    given = filled_in(get_current_context()["params"], fields)
    project = _project()
    if "reference" in given:
        given["reference"] = str(named.named_project(home, given["reference"]).documents)
    growth = rounds.settings_for(project, given)
    # Otherwise anyone who may trigger the DAG could have an API key sent to their server.
    if "search_url" in given and growth.provider != "searxng":
        raise UsageError("only the provider searxng takes a server; leave “SearXNG server” empty")
    named.corpus_file(home, project.name, project)
    stores = connections.mongo_uri, connections.lake_root
    refuse_old_data(home, project.name, *stores, "choose another name")
    rounds.prepare(project, growth)


# As a sensor, the task frees its worker while the corpus waits for review.
@task.sensor(mode="reschedule", poke_interval=15, timeout=LONGEST_PAUSE.total_seconds())
@reporting_failure()
def grow() -> bool:
    from termloom.bootcat import report, rounds

    project = _project()
    growth = project.require_growth()
    if growth.provider == "brave" and report.next_round(growth, project.rounds()):
        _use_brave_connection()
    for number in rounds.grow(project, growth):
        log.info("%s", report.summary(project, number))
    upcoming = report.next_round(growth, project.rounds())
    # Time out just before the sensor does, because its timeout gives the page no reason to show.
    began = get_current_context()["dag_run"].start_date
    if upcoming and began and datetime.now(UTC) - began > LONGEST_PAUSE:
        raise TermloomError(f"the seeds were not reviewed within {LONGEST_PAUSE.days} days")
    if upcoming:
        log.info("The seeds of round %d await review on the BootCaT page.", upcoming["number"])
    return upcoming is None


def _use_brave_connection() -> None:
    from termloom.bootcat.providers.brave import KEY_VARIABLE

    with suppress(AirflowNotFoundException):
        os.environ[KEY_VARIABLE] = Connection.get(BRAVE).password or ""
    if not os.environ.get(KEY_VARIABLE):
        raise TermloomError(
            f"Brave needs an API key; in Airflow, add a connection {BRAVE} with it as the password"
        )


@task
@reporting_failure()
def register() -> None:
    from termloom.bootcat import named

    project = _project()
    file = named.register(Home.default(), project.name, project, project.require_growth())
    log.info("Saved %s. Its refresh DAG appears within a minute or two.", file)
