"""The process in which `termloom review` refreshes a corpus.

It reads a `Job` from standard input, and prints the run's id once the run has begun. Its progress
and its outcome go to the run's record, where every host of the pages finds them.
"""

import gc
import json
import logging
import os
import sys
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from threading import Thread
from time import sleep

import psutil

from termloom import progress
from termloom.config.corpus import corpus_files
from termloom.config.home import Home
from termloom.config.jobs import id_at
from termloom.errors import TermloomError
from termloom.pipeline.corpus import load_corpus
from termloom.pipeline.local_refresh import refresh
from termloom.pipeline.run import begin_run
from termloom.services.local_refreshes import Job
from termloom.services.processes import is_alive, kill_children
from termloom.store import local_runs
from termloom.store.mongo import open_database

REPORT_SECONDS = 0.3


@dataclass
class Reporter:
    """Keeps the run's record up to date, and ends this process if `review` has been killed."""

    job: Job
    run_id: str | None = None
    position: tuple[str, int, int] = ("Starting", 0, 0)

    def hear(self, step: str, done: int, total: int) -> None:
        self.position = step, done, total

    def report(self) -> None:
        if self.run_id:
            with open_database(self.job.mongo_uri, self.job.corpus) as database:
                local_runs.report_progress(database, self.run_id, *self.position)

    def keep_reporting(self) -> None:
        while is_alive(self.job.parent):
            sleep(REPORT_SECONDS)
            with suppress(TermloomError):  # the refresh itself reports a MongoDB that is down
                self.report()
        kill_children(psutil.Process())
        with suppress(TermloomError), open_database(self.job.mongo_uri, self.job.corpus) as db:
            local_runs.mark_stopped(db, self.run_id)
        os._exit(1)


def work(job: Job) -> None:
    home, reporter = Home.default(), Reporter(job)
    Thread(target=reporter.keep_reporting, daemon=True).start()
    with home.refresh_lock(job.corpus), progress.listening(reporter.hear):
        file = corpus_files(home.corpora).get(job.corpus)
        if file is None:  # it was removed while we waited for the lock
            return
        corpus = load_corpus(file)
        reporter.run_id = run_id = id_at(datetime.now(UTC))
        with open_database(job.mongo_uri, job.corpus) as database:
            local_runs.begin(database, run_id)
        print(run_id, flush=True)
        run = begin_run(job.lake, corpus, run_id, job.mongo_uri, full=job.full)
        with suppress(TermloomError):  # the run's record has the reason
            refresh(replace(run, quick_checks=True))


if __name__ == "__main__":
    gc.set_threshold(200_000)
    logging.disable(logging.WARNING)  # the checks' warnings are in the quality report
    if order := sys.stdin.read():
        try:
            work(Job(**json.loads(order)))
        except TermloomError as error:
            sys.exit(f"termloom: {error}")
    gc.freeze()
