"""The paper's four stages, all distributed, on a warm Spark: on all cores and on one."""

import os
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import abstracts, print_table, write_jsonl
from benchmarks.spark import COLUMNS, row, time_stages


def main(data, documents=25_000):
    with TemporaryDirectory() as folder:
        source = write_jsonl(abstracts(data, documents), Path(folder) / "abstracts.jsonl")
        (free,) = time_stages(source, 0)
        with _on_one_core():
            (pinned,) = time_stages(source, 0)
    ratios = [one / every for one, every in zip(pinned, free, strict=True)]
    print_table(
        [f"Cores, {documents:,} abstracts", *COLUMNS],
        [
            row("All", free),
            row("One", pinned),
            ["Ratio", *(f"{each:.2f}×" for each in (*ratios, sum(pinned) / sum(free)))],
        ],
    )


@contextmanager
def _on_one_core():
    """The servers that start meanwhile inherit the pin, and Spark sizes itself by it."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
