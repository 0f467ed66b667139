"""The three services, started and stopped as one."""

from contextlib import ExitStack
from pathlib import Path

from termloom import progress
from termloom.config.corpus import absolute
from termloom.config.home import Home
from termloom.errors import TermloomError, UnavailableError, UsageError
from termloom.services.airflow import Airflow
from termloom.services.external import Connections, External
from termloom.services.mongodb import MongoDB
from termloom.services.processes import free_port, wait_until
from termloom.services.shared_mongodb import SharedMongoDB
from termloom.services.spark import Spark

Embedded = MongoDB | Spark | Airflow
Service = Embedded | External


class Platform:
    def __init__(self, home: Home) -> None:
        self.home = home
        named = Connections.of(home)
        self.mongodb = External("MongoDB", named.mongodb) if named.mongodb else MongoDB(home)
        self.spark = External("Spark", named.spark) if named.spark else Spark(home)
        self.airflow = Airflow(home)
        self.services: tuple[Service, ...] = (self.mongodb, self.spark, self.airflow)

    def up(self, lake: str | None = None) -> None:
        """Start what is not running, and return once all is healthy."""
        if lake and "://" in lake and not lake.startswith("hdfs://"):
            raise UsageError("the lake must be a folder or an hdfs:// URL; correct --lake")
        with self.home.locked():
            self.home.folder("corpora")
            if lake:
                self.home.remember("lake", absolute(lake, Path.cwd()))
            started: list[Embedded] = []
            try:
                self._start(started)
            except TermloomError:
                # A port that was free when chosen may be taken by the time its server wants it.
                if all(free_port(service.port) == service.port for service in started):
                    raise
                self._start([])
            SharedMongoDB(MongoDB(self.home)).keep_running()

    def _start(self, started: list[Embedded]) -> None:
        """Start all or nothing, noting in `started` the services that were launched."""
        embedded = [service for service in self.services if not isinstance(service, External)]
        with ExitStack() as undo:
            for service in embedded:
                if not is_running(service) or (isinstance(service, Airflow) and service.outdated):
                    progress.begin(f"Starting {service.title}")
                    _stop(service)  # whatever a crash left behind
                    undo.callback(_stop, service)
                    service.start()
                    started.append(service)
            for service in embedded:
                wait_until(service.ready, service.daemons)
            undo.pop_all()

    def down(self) -> bool:
        """Returns False if MongoDB runs on, until a command such as `review` is done with it."""
        if not self.home.path.exists():
            return True
        with self.home.locked():
            for service in (self.airflow, Spark(self.home)):
                progress.begin(f"Stopping {service.title}")
                _stop(service)
            progress.begin("Stopping MongoDB")
            return SharedMongoDB(MongoDB(self.home)).stop_when_unused()

    def require(self, *services: Service) -> None:
        stopped = [service.title for service in services if not is_running(service)]
        if stopped:
            subject = f"{stopped[0]} is" if len(stopped) == 1 else "the platform is"
            raise UnavailableError(f"{subject} not running; start it with `termloom up`")


def is_running(service: Service) -> bool:
    return all(daemon.running for daemon in service.daemons)


def _stop(service: Service) -> None:
    for daemon in service.daemons:
        daemon.stop()
