"""The three services, started under supervisors and stopped as one."""

from contextlib import ExitStack
from pathlib import Path

from termloom import progress
from termloom.config.corpus import absolute
from termloom.config.home import Home
from termloom.errors import TermloomError, UnavailableError, UsageError
from termloom.services.airflow import Airflow
from termloom.services.external import Connections, External
from termloom.services.mongodb import MongoDB
from termloom.services.processes import Daemon, free_port, wait_until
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

    @property
    def embedded(self) -> list[Embedded]:
        return [service for service in self.services if not isinstance(service, External)]

    @property
    def is_up(self) -> bool:
        """Whether the user wants it to run: true from a successful `up` until `down`."""
        return self._up_file.exists()

    @property
    def _up_file(self) -> Path:
        return self.home.path / "run" / "up"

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
                # Another program may have taken a port after we chose it. Only then try again.
                if all(each.serving or free_port(each.port) == each.port for each in started):
                    raise
                self._start([])
            SharedMongoDB(MongoDB(self.home)).keep_running()
            self._up_file.touch(0o600)

    def _start(self, started: list[Embedded]) -> None:
        """Start all or nothing, noting in `started` the services that were launched."""
        with ExitStack() as undo:
            for service in filter(_needs_start, self.embedded):
                progress.begin(f"Starting {service.title}")
                # A MongoDB that `review` started may be in use. It is left running, and the new
                # supervisor starts its own when that one ends.
                if not (isinstance(service, MongoDB) and service.daemons[0].unsupervised_server):
                    _stop(service)  # whatever a crash left behind
                    if not self.is_up:  # on a platform that is up, the supervisors keep trying
                        undo.callback(_stop, service)
                service.start(Daemon.supervise)
                started.append(service)
            for service in self.embedded:
                wait_until(service.ready, service.daemons)
            undo.pop_all()

    def down(self) -> bool:
        """Stop the services. Returns False if MongoDB stays up for a command such as `review`."""
        if not self.home.path.exists():
            return True
        with self.home.locked():
            self._up_file.unlink(missing_ok=True)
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
        for service in self.embedded:
            if service in services and (fault := service.keeps_dying) and not service.serving:
                raise UnavailableError(fault)

    def trouble(self, service: Service) -> str | None:
        """What is wrong with an embedded service that has not simply been stopped."""
        if isinstance(service, External):
            return None
        if not service.supervised:
            left = any(daemon.processes() for daemon in service.daemons)
            on_demand = isinstance(service, MongoDB) and is_running(service) and not self.is_up
            if left and not on_demand:
                return "has no supervisor to restart it; run `termloom up`"
            return None
        if fault := service.keeps_dying:
            return f"keeps dying: {fault}"
        if not service.serving:
            return f"is being started by its supervisor; see its log in {self.home.path / 'logs'}"
        return None

    def require_healthy(self) -> None:
        """Every service must run, steadily and under a supervisor."""
        for service in self.services:
            if trouble := self.trouble(service):
                raise UnavailableError(f"{service.title} {trouble}")
        self.require(*self.services)


def is_running(service: Service) -> bool:
    return all(daemon.running for daemon in service.daemons)


def _needs_start(service: Embedded) -> bool:
    # A new start also moves a service whose port another program has taken.
    failing = service.keeps_dying and not service.serving
    return bool(not service.supervised or service.outdated or failing)


def _stop(service: Service) -> None:
    for daemon in service.daemons:
        daemon.stop()
