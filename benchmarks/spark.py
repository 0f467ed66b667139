"""The paper's four stages on a warm Spark, and spaCy in a UDF."""

import json
import os
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.harness import abstracts, measure, peer, print_table, started, write_jsonl
from termloom.engines.local_spark import one_machine_settings, submit_environment
from termloom.pipeline.changed_files import ingest_changes
from termloom.pipeline.corpus import Corpus
from termloom.pipeline.run import SINGLE_TASK_WORDS, Run
from termloom.pipeline.stages import run_stage
from termloom.services.mongodb import MongoDB
from termloom.services.spark import Spark
from termloom.spark_jobs.job import spark_engine
from termloom.store.lake import Lake

METRICS = ("c_value", "nc_value", "lidf_value")
COLUMNS = ["Preprocess", *(f"`{name}`" for name in METRICS), "All four"]
WARM_UPS, RUNS = 3, 3


def main(data, documents=25_000):
    with TemporaryDirectory() as folder:
        source = write_jsonl(abstracts(data, documents), Path(folder) / "abstracts.jsonl")
        theirs = _spacy_in_a_udf(source)
        ours, distributed = time_stages(source, SINGLE_TASK_WORDS, 0)
    print_table(
        [f"{documents:,} abstracts", *COLUMNS],
        [
            row("Termloom", ours),
            row("Termloom, every stage distributed", distributed),
            ["spaCy in a UDF", f"{theirs:.1f} s", *[""] * 4],
            ["Ratio", f"{theirs / ours[0]:.1f}×", *[""] * 4],
        ],
    )


def row(name, seconds):
    return [name, *(f"{each:.1f} s" for each in (*seconds, sum(seconds)))]


def time_stages(source, *single_task_words):
    """For each limit on single tasks, the seconds of each stage, with no cache."""
    corpus = Corpus(name="pubmed", sources=[str(source)])
    with (
        TemporaryDirectory() as folder,
        started(MongoDB, Path(folder)) as mongo,
        started(Spark, Path(folder)) as spark,
        spark_engine(spark.uri) as engine,
    ):
        run = Run(corpus, "timed", Lake(folder, corpus.name), mongo.uri, engine=engine)
        ingest_changes(run)
        return [_medians(replace(run, single_task_words=words)) for words in single_task_words]


def _medians(run):
    stages = [["preprocess"], *(["score", name] for name in METRICS)]
    seconds = [
        [run_stage(run, *stage)["stage_seconds"] for stage in stages]
        for _ in range(WARM_UPS + RUNS)
    ]
    return [*map(median, zip(*seconds[WARM_UPS:], strict=True))]


def _spacy_in_a_udf(source):
    os.environ.pop("SPARK_CONNECT_MODE_ENABLED", None)  # an earlier session leaves it set
    settings = json.dumps({name: str(value) for name, value in one_machine_settings().items()})
    with TemporaryDirectory() as folder, started(MongoDB, Path(folder)) as mongo:
        environment = submit_environment() | {"MONGO_URI": mongo.uri}
        del environment["SPARK_HOME"]  # the peers have their own
        command = peer("spacy_udf.py", source, folder, settings)
        return float(measure(command, environment=environment).output.split()[-1])
