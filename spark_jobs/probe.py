"""Report what Spark's executors have installed, and whether they reach MongoDB and the lake."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.metadata import version
from typing import Any
from uuid import uuid4

import polars as pl

from termloom.errors import TermloomError
from termloom.spark_jobs.engine import INSTALL_ADVICE
from termloom.spark_jobs.job import MONGO_VARIABLE, spark_engine
from termloom.store.lake import Lake

# No corpus's name starts with "_".
SCRATCH = "_doctor"
VERDICT = "termloom probe: "


def probe(remote: str | None, mongo_uri: str, lake_root: str) -> str:
    """One line on the executors. Raises what would stop a refresh there."""

    # A nested function is pickled with its code, so it runs even on executors with another release.
    def releases(batches: Iterable[Any]) -> Iterator[Any]:
        from importlib.metadata import version

        import pyarrow as pa

        import termloom.errors  # noqa: F401 (this fails where Termloom is missing)

        for _ in batches:
            yield pa.RecordBatch.from_pydict({"release": [version("termloom")]})

    def reach(batch: pl.DataFrame) -> pl.DataFrame:
        from termloom.store.runs import published_run

        published_run(mongo_uri, SCRATCH)
        return batch

    ours, lake, run_id = version("termloom"), Lake(lake_root, SCRATCH), uuid4().hex
    with spark_engine(remote) as engine:
        spark: Any = engine
        tasks = spark.session.range(2 * engine.partitions, numPartitions=2 * engine.partitions)
        theirs = {row[0] for row in tasks.mapInArrow(releases, "release string").collect()}
        if others := sorted(theirs - {ours}):
            raise TermloomError(
                f"the executors have Termloom {others[0]}, not {ours}; {INSTALL_ADVICE}"
            )
        rows = pl.DataFrame({"row": [1]})
        try:
            reached = engine.map_batches(engine.frame(rows), reach, rows.schema)
            engine.write(reached, lake.table(run_id, "rows"))
        finally:
            with suppress(TermloomError):
                lake.remove_run(run_id)
    return f"the executors have Termloom {ours}, and reach MongoDB and the lake"


if __name__ == "__main__":
    try:
        verdict = [True, probe(None, os.environ[MONGO_VARIABLE], sys.argv[1])]
    except TermloomError as error:
        verdict = [False, str(error)]
    print(VERDICT + json.dumps(verdict))
