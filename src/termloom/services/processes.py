"""A server that outlives the command that started it.

A pid may be stale or reused, so we recognise our processes by the environment variable that `MARK`
names. Child processes inherit it, so we also find those that a crashed server left behind.
"""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import psutil

from termloom.config.home import LOOPBACK, Home, private, write_private
from termloom.errors import TermloomError

MARK = "TERMLOOM_SERVICE"
START_SECONDS = 300
STOP_SECONDS = 20
LOG_BYTES = 20_000_000

# Settings meant for the user's own Airflow or Spark must not steer the embedded ones.
FOREIGN_SETTINGS = ("AIRFLOW", "SPARK_", "PYSPARK_")
# Popen's arguments for a process that the terminal's Ctrl-C must not reach.
DETACHED: dict[str, Any] = {"start_new_session": True}
if sys.platform == "win32":
    DETACHED = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}


@dataclass(frozen=True)
class Daemon:
    home: Home
    name: str

    @property
    def log(self) -> Path:
        return self.home.path / "logs" / f"{self.name}.log"

    @property
    def running(self) -> bool:
        with suppress(psutil.Error):
            return self.pid is not None and self._is_ours(psutil.Process(self.pid))
        return False

    def start(self, command: Sequence[str | Path], environment: Mapping[str, str]) -> None:
        process = self._spawn(command, environment)
        write_private(self.home.folder("run") / f"{self.name}.pid", str(process.pid))

    def run(self, command: Sequence[str | Path], environment: Mapping[str, str]) -> None:
        """Run a set-up step to its end."""
        if self._spawn(command, environment).wait():
            raise TermloomError(f"{self.name} could not be set up; see {self.log}")

    def processes(self) -> list[psutil.Process]:
        return [process for process in psutil.process_iter() if self._is_ours(process)]

    def stop(self) -> None:
        for end in (psutil.Process.terminate, psutil.Process.kill):
            for process in self.processes():
                with suppress(psutil.NoSuchProcess):
                    end(process)
            deadline = time.monotonic() + STOP_SECONDS
            while self.processes() and time.monotonic() < deadline:
                time.sleep(0.1)
        self._pid_file.unlink(missing_ok=True)

    @property
    def _mark(self) -> str:
        return f"{self.name}@{self.home.path}"

    @property
    def _pid_file(self) -> Path:
        return self.home.path / "run" / f"{self.name}.pid"

    @property
    def pid(self) -> int | None:
        with suppress(OSError, ValueError):
            return abs(int(self._pid_file.read_text()))
        return None

    def _is_ours(self, process: psutil.Process) -> bool:
        with suppress(psutil.Error, OSError):
            if _owner(process) != _owner(psutil.Process()) or not is_alive(process.pid):
                return False
            try:
                return process.environ().get(MARK) == self._mark
            except psutil.AccessDenied:  # Airflow's workers hide their environment
                return "airflow" in process.name() and os.getsid(process.pid) == self.pid
        return False

    def _spawn(
        self, command: Sequence[str | Path], environment: Mapping[str, str]
    ) -> "subprocess.Popen[bytes]":
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(FOREIGN_SETTINGS)}
        ours = {
            MARK: self._mark,
            "SPT_NOENV": "1",  # or setproctitle would overwrite the mark
            "TERMLOOM_HOME": str(self.home.path),
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]),
            "no_proxy": f"localhost,{LOOPBACK},{os.environ.get('no_proxy', '')}".rstrip(","),
        }
        self.home.folder("logs")
        if self.log.exists() and self.log.stat().st_size > LOG_BYTES:
            self.log.replace(self.log.with_suffix(".old.log"))
        with open(self.log, "ab", opener=private) as log:
            return subprocess.Popen(
                command,
                env={**inherited, **ours, **environment},
                cwd=self.home.folder("run"),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                umask=0o077,
                **DETACHED,
            )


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


def _owner(process: psutil.Process) -> int | str:
    return process.uids().real if psutil.POSIX else process.username()


def is_alive(pid: int) -> bool:
    with suppress(psutil.NoSuchProcess):
        return bool(psutil.Process(pid).status() != psutil.STATUS_ZOMBIE)
    return False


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
    """Whether the daemon itself listens on the port. No other program may get our credentials."""
    for process in daemon.processes():
        with suppress(psutil.Error):
            for connection in process.net_connections("tcp"):
                if connection.status == psutil.CONN_LISTEN and connection.laddr.port == port:
                    return True
    return False
