"""A server that outlives the command that started it, with or without a supervisor.

We recognise our processes by the environment variable that `MARK` names. Child processes inherit
it, so we also find those that a crashed server left behind.
"""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, ClassVar

import psutil

from termloom.config.home import LOOPBACK, Home, private
from termloom.errors import TermloomError
from termloom.services import supervision

MARK = "TERMLOOM_SERVICE"
START_SECONDS = 300
STOP_SECONDS = 30  # longer than a supervisor waits for its server
# A server "keeps dying" after this many deaths in a row.
MANY_DEATHS = 3

# Settings meant for the user's own Airflow or Spark must not steer the embedded ones.
FOREIGN_SETTINGS = ("AIRFLOW", "SPARK_", "PYSPARK_")
# Popen's arguments for a process that the terminal's Ctrl-C must not reach.
DETACHED: dict[str, Any] = {"start_new_session": True}
if sys.platform == "win32":
    DETACHED = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}


Command = Sequence[str | Path]


@dataclass(frozen=True)
class Daemon:
    home: Home
    name: str
    scratch: Path | None = None  # a folder that the supervisor deletes before each start

    @property
    def log(self) -> Path:
        return self.home.path / "logs" / f"{self.name}.log"

    @property
    def running(self) -> bool:
        """Whether the server runs, or has a supervisor that is about to start it again."""
        return bool(self.supervisor or self.unsupervised_server)

    @property
    def supervisor(self) -> psutil.Process | None:
        return next(filter(supervision.is_supervisor, self._leaders()), None)

    @property
    def unsupervised_server(self) -> psutil.Process | None:
        return next(filter(supervision.is_unsupervised, self._leaders()), None)

    @property
    def pid(self) -> int | None:
        """The process id of the server itself, if it is alive."""
        server, supervisor = self.unsupervised_server, self.supervisor
        if supervisor and not server:
            with suppress(psutil.NoSuchProcess):
                server = next(iter(supervisor.children()), None)
        return server.pid if server and is_alive(server.pid) else None

    @property
    def keeps_dying(self) -> str | None:
        """A message for the user, if the supervisor has had to restart it again and again."""
        deaths = supervision.recent_deaths(self._supervisor_log)
        if len(deaths) < MANY_DEATHS or not self.supervisor:
            return None
        return f"{self.name} has died {len(deaths)} times, last at {deaths[-1]}; see {self.log}"

    def supervise(self, command: Command, environment: Mapping[str, str]) -> None:
        """Start the server under a supervisor, which keeps it running until `stop`."""
        self.home.folder("logs")
        _set_aside(self._supervisor_log)  # deaths under an earlier supervisor must not count
        settings = supervision.settings(self.name, command, self.scratch)
        # On a full disk, supervisord would crash as it reported to a file that it cannot log.
        self._spawn(supervision.COMMAND, {**environment, **settings}, subprocess.DEVNULL)

    def start(self, command: Command, environment: Mapping[str, str]) -> None:
        """Start the server once, with a new log. If it dies, it stays dead."""
        _set_aside(self.log)
        with self._open_log() as log:
            self._spawn(command, environment, log)

    def run(self, command: Command, environment: Mapping[str, str]) -> None:
        """Run a set-up step to its end."""
        with self._open_log() as log:
            if self._spawn(command, environment, log).wait():
                raise TermloomError(f"{self.name} could not be set up; see {self.log}")

    def stop(self) -> None:
        everything = self.processes()
        end_processes(filter(supervision.is_supervisor, everything))  # each stops its server first
        end_processes({*everything, *self.processes()})
        self._pid_file.unlink(missing_ok=True)

    def processes(self) -> list[psutil.Process]:
        """The supervisor, the server and all their descendants, orphans included."""
        return list(filter(self._is_ours, psutil.process_iter()))

    def _leaders(self) -> Iterator[psutil.Process]:
        """A process that we start leads a session of its own, unlike its children."""
        return filter(self._is_ours, _session_leaders())

    @property
    def _mark(self) -> str:
        return f"{self.name}@{self.home.path}"

    @property
    def _supervisor_log(self) -> Path:
        return self.log.with_suffix(".supervisor.log")

    @property
    def _pid_file(self) -> Path:
        """Written by the supervisor, and left behind if that is killed."""
        return self.home.path / "run" / f"{self.name}.pid"

    def _is_ours(self, process: psutil.Process) -> bool:
        with suppress(psutil.Error, OSError, ValueError):
            if _owner(process) != _owner(psutil.Process()) or not is_alive(process.pid):
                return False
            try:
                return process.environ().get(MARK) == self._mark
            except psutil.AccessDenied:
                # Airflow's workers hide their environment, but stay in their supervisor's session.
                session = int(self._pid_file.read_text())
                return "airflow" in process.name() and os.getsid(process.pid) == session
        return False

    def _open_log(self) -> IO[bytes]:
        return open(self.home.folder("logs") / self.log.name, "ab", opener=private)

    def _spawn(
        self, command: Command, environment: Mapping[str, str], output: IO[bytes] | int
    ) -> "subprocess.Popen[bytes]":
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(FOREIGN_SETTINGS)}
        # Programs prefer the lower-case name, so ours would hide the user's NO_PROXY.
        direct = os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")
        ours = {
            MARK: self._mark,
            "SPT_NOENV": "1",  # or setproctitle would overwrite the mark
            "TERMLOOM_HOME": str(self.home.path),
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]),
            "no_proxy": direct if direct == "*" else f"localhost,{LOOPBACK},{direct}".rstrip(","),
        }
        return subprocess.Popen(
            command,
            env={**inherited, **ours, **environment},
            cwd=self.home.folder("run"),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            umask=0o077,
            **DETACHED,
        )


# `Daemon.start` or `Daemon.supervise`.
Launch = Callable[[Daemon, Command, Mapping[str, str]], None]


@dataclass(frozen=True)
class Server:
    """The base of the embedded MongoDB, Spark and Airflow."""

    home: Home
    name: ClassVar[str]

    @property
    def daemons(self) -> list[Daemon]:
        return [Daemon(self.home, self.name)]

    @property
    def port(self) -> int:
        return int(self.home.recall(f"{self.name}_port"))

    @property
    def outdated(self) -> bool:
        """Whether something that it was started with has changed, so that it needs a restart."""
        return False

    @property
    def supervised(self) -> bool:
        return all(daemon.supervisor for daemon in self.daemons)

    @property
    def serving(self) -> bool:
        """Whether all its servers are alive at this moment, and its port is open."""
        return all(daemon.pid for daemon in self.daemons) and listens(self.daemons[-1], self.port)

    @property
    def keeps_dying(self) -> str | None:
        return next(filter(None, (daemon.keeps_dying for daemon in self.daemons)), None)


def _set_aside(log: Path) -> None:
    with suppress(FileNotFoundError):
        log.replace(log.with_suffix(".log.1"))


def _session_leaders() -> Iterator[psutil.Process]:
    """Newest first, which finds ours soonest. Windows has no sessions, so there all count."""
    for pid in reversed(psutil.pids()):
        with suppress(psutil.Error, OSError):
            if not psutil.POSIX or os.getsid(pid) == pid:
                yield psutil.Process(pid)


def _owner(process: psutil.Process) -> int | str:
    return process.uids().real if psutil.POSIX else process.username()


def is_alive(pid: int) -> bool:
    with suppress(psutil.NoSuchProcess):
        return bool(psutil.Process(pid).status() != psutil.STATUS_ZOMBIE)
    return False


def end_processes(processes: Iterable[psutil.Process], patience: float = STOP_SECONDS) -> None:
    """Ask them to end, and kill those that have not done so within `patience` seconds."""
    processes = list(processes)
    for end, seconds in ((psutil.Process.terminate, patience), (psutil.Process.kill, STOP_SECONDS)):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                end(process)
        # psutil.wait_procs would wait for zombies, which nobody reaps in some containers.
        deadline = time.monotonic() + seconds
        while any(is_alive(each.pid) for each in processes) and time.monotonic() < deadline:
            time.sleep(0.05)


def kill_children(process: psutil.Process) -> None:
    for child in process.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            child.kill()


def wait_until(ready: Callable[[], bool], daemons: Sequence[Daemon]) -> None:
    deadline, pause = time.monotonic() + START_SECONDS, 0.05
    while not ready():
        time.sleep(pause)
        pause = min(pause * 1.2, 0.5)  # MongoDB is ready within a second, Airflow much later
        for daemon in daemons:
            if not daemon.running:
                raise TermloomError(f"{daemon.name} stopped as it started; see {daemon.log}")
            if fault := daemon.keeps_dying:
                raise TermloomError(fault)
        if time.monotonic() > deadline:
            raise TermloomError(
                f"{daemons[0].name} does not answer; see {daemons[0].log}, "
                "then run `termloom down` and `termloom up`"
            )


def free_port(wanted: int = 0) -> int:
    with socket.socket() as probe:
        if psutil.POSIX:  # on Windows this option would let us bind a port that is in use
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((LOOPBACK, wanted))
        except OSError:
            probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])


def claim_port(home: Home, name: str, usual: int) -> int:
    """The port that the service had last, else its usual one, else any free one."""
    port = free_port(home.recall(f"{name}_port") or usual)
    home.remember(f"{name}_port", port)
    return port


def listens(daemon: Daemon, port: int) -> bool:
    """Whether the daemon listens on the port. If another program does, it must get no password."""
    for process in daemon.processes():
        with suppress(psutil.Error):
            for connection in process.net_connections("tcp"):
                if connection.status == psutil.CONN_LISTEN and connection.laddr.port == port:
                    return True
    return False
