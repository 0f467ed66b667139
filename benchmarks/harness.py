"""What the benchmarks share: the corpora, the peers' environment, a stopwatch and a table."""

import asyncio
import gzip
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path

import psutil

from termloom.config.home import Home
from termloom.services.processes import free_port, wait_until

HERE = Path(__file__).parent
TERMLOOM = [str(Path(sys.executable).with_name("termloom"))]
PEERS = ["jate==3.3.0", "pyate==0.5.3", "yake==0.7.3", "rake-nltk==1.0.6", "eflomal==2.0.0"]
# pyate needs the first two; the rest are for spaCy in a UDF.
PEERS += ["setuptools<80", "pandas<3", f"pyspark=={version('pyspark')}", "pyarrow", "pymongo"]

printed: list[str] = []  # the tables, as Markdown


@dataclass(frozen=True)
class Measured:
    seconds: float
    megabytes: float  # the peak, child processes included
    output: str


def measure(command, repeats=1, environment=()):
    """Run a whole process. Of several runs, the one with the median time."""
    runs = sorted((_run(command, environment) for _ in range(repeats)), key=lambda run: run.seconds)
    return runs[len(runs) // 2]


def _run(command, environment):
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        began = time.perf_counter()
        process = subprocess.Popen(
            [str(part) for part in command],
            stdout=output,
            stderr=errors,
            env=os.environ | dict(environment),
        )
        with peak_memory(process.pid) as peak:
            process.wait()
            seconds = time.perf_counter() - began
        output.seek(0), errors.seek(0)
        if process.returncode:
            raise RuntimeError(f"{command} failed:\n{errors.read()[-3000:]}")
        return Measured(seconds, peak(), output.read())


@contextmanager
def peak_memory(pid):
    """Watch a process and its children. Gives a function that returns their peak in megabytes."""
    process, samples, done = psutil.Process(pid), [0], threading.Event()

    def watch():
        while not done.wait(0.1):
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                samples.append(sum(each.memory_info().rss for each in family))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield lambda: max(samples) / 2**20
    finally:
        done.set()


@contextmanager
def started(kind, scratch, *settings):
    """An embedded service, such as MongoDB or Spark, with its state in a scratch folder."""
    service = kind(Home(scratch / "home"), *settings)
    service.home.remember(f"{kind.title.lower()}_port", free_port())
    try:
        service.start()
        wait_until(service.ready, service.daemons)
        yield service
    finally:
        for daemon in service.daemons:
            daemon.stop()


def peer(script, *arguments):
    """The command that runs a script of `peers/` in the peers' own environment."""
    return [_peers_python(), HERE / "peers" / script, *arguments]


@cache
def _peers_python():
    home = Path(os.environ.get("TERMLOOM_PEERS", HERE.parent / ".venv-peers"))
    python = home / "bin/python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
    uv = Path(sys.executable).with_name("uv")
    install = [uv, "pip", "install", "--quiet", "--compile-bytecode", "--python", python]
    subprocess.run([*install, *PEERS], check=True)
    if not list(home.glob("lib/*/site-packages/en_core_web_sm")):
        asyncio.run(_add_spacy_model(next(home.glob("lib/*/site-packages"))))
    return python


async def _add_spacy_model(site_packages):
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    found = await Gateway().query(
        ["conda-forge"], ["noarch"], ["spacy-model-en_core_web_sm 3.8.*"], recursive=False
    )
    with tempfile.TemporaryDirectory() as folder:
        await download_and_extract(Client(), found[0][0].url, Path(folder))
        shutil.copytree(Path(folder) / "site-packages", site_packages, dirs_exist_ok=True)


@cache
def _pubmed(data):
    rows = []
    for path in sorted((data / "pubmed").glob("*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            rows += [json.loads(line) for line in lines]
    random.Random(0).shuffle(rows)
    return [{name: row.get(name) or "" for name in ("id", "title", "text")} for row in rows]


def abstracts(data, count=None):
    """A fixed random sample of the PubMed abstracts, or all of them."""
    return _pubmed(Path(data))[:count]


def write_jsonl(rows, path):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    return path


def print_table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    printed.append("".join(f"| {' | '.join(map(str, line))} |\n" for line in lines))
    print(printed[-1], flush=True)
