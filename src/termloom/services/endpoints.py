"""Where the commands find MongoDB, Spark and the lake: wherever the DAGs do."""

import os
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from importlib.util import find_spec
from types import ModuleType

from termloom.services.mongodb import MongoDB
from termloom.services.platform import Platform
from termloom.services.shared_mongodb import SharedMongoDB


@dataclass(frozen=True)
class Endpoints:
    platform: Platform

    @property
    def embedded(self) -> bool:
        """False if the user runs their own Airflow, whose connections are then used."""
        has_airflow = "AIRFLOW_HOME" in os.environ and find_spec("airflow")
        return not has_airflow or bool(self.platform.home.recall("airflow_port"))

    def mongodb_in_use(self) -> AbstractContextManager[None]:
        """The embedded MongoDB runs during the block, even if the platform is down."""
        return self._shared.used() if self._shared else nullcontext()

    def restart_mongodb_if_dead(self) -> None:
        if self._shared:
            self._shared.restart_if_dead()

    @property
    def _shared(self) -> SharedMongoDB | None:
        server = self.platform.mongodb
        return SharedMongoDB(server) if self.embedded and isinstance(server, MongoDB) else None

    def mongodb(self) -> str:
        if not self.embedded:
            return _airflow().mongo_uri()
        self.platform.require(self.platform.mongodb)
        return self.platform.mongodb.uri

    def spark(self) -> str:
        """A Spark Connect URI, or a master for spark-submit."""
        if not self.embedded:
            return _airflow().spark_master() or _airflow().spark_uri()
        self.platform.require(self.platform.spark)
        return self.platform.spark.uri

    def lake(self) -> str:
        return self.platform.airflow.lake if self.embedded else _airflow().lake_root()


def _airflow() -> ModuleType:
    # Outside a task, this is what lets Airflow look in its own database.
    os.environ["_AIRFLOW_PROCESS_CONTEXT"] = "server"
    from termloom.plugins import connections

    return connections
