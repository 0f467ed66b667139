"""Keeping the platform up through a reboot, with a systemd user unit.

The supervisors restart the servers, `termloom up --watch` replaces a supervisor that dies, and
systemd runs that command.
"""

import hashlib
import os
import re
import subprocess
import sys
import time
from pathlib import Path

from termloom.config.home import Home, write_private
from termloom.errors import TermloomError
from termloom.services.platform import Platform

WATCH_SECONDS = 10
RETRY_SECONDS = 60
# -P keeps a folder named termloom in the working directory from hiding the package.
TERMLOOM = (sys.executable, "-P", "-m", "termloom")
PROXIES = ("http_proxy", "https_proxy", "all_proxy", "no_proxy")
# systemd gives a unit none of the shell's variables. These change what the services do.
CARRIED = (
    *("NCBI_API_KEY", "BRAVE_API_KEY", "PATH", "JAVA_HOME", "XDG_CACHE_HOME", "TZ"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "HADOOP_CONF_DIR", *PROXIES, *map(str.upper, PROXIES)),
)
UNIT = """\
# Written by `termloom autostart`.
[Unit]
Description=Termloom's MongoDB, Spark and Airflow
StartLimitIntervalSec=0

[Service]
Type=exec
Environment={home}
EnvironmentFile=-{environment}
ExecStart={termloom} up --watch
ExecStop={termloom} down
TimeoutStopSec=300
Restart=on-failure
RestartSec={retry_seconds}
# If one server is killed for lack of memory, its supervisor restarts it. Leave the rest running.
OOMPolicy=continue

[Install]
WantedBy=default.target
"""


def watch_supervisors(home: Home) -> None:
    """Run `up` whenever a supervisor is missing, except after `down`. It never returns."""
    while True:
        time.sleep(WATCH_SECONDS)
        # In a new process, because a newer release may have been installed since ours began.
        if lacks_supervisor(home) and subprocess.run([*TERMLOOM, "up"]).returncode:
            time.sleep(RETRY_SECONDS)


def lacks_supervisor(home: Home) -> bool:
    try:
        platform = Platform(home)
    except TermloomError:  # connections.yaml is not valid, so `up` could not run either
        return False
    # `down` clears `is_up` before it stops anything, so that must be read last.
    return not all(service.supervised for service in platform.embedded) and platform.is_up


def write_unit(home: Home) -> Path:
    config = Path(os.environ.get("XDG_CONFIG_HOME") or "~/.config").expanduser()
    file = config / "systemd/user" / _unit_name(home)
    # systemd reads the name of an environment file as a glob.
    pattern = re.sub(r"[\\*?\[{]", r"\\\g<0>", str(_environment_file(home)))
    text = UNIT.format(
        home=_unit_word(f"TERMLOOM_HOME={home.path}"),
        environment=pattern.replace("%", "%%"),
        termloom=" ".join([_unit_word(TERMLOOM[0]), *TERMLOOM[1:]]),
        retry_seconds=RETRY_SECONDS,
    )
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, "utf-8")
    return file


def write_environment(home: Home) -> Path:
    """Save this shell's values in a private file. Its other lines stay, such as the user's own."""
    file = _environment_file(home)
    values = {name: os.environ[name].strip() for name in CARRIED if os.environ.get(name)}
    old = file.read_text("utf-8").splitlines() if file.exists() else []
    lines = [line for line in old if line.partition("=")[0] not in values]
    for name, value in values.items():
        escaped = re.sub(r'[\\"$`]', r"\\\g<0>", value)
        lines.append(f'{name}="{escaped}"')
    write_private(file, "".join(f"{line}\n" for line in lines))
    return file


def _environment_file(home: Home) -> Path:
    return home.folder(".") / "environment"


def _unit_name(home: Home) -> str:
    """Each home on a machine has a unit of its own."""
    if home.path == Path("~/.termloom").expanduser().resolve():
        return "termloom.service"
    return f"termloom-{hashlib.sha256(bytes(home.path)).hexdigest()[:8]}.service"


def _unit_word(text: str) -> str:
    return '"' + re.sub(r'[\\"]', r"\\\g<0>", text).replace("%", "%%") + '"'
