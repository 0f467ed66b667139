"""How a server is handed to supervisord, which starts it again whenever it dies.

Each server has a supervisord of its own. So one can be stopped without the others, by a signal and
with no control socket, and its secrets reach it through the environment and are written nowhere.
"""

import re
import shlex
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

MODULE = "supervisor.supervisord"
NAME_VARIABLE = "TERMLOOM_DAEMON"
COMMAND = (sys.executable, "-m", MODULE, "-c", str(Path(__file__).with_name("supervisord.conf")))

# Lines of supervisord's log: the server has stayed up for `startsecs`, or has died.
_STAYED_UP = "INFO success: server"
_DEATH = re.compile(r"^(\S+ \d\d:\d\d)\S* \w+ exited: server \(([^;]*);", re.MULTILINE)


def settings(name: str, command: Sequence[str | Path], scratch: Path | None) -> dict[str, str]:
    """The environment variables that supervisord.conf reads."""
    launcher = [sys.executable, "-m", "termloom.services.launcher", name, scratch or "", *command]
    return {NAME_VARIABLE: name, "TERMLOOM_COMMAND": shlex.join(map(str, launcher))}


def is_supervisor(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return MODULE in process.cmdline()
    return False


def is_unsupervised(process: psutil.Process) -> bool:
    """Whether the process is neither a supervisor nor started by one."""
    with suppress(psutil.Error):
        return NAME_VARIABLE not in process.environ()
    return False


def recent_deaths(log: Path) -> list[str]:
    """When and how the server has died since it last stayed up for a while."""
    try:
        text = log.read_text("utf-8", errors="replace")
    except FileNotFoundError:
        return []
    since = text.rpartition(_STAYED_UP)[2]
    return [f"{time} ({cause})" for time, cause in _DEATH.findall(since)]
