"""A cluster of HDFS, Spark and MongoDB as processes on 127.0.0.1, for tests and trials.

    python -m infra.cluster start|stop FOLDER

HDFS has three DataNodes, Spark a master, two workers and a Connect server, and MongoDB three shards
of three members, three config servers and a router. `start` keeps the data in FOLDER, starts only
what is down, and writes FOLDER/connections.yaml.
"""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import yaml

from infra import mongo_cluster
from termloom.config import programs
from termloom.config.home import LOOPBACK, Home, write_private
from termloom.services import spark
from termloom.services.processes import Daemon, free_port, wait_until

HDFS = Path(__file__).with_name("hdfs-cluster")
SHARDS = ("shard1", "shard2", "shard3")
REPLICA_SETS = {name: [f"{name}{x}" for x in "abc"] for name in (mongo_cluster.CONFIG, *SHARDS)}
MEMBERS = {member: name for name, members in REPLICA_SETS.items() for member in members}
WORKERS = ("worker1", "worker2")
NODES = ("connect", *WORKERS, "master", "router", *MEMBERS)
SMALL_JVM = "-XX:+UseSerialGC -Djava.net.preferIPv4Stack=true"
SPARK_SIZES: dict[str, object] = {
    "spark.cores.max": 2,
    "spark.executor.cores": 1,
    "spark.executor.memory": "768m",
    "spark.driver.memory": "1g",
    "spark.sql.shuffle.partitions": 2,
}
FIRST_PORT = 21_000  # below the ports that the system hands to clients


@dataclass(frozen=True)
class Cluster:
    home: Home

    def node(self, name: str) -> Daemon:
        return Daemon(self.home, name)

    def address(self, name: str) -> str:
        return f"{LOOPBACK}:{self.port(name)}"

    def port(self, name: str) -> int:
        return int(self.home.recall("ports")[name])

    @property
    def key(self) -> str:
        return self.home.secret("mongodb_key")

    @property
    def lake(self) -> str:
        return f"hdfs://{self.address('namenode')}/termloom"

    @property
    def mongo_uri(self) -> str:
        login = f"{mongo_cluster.USER}:{self.home.secret('mongodb_password')}"
        return f"mongodb://{login}@{self.address('router')}/?authSource=admin"

    @property
    def connect_uri(self) -> str:
        return f"sc://localhost:{self.port('connect')}/;token={self.home.secret('spark_token')}"

    @property
    def master_uri(self) -> str:
        return f"spark://{self.address('master')}"

    def connections(self, spark_uri: str) -> str:
        conf = str(self.home.folder("spark-conf"))
        return yaml.safe_dump({"mongodb": self.mongo_uri, "spark": spark_uri, "spark_conf": conf})

    def start(self) -> None:
        with self.home.locked():
            self._choose_ports()
            for name in ("mongodb_key", "mongodb_password", "spark_token", "spark_secret"):
                self.home.secret(name)
            write_private(self.home.path / "connections.yaml", self.connections(self.connect_uri))
            with ThreadPoolExecutor() as pool:
                parts = (self.start_hdfs, self.start_mongodb, self.start_spark)
                list(pool.map(lambda start: start(), parts))

    def stop(self) -> None:
        self._hdfs("stop")
        with ThreadPoolExecutor(len(NODES)) as pool:
            list(pool.map(Daemon.stop, map(self.node, NODES)))

    def start_hdfs(self) -> None:
        self._hdfs("start", HDFS_CLUSTER_PORT=str(self.port("namenode")))

    def start_mongodb(self) -> None:
        mongod, key_file = programs.mongod(), self.home.path / "mongodb.key"
        write_private(key_file, self.key)
        sets = {name: list(map(self.address, members)) for name, members in REPLICA_SETS.items()}
        shared = [f"--bind_ip={LOOPBACK}", f"--keyFile={key_file}", "--nounixsocket", "--quiet"]
        shared += [
            "--setParameter=diagnosticDataCollectionEnabled=false",
            "--setParameter=enableTestCommands=1",  # lets a test hold a write half way
        ]
        for member, name in MEMBERS.items():
            own = [
                "--shardsvr" if name in SHARDS else "--configsvr",
                f"--replSet={name}",
                f"--port={self.port(member)}",
                f"--dbpath={self.home.folder(member)}",
                "--wiredTigerCacheSizeGB=0.25",
                "--oplogSize=128",
                "--setParameter=shutdownTimeoutMillisForSignaledShutdown=0",
            ]
            self._ensure(member, [mongod, *shared, *own], {})
        own = [
            f"--port={self.port('router')}",
            f"--configdb={mongo_cluster.CONFIG}/{','.join(sets[mongo_cluster.CONFIG])}",
            "--setParameter=mongosShutdownTimeoutMillisForSignaledShutdown=0",
            # An election with a tied vote takes two rounds, which is longer than the default wait.
            "--setParameter=defaultFindReplicaSetHostTimeoutMS=28000",
        ]
        self._ensure("router", [mongod.with_name("mongos"), *shared, *own], {})
        password = self.home.secret("mongodb_password")
        mongo_cluster.assemble(self.address("router"), sets, self.key, password)

    def start_spark(self) -> None:
        environment = spark.submit_environment() | {
            "SPARK_CONF_DIR": str(self._configure_spark()),
            "SPARK_DAEMON_MEMORY": "256m",
            "SPARK_DAEMON_JAVA_OPTS": SMALL_JVM,
        }
        launch = [Path(environment["SPARK_HOME"], "bin/spark-class")]
        place = ["--host", LOOPBACK, "--webui-port", "0"]
        master = ["org.apache.spark.deploy.master.Master", "--port", str(self.port("master"))]
        self._ensure("master", [*launch, *master, *place], environment)
        for name in WORKERS:
            # One core for the Connect server's executor, and one for a submitted job's.
            size = ["--cores", "2", "--memory", "2g", "--work-dir", str(self.home.folder(name))]
            worker = ["org.apache.spark.deploy.worker.Worker", *place, *size, self.master_uri]
            self._ensure(name, [*launch, *worker], environment)
        scratch = self.home.folder("connect")
        if not self.node("connect").running:
            shutil.rmtree(scratch)
        overrides = {"spark.master": self.master_uri, **SPARK_SIZES}
        token = {"SPARK_CONNECT_AUTHENTICATE_TOKEN": self.home.secret("spark_token")}
        command = spark.server_command(self.port("connect"), scratch, overrides)
        self._ensure("connect", command, environment | token)
        wait_until((scratch / spark.READY).exists, [self.node(name) for name in NODES[:4]])

    def _configure_spark(self) -> Path:
        settings = spark.one_machine_settings() | SPARK_SIZES
        settings |= {
            "spark.master": self.master_uri,
            "spark.authenticate.secret": self.home.secret("spark_secret"),
            "spark.master.rest.enabled": "false",
            "spark.ui.killEnabled": "false",
            "spark.executor.extraJavaOptions": SMALL_JVM,
            "spark.locality.wait": 0,
            "spark.local.dir": self.home.folder("spark-scratch"),
        }
        folder = self.home.folder("spark-conf")
        lines = (f"{key} {value}\n" for key, value in settings.items())
        write_private(folder / "spark-defaults.conf", "".join(lines))
        write_private(folder / "spark-env.sh", f"export SPARK_LOCAL_IP={LOOPBACK}\n")
        return folder

    def _choose_ports(self) -> None:
        """Once only: replica sets and the lake remember their addresses."""
        if not self.home.recall("ports"):
            free = (port for port in range(FIRST_PORT, 32_768) if free_port(port) == port)
            self.home.remember("ports", dict(zip(("namenode", *NODES), free, strict=False)))

    def _ensure(self, name: str, command: list, environment: dict[str, str]) -> None:
        node = self.node(name)
        if not node.running:
            node.stop()  # whatever a crash left behind
            node.start(command, environment)

    def _hdfs(self, action: str, **settings: str) -> None:
        environment = os.environ | settings | {"PYTHON": sys.executable}
        command = [HDFS, action, self.home.folder("hdfs")]
        subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in ("start", "stop"):
        sys.exit(__doc__)
    cluster = Cluster(Home(Path(sys.argv[2]).resolve()))
    if sys.argv[1] == "stop":
        cluster.stop()
    else:
        cluster.start()
        print(f'cp {cluster.home.path}/connections.yaml "${{TERMLOOM_HOME:-$HOME/.termloom}}"')
        print(f"termloom up --lake {cluster.lake}")
