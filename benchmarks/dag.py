"""A full refresh under Airflow beside `extract`, and where its time goes.

Airflow adds the time in which no stage runs, connecting to Spark included.
"""

from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import TERMLOOM, abstracts, measure, print_table, write_jsonl
from termloom.config.corpus import save_corpus
from termloom.config.home import Home
from termloom.pipeline.corpus import Corpus
from termloom.services.platform import Platform
from termloom.services.refreshes import Refresh

NAME = "pubmed"
WARM_RUNS = 3


@dataclass(frozen=True)
class Timed:
    whole: float  # the seconds from the trigger to the end
    in_stages: float  # those in which some stage was running
    tasks: dict[str, list[float]]  # each task's wait, its time by Airflow's record, and its stage's


def main(data, sizes=(25_000, 12_000, 200)):
    rows = []
    with TemporaryDirectory() as folder, new_platform() as platform:
        for size in sizes:
            source = write_jsonl(abstracts(data, size), Path(folder) / f"{size}.jsonl")
            command = [*TERMLOOM, "extract", source, "--top", "all", "--format", "jsonl"]
            extract, name = measure(command, repeats=3).seconds, f"{NAME}-{size}"
            add_corpus(platform, source, name)
            runs = {} if rows else {"cold": refresh(platform, name)}
            warm = (refresh(platform, name) for _ in range(WARM_RUNS))
            runs["warm"] = sorted(warm, key=attrgetter("whole"))[WARM_RUNS // 2]
            if not rows:
                print_table(
                    [
                        f"Task, {size:,} abstracts",
                        "Wait before",
                        "By Airflow's record",
                        "In the stage",
                    ],
                    [[f"`{task}`", *_shown(*times)] for task, times in runs["warm"].tasks.items()],
                )
            rows += [
                [
                    f"{size:,} abstracts, {state}",
                    *_shown(run.whole, run.whole - run.in_stages, extract),
                    f"{run.whole / extract:.1f}×",
                ]
                for state, run in runs.items()
            ]
    print_table(["Run", "Whole run", "Airflow adds", "`extract`", "Ratio"], rows)


@contextmanager
def new_platform():
    with TemporaryDirectory() as folder:
        platform = Platform(Home(Path(folder).resolve() / "home"))
        try:
            platform.up()
            yield platform
        finally:
            platform.down()


def add_corpus(platform, source, name=NAME, **settings):
    corpus = Corpus(name=name, sources=[str(source)], schedule=None, **settings)
    save_corpus(platform.home, corpus, replace=False)
    platform.airflow.reread_corpora()


def refresh(platform, name=NAME, full=True):
    run = Refresh.trigger(platform.airflow, name, {"full": full})
    *_, tasks = run.follow(lambda: platform.require(*platform.services))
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
    return Timed(ended - triggered, _covered(stages), seconds)


def _covered(spans):
    total = reached = 0
    for start, end in sorted(spans):
        total += max(0, end - max(start, reached))
        reached = max(reached, end)
    return total


def _moment(text):
    return datetime.fromisoformat(text).timestamp()


def _shown(*seconds):
    return [f"{value:.1f} s" for value in seconds]
