"""Connections as an Airflow of the user's own would hold them."""

import json
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from pymongo.uri_parser import parse_uri

from termloom.config import programs
from termloom.config.home import Home
from termloom.plugins import connections
from termloom.services.processes import Daemon, free_port, listens, wait_until
from termloom.store.runs import published_run, start_run

ODD_PASSWORD = "p@ss/w:rd +%"


@pytest.fixture
def define(monkeypatch):
    def define(name, **fields):
        monkeypatch.setenv(f"AIRFLOW_CONN_TERMLOOM_{name.upper()}", json.dumps(fields))

    return define


def test_a_whole_uri_passes_unchanged(define):
    uri = "mongodb://me:p%40ss@a:1,b:2/admin?readPreferenceTags=dc:x&readPreferenceTags=&tls=true"
    define("mongo", conn_type="mongo", password=uri)
    assert connections.mongo_uri() == uri


def test_fields_keep_their_hosts_and_password(define):
    login = {"login": "me", "password": ODD_PASSWORD}
    define("mongo", conn_type="mongo", host="a:1,b:2", **login, extra={"replicaSet": "rs"})
    parsed = parse_uri(connections.mongo_uri())
    assert (parsed["nodelist"], parsed["password"]) == ([("a", 1), ("b", 2)], ODD_PASSWORD)
    assert parsed["options"]["replicaSet"] == "rs"


@pytest.mark.parametrize(
    ("fields", "master"),
    [
        ({"conn_type": "spark", "host": "yarn"}, "yarn"),
        ({"conn_type": "spark", "host": "a", "port": 7077}, "spark://a:7077"),
        ({"conn_type": "spark", "host": "spark://a:1,b:2"}, "spark://a:1,b:2"),
        ({"conn_type": "spark_connect", "host": "a"}, None),
    ],
)
def test_the_type_of_the_connection_chooses_the_route(define, fields, master):
    define("spark", **fields)
    assert connections.spark_master() == master


@pytest.mark.server
def test_a_server_that_demands_tls(define, tmp_path):
    certificate, key, both = (tmp_path / name for name in ("ca.pem", "key.pem", "both.pem"))
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    command = ["openssl", *request.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    both.write_text(key.read_text() + certificate.read_text())
    server, port = Daemon(Home(tmp_path), "mongodb"), free_port()
    flags = [
        "--tlsMode=requireTLS",
        f"--tlsCertificateKeyFile={both}",
        f"--tlsCAFile={certificate}",
    ]
    flags += [f"--port={port}", f"--dbpath={server.home.folder('data')}", "--nounixsocket"]
    tls = {"tls": True, "tlsCAFile": str(certificate), "tlsCertificateKeyFile": str(both)}
    define("mongo", conn_type="mongo", host="127.0.0.1", port=port, extra=tls)
    server.start([programs.mongod(), "--bind_ip=127.0.0.1", *flags], {})
    try:
        wait_until(lambda: listens(server, port), [server])
        start_run(connections.mongo_uri(), "secure", "r1")
        assert published_run(connections.mongo_uri(), "secure") is None
    finally:
        server.stop()


def test_doctor_names_the_remedy_for_each_connection(define, mongo_uri, tmp_path, monkeypatch):
    monkeypatch.setenv("AIRFLOW_HOME", str(tmp_path / "airflow"))
    monkeypatch.setenv("TERMLOOM_HOME", str(tmp_path / "home"))
    wrong = mongo_uri.replace(urlsplit(mongo_uri).password, "hunter2")
    define("mongo", conn_type="mongo", password=wrong)
    define("spark", conn_type="http", host="localhost")
    define("lake", conn_type="fs", extra={"path": str(tmp_path / "lake")})
    done = subprocess.run(
        [sys.executable, "-m", "termloom", "doctor"], capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "refused the user name or password; correct" in done.stdout
    assert "change it to spark_connect or spark" in done.stdout
    assert f"ok   Lake     {tmp_path}/lake takes writes" in done.stdout
    assert "hunter2" not in done.stdout + done.stderr
