"""Starting, following and stopping the refreshes of `termloom review`.

Each runs in a process of its own, so that the pages stay quick, the memory is given back, and
Ctrl-C can stop it at any point.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from threading import Lock, Thread

import psutil

from termloom import progress
from termloom.errors import TermloomError
from termloom.services.processes import DETACHED, kill_children
from termloom.store import local_runs, runs
from termloom.store.mongo import Document, open_corpus

# -P keeps the current folder, which may hold anyone's files, off Python's path.
WORKER = (sys.executable, "-P", "-m", "termloom.services.refresh_worker")
KILLED = "the refresh was killed, as happens when memory runs out; free some, then refresh again"
POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Job:
    corpus: str
    full: bool
    lake: str
    mongo_uri: str = field(repr=False)
    parent: int = field(default_factory=os.getpid)


class LocalRefresh:
    """Its process starts at once, and loads its libraries while it waits for `begin`."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            WORKER, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, **DETACHED
        )
        self._watcher = Thread(target=self._watch, daemon=True)
        self._reason = KILLED
        self.run_id: str | None = None

    @property
    def active(self) -> bool:
        return self._watcher.is_alive()

    def begin(self, job: Job) -> None:
        self._job = job
        self._watcher.start()

    def record(self) -> Document | None:
        with open_corpus(self._job.mongo_uri, self._job.corpus) as database:
            return runs.find_run(database, self.run_id)

    def follow(self, give_up: Callable[[], bool]) -> None:
        """Report its progress until it ends, or until `give_up()`."""
        while self.active and not give_up():
            self._watcher.join(POLL_SECONDS)
            if at := (self.record() or {}).get("progress"):
                progress.report(at["step"], at["done"], at["total"])

    def stop(self) -> None:
        self._reason = local_runs.STOPPED
        if self._process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                kill_children(psutil.Process(self._process.pid))
            self._process.kill()
        self._process.wait()
        if self.active:
            self._watcher.join()

    def _watch(self) -> None:
        job, process = self._job, self._process
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError), process.stdin:
            process.stdin.write(json.dumps(asdict(job)))
        with process.stdout:
            self.run_id = process.stdout.readline().strip() or None
            process.wait()
        with suppress(TermloomError), open_corpus(job.mongo_uri, job.corpus) as database:
            local_runs.mark_stopped(database, self.run_id, self._reason)


class LocalRefreshes:
    """At most one refresh of each corpus."""

    def __init__(self) -> None:
        self._latest: dict[str, LocalRefresh] = {}
        self._prepared: list[LocalRefresh] = []
        self._lock = Lock()

    def prepare(self) -> None:
        """Start the next refresh's process now, while MongoDB is still starting."""
        self._prepared.append(LocalRefresh())

    def start(self, job: Job) -> LocalRefresh:
        with self._lock:
            if not self.active(job.corpus):
                refresh = self._prepared.pop() if self._prepared else LocalRefresh()
                self._latest[job.corpus] = refresh
                refresh.begin(job)
            return self._latest[job.corpus]

    def active(self, corpus: str) -> bool:
        return corpus in self._latest and self._latest[corpus].active

    def stop(self) -> None:
        with self._lock:
            for refresh in (*self._prepared, *self._latest.values()):
                refresh.stop()
