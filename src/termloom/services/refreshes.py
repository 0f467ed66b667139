"""Triggering a corpus's DAG and following it, through Airflow's REST API."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import quote

import httpx

from termloom.config.corpus import FAULT_TAG
from termloom.config.jobs import refresh_job
from termloom.errors import TermloomError, UnavailableError
from termloom.services.accounts import ADMIN
from termloom.services.airflow import Airflow
from termloom.services.processes import wait_until

PARSE_SECONDS = 180
POLL_SECONDS = 1
Json = dict[str, Any]


class Api:
    def __init__(self, airflow: Airflow) -> None:
        self.airflow = airflow
        self._http = httpx.Client(base_url=airflow.address, timeout=60, trust_env=False)
        self._log_in()

    def call(self, method: str, path: str, body: Json | None = None) -> Json:
        """The answer to a request, or nothing if there is no such thing."""
        answer = self._send(method, f"/api/v2/{path}", body)
        if answer.status_code in (401, 403):  # a login lasts a day, and a refresh may take longer
            self._log_in()
            answer = self._send(method, f"/api/v2/{path}", body)
        return {} if answer.status_code in (204, 404) else self._content(answer)

    def ask_pages(self, path: str) -> Json:
        """An answer of Termloom's own API, which Airflow serves."""
        return self._content(self._send("GET", f"/termloom/api/{path}", None))

    def _log_in(self) -> None:
        # While the API server is being restarted, another program may hold its port.
        if not self.airflow.serves_api:
            raise self._unavailable()
        login = {"username": ADMIN, "password": self.airflow.password()}
        token = self._content(self._send("POST", "/auth/token", login))["access_token"]
        self._http.headers["Authorization"] = f"Bearer {token}"

    def _send(self, method: str, path: str, body: Json | None) -> httpx.Response:
        try:
            return self._http.request(method, path, json=body)
        except httpx.TransportError:
            raise self._unavailable() from None

    def _unavailable(self) -> UnavailableError:
        return UnavailableError(
            f"Airflow at {self.airflow.address} does not answer; start it with `termloom up`"
        )

    def _content(self, answer: httpx.Response) -> Json:
        if answer.is_error:
            raise TermloomError(
                f"Airflow answered {answer.status_code} ({' '.join(answer.text.split())[:200]}); "
                f"see {self.airflow.daemons[-1].log}"
            )
        return dict(answer.json())


@dataclass(frozen=True)
class Task:
    name: str
    state: str | None
    seconds: float
    attempt: int


@dataclass(frozen=True)
class Refresh:
    api: Api
    path: str

    @classmethod
    def trigger(cls, airflow: Airflow, corpus_name: str, params: Json) -> "Refresh":
        api, dag = Api(airflow), f"dags/{refresh_job(corpus_name)}"
        if _up_to_date(api, dag)["is_paused"]:
            raise TermloomError(
                f"{corpus_name} is paused in Airflow; switch it on at {airflow.address}/{dag}"
            )
        # SQLite's clock has whole seconds, so a run that is due within this one would have to wait.
        now = datetime.now(UTC)
        due = now.replace(microsecond=0) - timedelta(microseconds=1)
        asked = {"logical_date": None, "run_after": due.isoformat(), "conf": params}
        # Airflow would name the run after `due`, and so refuse another one in the same second.
        asked["dag_run_id"] = f"manual__{now.isoformat()}"
        run = api.call("POST", f"{dag}/dagRuns", asked)
        return cls(api, f"{dag}/dagRuns/{quote(run['dag_run_id'], safe='')}")

    @property
    def page(self) -> str:
        return f"{self.api.airflow.address}/{self.path.replace('/dagRuns/', '/runs/')}"

    @property
    def state(self) -> str:
        return str(self.api.call("GET", self.path).get("state", "deleted"))

    def tasks(self) -> list[Task]:
        rows = self.api.call("GET", f"{self.path}/taskInstances?order_by=end_date&limit=100")
        return [
            Task(row["task_id"], row["state"], row["duration"] or 0, row["try_number"])
            for row in rows.get("task_instances", [])
        ]

    def follow(self, check: Callable[[], None]) -> Iterator[list[Task]]:
        """Yield the tasks' states at each poll until the run ends.

        `check` is called between polls. It should raise an error if the run can no longer end.
        """
        while True:
            try:
                ended, tasks = self._poll()
            except UnavailableError:  # the run goes on while the API server is being restarted
                check()
                wait_until(self.api.airflow.ready, self.api.airflow.daemons)
                continue
            yield tasks
            if ended:
                return
            time.sleep(POLL_SECONDS)
            check()

    def _poll(self) -> tuple[bool, list[Task]]:
        """Whether the run has ended, and its tasks. Each request takes CPU from the run itself."""
        tasks = self.tasks()
        if any(task.state == "running" for task in tasks) or self.state in ("queued", "running"):
            return False, tasks
        return True, self.tasks()  # they may have changed since they were read

    def counts(self, task: str) -> Json:
        entry = self.api.call("GET", f"{self.path}/taskInstances/{task}/xcomEntries/return_value")
        return dict(entry["value"])

    def cause(self, task: Task) -> str:
        """Why a task failed, from its log."""
        log = self.api.call("GET", f"{self.path}/taskInstances/{task.name}/logs/{task.attempt}")
        advice = f"see {self.page}/tasks/{task.name}"
        for entry in reversed(log.get("content", [])):
            if entry.get("error_detail"):
                error = entry["error_detail"][0]
                line = error["exc_value"].strip().partition("\n")[0]
                if error["exc_type"] in ("AirflowFailException", "UnavailableError"):
                    return str(line)
                return f"{error['exc_type']}: {line[:300]}; {advice}"
        return f"it was stopped; {advice}"


def refuse_while_refreshing(airflow: Airflow, corpus_name: str) -> None:
    api, dag = Api(airflow), f"dags/{refresh_job(corpus_name)}"
    if api.call("GET", f"{dag}/dagRuns?state=queued&state=running").get("total_entries"):
        raise TermloomError(
            f"a refresh of {corpus_name} is in progress; let it end, or mark it as failed at "
            f"{airflow.address}/{dag}"
        )


def forget_runs(airflow: Airflow, corpus_name: str) -> None:
    """Delete Airflow's records of a corpus's DAG, so that a new corpus of that name has none."""
    Api(airflow).call("DELETE", f"dags/{refresh_job(corpus_name)}")
    airflow.reread_corpora()


def _up_to_date(api: Api, dag: str) -> Json:
    """Wait until the DAG reflects the corpus file as it is now."""
    asked = time.time()
    changed = min(asked, api.airflow.corpora_changed_at())
    while time.time() < asked + PARSE_SECONDS:
        found = api.call("GET", dag)
        if found.get("last_parsed_time") and not found["is_stale"]:
            ended = datetime.fromisoformat(found["last_parsed_time"]).timestamp()
            # An error can be fixed without editing the corpus file, for example by restoring a file
            # of stop words. So a DAG that reports an error must be parsed again.
            faulty = any(tag["name"] == FAULT_TAG for tag in found["tags"])
            if ended - (found["last_parse_duration"] or 0) > (asked if faulty else changed):
                return found
        api.airflow.reread_corpora()
        time.sleep(0.5)
    raise TermloomError(f"Airflow has not loaded the corpus; see {api.airflow.daemons[1].log}")
