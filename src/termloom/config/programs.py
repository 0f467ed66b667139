"""The programs that pip cannot install: taken from PATH, else fetched once from conda-forge."""

import asyncio
import os
import re
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock

from termloom import progress
from termloom.errors import TermloomError

JAVA = r"^\w+ (17|21)\b"


def mongod() -> Path:
    program = "Library/bin/mongod.exe" if os.name == "nt" else "bin/mongod"
    return _on_path("mongod", r"db version v8\.") or install("mongodb", "8.0") / program


def java_for_spark() -> Path | None:
    """The Java that spark-submit would take, if Spark supports it."""
    home = os.environ.get("JAVA_HOME")
    return _on_path(f"{home}/bin/java" if home else "java", JAVA)


def java_home() -> Path:
    """A Java release that Spark supports."""
    java = _on_path("java", JAVA)
    if java and (java.resolve().parents[1] / "release").exists():  # a shim has no such file
        return java.resolve().parents[1]
    return install("openjdk", "17") / "lib/jvm"


def install(package: str, version: str) -> Path:
    """The folder that holds a conda-forge package and all that it needs."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser() / "termloom"
    prefix = cache / f"{package}-{version}"
    prefix.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / "install.lock"):
        if not (prefix / ".installed").exists():
            progress.begin(f"Installing {package} {version}")
            try:
                asyncio.run(_fetch(f"{package} {version}.*", prefix, cache))
            except Exception as error:  # py-rattler's errors share no narrower base
                raise TermloomError(
                    f"could not install {package} {version} from conda-forge "
                    f"({' '.join(str(error).split())}); check the network, or put it on PATH"
                ) from error
            (prefix / ".installed").touch()
    return prefix


async def _fetch(spec: str, prefix: Path, cache: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        [spec],
        gateway=rattler.Gateway(cache_dir=cache / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=cache / "packages", show_progress=False)


def _on_path(name: str, version: str) -> Path | None:
    found = shutil.which(name)
    if found is None:
        return None
    answer = subprocess.run([found, "--version"], capture_output=True, text=True, check=False)
    return Path(found) if re.search(version, answer.stdout) else None
