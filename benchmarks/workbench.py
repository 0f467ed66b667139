"""From `termloom review` to a page of terms, beside `termloom extract` on the same abstracts."""

import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

import httpx

from benchmarks.harness import TERMLOOM, abstracts, measure, print_table, write_jsonl
from termloom.config import programs

ABSTRACTS = 2_000
REPEATS = 5


def seconds_to_terms(source, home):
    command = [*TERMLOOM, "review", source, "--no-browser"]
    environment = os.environ | {"TERMLOOM_HOME": str(home)}
    with httpx.Client(trust_env=False, timeout=60) as browser:
        began = time.perf_counter()
        with subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, text=True
        ) as review:
            try:
                page = browser.get(review.stdout.readline().strip())
                assert "data-key" in page.text, "the page shows no terms"
                return time.perf_counter() - began
            finally:
                review.terminate()


def main(data):
    programs.mongod()  # its download is not timed
    extract, first, resumed = [], [], []
    with tempfile.TemporaryDirectory() as scratch:
        source = write_jsonl(abstracts(data, ABSTRACTS), Path(scratch) / "abstracts.jsonl")
        for number in range(REPEATS):
            home = Path(scratch) / f"home-{number}"
            extract.append(measure([*TERMLOOM, "extract", source]).seconds)
            first.append(seconds_to_terms(source, home))
            resumed.append(seconds_to_terms(source, home))
    times = {"`extract`": extract, "`review`, first time": first, "`review`, resumed": resumed}
    print_table(
        [f"Until the terms of {ABSTRACTS:,} abstracts show", "Time", "÷ `extract`"],
        [
            [name, f"{median(each):.2f} s", f"{median(each) / median(extract):.1f}"]
            for name, each in times.items()
        ],
    )
