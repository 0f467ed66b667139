"""The embedded Spark: a Spark Connect server on this machine's cores."""

import os
import shutil
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.metadata import distribution
from pathlib import Path

import psutil
from loky import cpu_count

from termloom import spark_jobs
from termloom.config.home import Home
from termloom.services import programs
from termloom.services.processes import LOOPBACK, Daemon, claim_port

READY = "ready"
JVM_OPTIONS = [
    "-Djava.net.preferIPv4Stack=true",
    "-XX:+UseParallelGC",
    # Much of a short job goes to touching new memory. Only Linux knows the last option.
    "-Xms1g",
    "-XX:NewSize=512m",
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UseTransparentHugePages",
]


@dataclass(frozen=True)
class Spark:
    home: Home
    overrides: Mapping[str, object] = field(default_factory=dict)
    title = "Spark"

    @property
    def daemons(self) -> list[Daemon]:
        return [Daemon(self.home, "spark")]

    @property
    def port(self) -> int:
        return int(self.home.recall("spark_port"))

    @property
    def token(self) -> str:
        return self.home.secret("spark_token")

    @property
    def address(self) -> str:
        # PySpark sends a token without TLS to the name "localhost" only.
        return f"sc://localhost:{self.port}"

    @property
    def uri(self) -> str:
        return f"{self.address}/;token={self.token}"

    def start(self) -> None:
        scratch = self.home.folder("spark")
        shutil.rmtree(scratch)  # Spark makes it again; a crash leaves its shuffle files there
        self.daemons[0].start(
            server_command(claim_port(self.home, "spark", 15102), scratch, self.overrides),
            submit_environment() | {"SPARK_CONNECT_AUTHENTICATE_TOKEN": self.token},
        )

    def ready(self) -> bool:
        return (self.home.path / "spark" / READY).exists()


def one_machine_settings() -> dict[str, object]:
    cores = cpu_count()
    megabytes = min(max(psutil.virtual_memory().total // 2**20 // 4, 1024), 16_384)
    return {
        "spark.master": f"local[{cores}]",
        "spark.driver.memory": f"{megabytes}m",
        "spark.driver.extraJavaOptions": " ".join(JVM_OPTIONS),
        "spark.driver.host": LOOPBACK,
        "spark.authenticate": "true",  # guards the driver's own ports with a secret of its making
        "spark.ui.enabled": "false",
        "spark.log.level": "WARN",
        # Or the client walks its stack, and searches for IPython, at every column operation.
        "spark.python.sql.dataFrameDebugging.enabled": "false",
        "spark.sql.shuffle.partitions": cores,
        "spark.shuffle.compress": "false",  # most of a shuffle is parcels, compressed already
        "spark.buffer.size": 2**20,
        "spark.sql.files.openCostInBytes": "512k",  # or a small table is split unevenly
        "spark.sql.autoBroadcastJoinThreshold": "32m",
        # Each batch costs a fixed time in Python, so short rows should come many at once.
        "spark.sql.execution.arrow.maxRecordsPerBatch": 1_000_000,
        "spark.sql.execution.arrow.maxBytesPerBatch": "16m",
    }


def server_command(port: int, scratch: Path, overrides: Mapping[str, object] = {}) -> list[str]:
    settings = one_machine_settings() | {
        "spark.connect.grpc.binding.address": LOOPBACK,
        "spark.connect.grpc.binding.port": port,
        "spark.connect.grpc.port.maxRetries": 0,
        "spark.local.dir": scratch,
        # The stock server isolates each session: it then starts cold Python workers, compiles its
        # queries anew and leaves a process behind. The plugin lets sessions share all that.
        "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
        "spark.sql.artifact.isolation.enabled": "false",
        "spark.sql.codegen.cache.maxEntries": 2000,
    }
    driver = Path(spark_jobs.__file__).with_name("connect_server.py")
    return [*submit_command({**settings, **overrides}), str(driver), str(scratch / READY)]


def submit_command(settings: dict[str, object]) -> list[str]:
    flags = [part for key, value in settings.items() for part in ("--conf", f"{key}={value}")]
    return [str(_spark_home() / "bin/spark-submit"), *flags]


def submit_environment() -> dict[str, str]:
    return {
        "JAVA_HOME": str(programs.java_home()),
        "SPARK_HOME": str(_spark_home()),
        "SPARK_LOCAL_IP": LOOPBACK,
        "PYSPARK_PYTHON": sys.executable,
        # Spark already runs a Python worker on each core.
        "POLARS_MAX_THREADS": "1",
        "OMP_NUM_THREADS": "1",
        # Workers keep freed memory for their next batch. Asking for it anew costs a fifth more.
        "MALLOC_MMAP_THRESHOLD_": str(2**27),
        "MALLOC_TRIM_THRESHOLD_": str(2**28),
        "_RJEM_MALLOC_CONF": "dirty_decay_ms:10000",
    }


def _spark_home() -> Path:
    return Path(str(distribution("pyspark").locate_file("pyspark")))


# The same server in the foreground, for a container: PORT SCRATCH [SETTING=VALUE]...
if __name__ == "__main__":
    given = dict(setting.split("=", 1) for setting in sys.argv[3:])
    command = server_command(int(sys.argv[1]), Path(sys.argv[2]), given)
    os.execve(command[0], command, os.environ | submit_environment())
