import socket
import subprocess
import sys

import pytest

from termloom.config.home import Home
from termloom.errors import TermloomError
from termloom.services.processes import Daemon, claim_port, wait_until
from tests.waiting import alive, until

# Starts a child, and exits.
DESERTER = """
import subprocess, sys
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"], process_group=0)
"""


@pytest.fixture
def daemon(tmp_path):
    daemon = Daemon(Home(tmp_path), "server")
    yield daemon
    daemon.stop()


def test_stop_ends_what_a_dead_server_left_behind(daemon):
    daemon.start([sys.executable, "-c", DESERTER], {})
    until(lambda: not daemon.running and len(daemon.processes()) == 1, pause=0.05)
    left = daemon.processes()
    daemon.stop()
    assert alive(left) == []


def test_a_stale_pid_file_is_no_server(daemon):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, start_new_session=True) as bystander:
        (daemon.home.folder("run") / "server.pid").write_text(str(bystander.pid))
        assert not daemon.running
        daemon.stop()
        assert bystander.poll() is None


def test_a_server_that_dies_at_once_points_to_its_log(daemon):
    daemon.start([sys.executable, "-c", "raise SystemExit('no room')"], {})
    with pytest.raises(TermloomError, match=r"stopped as it started; see .*server\.log"):
        wait_until(lambda: False, [daemon])
    assert "no room" in daemon.log.read_text()


def test_the_users_own_airflow_settings_are_not_inherited(daemon, monkeypatch):
    monkeypatch.setenv("AIRFLOW__DATABASE__SQL_ALCHEMY_CONN", "theirs")
    daemon.run([sys.executable, "-c", "import os; print('theirs' in os.environ.values())"], {})
    assert daemon.log.read_text() == "False\n"


def test_a_busy_port_gives_way_to_a_free_one_which_is_then_kept(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        busy = other.getsockname()[1]
        port = claim_port(Home(tmp_path), "server", busy)
    assert port != busy
    assert claim_port(Home(tmp_path), "server", busy) == port


def test_a_home_from_a_newer_release_is_refused(tmp_path):
    (tmp_path / "platform.json").write_text('{"format_version": 2}')
    with pytest.raises(TermloomError, match="newer Termloom"):
        Home(tmp_path).secret("password")


@pytest.mark.parametrize("name", ["no_proxy", "NO_PROXY"])
@pytest.mark.parametrize(
    ("hosts", "given"), [("wiki.example", "localhost,127.0.0.1,wiki.example"), ("*", "*")]
)
def test_the_hosts_that_bypass_the_users_proxy_are_kept(daemon, monkeypatch, name, hosts, given):
    monkeypatch.delenv("no_proxy", raising=False)
    monkeypatch.setenv(name, hosts)
    daemon.run([sys.executable, "-c", "import os; print(os.environ['no_proxy'])"], {})
    assert daemon.log.read_text().strip() == given
