"""`termloom extract` on all the abstracts and on ten times as many, with either engine."""

from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import (
    TERMLOOM,
    abstracts,
    measure,
    peak_memory,
    print_table,
    started,
    write_jsonl,
)
from termloom.services.spark import Spark

COPIES = 10
SMALL_HEAP = {"spark.driver.memory": "2g"}


def main(data, count=None):
    with TemporaryDirectory() as folder:
        files = [
            write_jsonl(_copy(abstracts(data, count), copy), Path(folder) / f"{copy}.jsonl")
            for copy in range(COPIES)
        ]
        rows = [_row("local", files, None)]
        with started(Spark, Path(folder), SMALL_HEAP) as spark:
            rows.append(_row("spark", files, spark))
    sizes = [
        f"{size}: {what}"
        for size in ("Once", f"{COPIES} times")
        for what in ("time", "peak memory")
    ]
    print_table(["Engine", *sizes, "Ratio of times"], rows)


def _copy(rows, copy):
    # Equal texts would be tagged only once.
    return (row | {"id": f"{row['id']}-{copy}", "text": f"{row['text']} ({copy})"} for row in rows)


def _row(engine, files, spark):
    def run(copies):
        command = [*TERMLOOM, "extract", *files[:copies], "--engine", engine, "--format", "jsonl"]
        with peak_memory(spark.daemons[0].pid) if spark else nullcontext(int) as server:
            result = measure(
                [*command, "--min-frequency", 2 * copies],
                environment={"SPARK_REMOTE": spark.uri} if spark else {},
            )
            return result.seconds, result.megabytes + server()

    run(1), run(1)  # or the small run alone would be cold
    small, large = sorted(run(1) for _ in range(3))[1], run(COPIES)
    cells = [cell for s, mb in (small, large) for cell in (f"{s:.1f} s", f"{mb:,.0f} MB")]
    return [engine, *cells, f"{large[0] / small[0]:.1f}×"]
