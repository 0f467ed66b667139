"""Whether a corpus needs someone's attention. The pages, the API and `status` all ask here."""

from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from croniter import croniter

from termloom.config.jobs import refresh_job
from termloom.errors import TermloomError, UnavailableError
from termloom.store import runs
from termloom.store.mongo import Database, Document, open_corpus
from termloom.web.host import Host, JobRun, Timetable, why_stopped
from termloom.web.refreshes import recent_refreshes

# A working scheduler starts a run within seconds.
TIME_TO_START = timedelta(minutes=5)
# A slow corpus gets twice the time of its published run instead.
TIME_TO_END = timedelta(hours=3)
_RUNS_READ = 10  # enough to see past those that are queued or running


@dataclass(frozen=True)
class LastRefresh:
    status: str  # that of a run's record, or "ended well" if only the host could be asked
    started_at: datetime
    ended_at: datetime
    reason: str | None = None
    dag_run_id: str | None = None


@dataclass(frozen=True)
class Overdue:
    due_at: datetime
    reason: str


@dataclass(frozen=True)
class Health:
    fault: str | None = None  # why the corpus file cannot be read
    last_refresh: LastRefresh | None = None  # the last one that has ended
    running: bool = False
    overdue: Overdue | None = None
    undelivered: str | None = None  # why the last notification did not arrive
    unreadable: str | None = None  # why MongoDB's records could not be read

    @property
    def state(self) -> Literal["ok", "failed", "overdue", "unknown"]:
        if self.fault or (self.last_refresh and self.last_refresh.status == "failed"):
            return "failed"
        return "overdue" if self.overdue else "unknown" if self.unreadable else "ok"

    def as_json(self) -> dict[str, Any]:
        return {"state": self.state, **asdict(self)}


def health_of_corpora(host: Host, names: list[str], down: str | None = None) -> dict[str, Health]:
    """The health of each corpus. `down` says why MongoDB is not worth asking, if that is known."""
    found = {}
    for name in names:
        problem = down
        if not down:
            try:
                with open_corpus(host.mongo_uri(), name) as database:
                    found[name] = corpus_health(database, host, name)
                continue
            except TermloomError as error:
                problem = str(error)
                # Each further try would wait some seconds for the same answer.
                down = problem if isinstance(error, UnavailableError) else None
        found[name] = replace(corpus_health(None, host, name), unreadable=problem)
    return found


def corpus_health(
    database: Database | None, host: Host, corpus: str, now: datetime | None = None
) -> Health:
    """`database` is None while MongoDB is down. The host's runs are then all there is to go by."""
    schedule = host.schedule(corpus)
    running, began = schedule.active is not None, None
    if database is None:
        found = host.recent_runs(refresh_job(corpus), _RUNS_READ)
        last, published = next((_from_host(run) for run in found if not run.active), None), None
    else:
        records = recent_refreshes(database, host, corpus, _RUNS_READ)
        last = next((_from_record(run) for run in records if run["status"] != "running"), None)
        published = runs.published_record(database)
        began = next((run["started_at"] for run in records if run["status"] == "running"), None)
        running = running or began is not None
    late = None
    if (database is not None or last) and (timetable := host.timetable(corpus)):
        took = _duration(_from_record(published)) if published else timedelta()
        last_end = last.ended_at if last else None
        late = overdue(timetable, last_end, took, now or datetime.now(UTC), began)
    return Health(schedule.fault, last, running, late, host.undelivered(corpus))


def overdue(
    timetable: Timetable,
    last_end: datetime | None,
    usual_time: timedelta,
    now: datetime,
    began: datetime | None = None,
) -> Overdue | None:
    """Why the next scheduled refresh after `last_end` is late, or None if it is not.

    `began` is when the refresh that is under way got its turn.
    """
    due = _next_time(timetable, after=max(timetable.since, last_end or timetable.since))
    deadline = due + TIME_TO_START
    if not timetable.scheduler_runs:
        reason = "Airflow's scheduler is not running; start it, as `termloom up` does"
    elif timetable.paused:
        reason = "its DAG is paused; switch it on in Airflow, or set `schedule: none`"
    elif timetable.active:
        # Waiting behind other corpora does not count, as long as their tasks keep ending.
        start = max(due, timetable.arrived, began or timetable.queue_moved or due)
        deadline = start + max(TIME_TO_END, 2 * usual_time)
        reason = "a run is still queued or running; open it in Airflow to see what it waits for"
    else:
        deadline = max(due, timetable.arrived) + TIME_TO_START
        reason = "Airflow has not started it; see the logs of the scheduler and the DAG processor"
    return Overdue(due, reason) if now > deadline else None


def _next_time(timetable: Timetable, after: datetime) -> datetime:
    """A cron line gives local time, whose offset from UTC changes with daylight saving."""
    clock = after.astimezone(timetable.zone).replace(tzinfo=None)
    due = croniter(timetable.cron, clock).get_next(datetime).replace(tzinfo=timetable.zone)
    # On the nights when the clock changes, a time has two readings. Take the later.
    return datetime.fromtimestamp(max(due.replace(fold=f).timestamp() for f in (0, 1)), UTC)


def _duration(refresh: LastRefresh) -> timedelta:
    return refresh.ended_at - refresh.started_at


def _from_record(record: Document) -> LastRefresh:
    began = record["started_at"]
    ended = record.get("ended_at") or began  # a run that was killed has recorded no end
    return LastRefresh(
        record["status"], began, ended, record.get("reason"), record.get("dag_run_id")
    )


def _from_host(run: JobRun) -> LastRefresh:
    status, reason = ("failed", why_stopped(run)) if run.state == "failed" else ("ended well", None)
    return LastRefresh(status, run.started_at, run.ended_at or run.started_at, reason, run.id)
