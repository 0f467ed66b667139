"""What the embedded Airflow is told about MongoDB, Spark and the lake."""

import os
import sys
from pathlib import Path

from termloom.config.home import LOOPBACK, Home
from termloom.services import mongodb, spark
from termloom.services.external import CONNECT, Connections

Fields = dict[str, object]


def connections(home: Home, lake: str) -> dict[str, Fields]:
    named = Connections.of(home)
    return {
        "mongo": _mongo(home, named.mongodb),
        "spark": _spark(home, named.spark),
        "lake": {"conn_type": "fs", "extra": {"path": lake}},
    }


def submit_environment(home: Home) -> dict[str, str]:
    """What spark-submit needs, if the home names a master."""
    named = Connections.of(home)
    if not named.spark or named.spark.startswith(CONNECT):
        return {}
    environment = spark.submit_environment()
    del environment["SPARK_LOCAL_IP"]  # executors must reach the driver
    if named.spark_conf:
        environment["SPARK_CONF_DIR"] = str(home.path / named.spark_conf.expanduser())
    folders = [f"{environment['SPARK_HOME']}/bin", str(Path(sys.executable).parent)]
    return environment | {"PATH": os.pathsep.join([*folders, *os.get_exec_path()])}


def _mongo(home: Home, uri: str | None) -> Fields:
    if uri:
        return {"conn_type": "mongo", "password": uri}
    server = mongodb.MongoDB(home)
    login = {"login": mongodb.USER, "password": server.password}
    return {"conn_type": "mongo", "host": LOOPBACK, "port": server.port, **login}


def _spark(home: Home, uri: str | None) -> Fields:
    if not uri:
        server = spark.Spark(home)
        return {"conn_type": "spark_connect", "host": server.address, "password": server.token}
    if uri.startswith(CONNECT):
        return {"conn_type": "spark_connect", "password": uri}
    return {"conn_type": "spark", "host": uri}
