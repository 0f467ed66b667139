"""Where the commands find MongoDB, Spark and the lake: wherever the DAGs do."""

import os
from dataclasses import dataclass
from types import ModuleType

from termloom.services.platform import Platform


@dataclass(frozen=True)
class Endpoints:
    platform: Platform

    @property
    def embedded(self) -> bool:
        """False if the user runs their own Airflow, whose connections are then used."""
        return "AIRFLOW_HOME" not in os.environ or bool(self.platform.home.recall("airflow_port"))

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
