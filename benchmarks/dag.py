"""Where a refresh's time goes under Airflow, on a platform that has just started and then again.

Airflow adds the time in which no stage runs, connecting to Spark included. Its servers also take
CPU while stages do.
"""

from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.harness import abstracts, print_table, write_jsonl
from termloom.config.corpus import save_corpus
from termloom.config.home import Home
from termloom.pipeline.corpus import Corpus
from termloom.services.platform import Platform
from termloom.services.refreshes import Refresh

NAME = "pubmed"
TOTALS = ["Run", "Whole run", "Some stage running", "Airflow adds", "CPU of Airflow's servers"]
TASK_COLUMNS = [
    f"{state}: {column}"
    for state in ("Cold", "Warm")
    for column in ("wait before", "by Airflow's record", "in the stage")
]


def main(data, sizes=(25_000, 200)):
    totals = []
    for size in sizes:
        with platform_with(abstracts(data, size)) as platform:
            (cold, cold_total), (warm, warm_total) = refresh(platform), refresh(platform)
        if size == max(sizes):
            print_table(
                [f"Task, {size:,} abstracts", *TASK_COLUMNS],
                [[f"`{task}`", *_shown(cold[task] + warm[task])] for task in cold],
            )
        totals += [
            [f"{size:,} abstracts, {state}", *_shown(total)]
            for state, total in (("cold", cold_total), ("warm", warm_total))
        ]
    print_table(TOTALS, totals)


@contextmanager
def platform_with(rows):
    """A new platform that knows these documents as the corpus NAME."""
    with TemporaryDirectory() as folder:
        source = write_jsonl(rows, Path(folder) / "abstracts.jsonl")
        home = Home(Path(folder).resolve() / "home")
        save_corpus(home, Corpus(name=NAME, sources=[str(source)], schedule=None), replace=False)
        platform = Platform(home)
        try:
            platform.up()
            yield platform
        finally:
            platform.down()


def refresh(platform):
    """Each task's seconds, and the run's, from its trigger to its end."""
    cpu = _servers_cpu(platform)
    run = Refresh.trigger(platform.airflow, NAME, {"full": True})
    *_, tasks = run.follow(lambda: platform.require(*platform.services))
    cpu = _servers_cpu(platform) - cpu
    for task in tasks:
        if task.state == "failed" or task.attempt > 1:
            raise RuntimeError(f"{task.name} failed or was retried: {run.cause(task)}")

    record = run.api.call("GET", run.path)
    triggered, ended = _moment(record["queued_at"]), _moment(record["end_date"])
    rows = run.api.call("GET", f"{run.path}/taskInstances?order_by=start_date")["task_instances"]
    ends = {row["task_id"]: _moment(row["end_date"]) for row in rows}
    graph = run.api.call("GET", f"dags/{record['dag_id']}/tasks")["tasks"]
    seconds, stages = {}, []
    for row in rows:
        name = row["task_id"]
        before = [ends[task["task_id"]] for task in graph if name in task["downstream_task_ids"]]
        wait = _moment(row["start_date"]) - max(before, default=triggered)
        inside = run.counts(name)["stage_seconds"]
        seconds[name] = [wait, row["duration"], inside]
        stages.append((ends[name] - inside, ends[name]))  # a task ends just after its stage
    whole, busy = ended - triggered, _covered(stages)
    return seconds, [whole, busy, whole - busy, cpu]


def _covered(spans):
    total = reached = 0
    for start, end in sorted(spans):
        total += max(0, end - max(start, reached))
        reached = max(reached, end)
    return total


def _servers_cpu(platform):
    """The scheduler's children's children are the tasks, which are left out."""
    scheduler, processor, api = (psutil.Process(daemon.pid) for daemon in platform.airflow.daemons)
    own = [each.cpu_times() for each in (scheduler, *scheduler.children(), processor, api)]
    parsing = processor.cpu_times()
    return sum(t.user + t.system for t in own) + parsing.children_user + parsing.children_system


def _moment(text):
    return datetime.fromisoformat(text).timestamp()


def _shown(seconds):
    return [f"{value:.1f} s" for value in seconds]
