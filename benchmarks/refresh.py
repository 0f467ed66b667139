"""Ingest and preprocess with 1% of the documents changed, against a full run of the same corpus."""

import random
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.harness import abstracts, print_table, started
from termloom.engines.local import LocalEngine
from termloom.pipeline.changed_files import ingest_changes
from termloom.pipeline.corpus import Corpus
from termloom.pipeline.examples import store_examples
from termloom.pipeline.preprocess import preprocess
from termloom.pipeline.run import Run
from termloom.pipeline.score import score
from termloom.services.mongodb import MongoDB
from termloom.services.spark import Spark
from termloom.store.lake import Lake

CHANGED = 0.01


def main(data, documents=25_000, nights=1):
    from pyspark.sql import SparkSession

    from termloom.engines.spark import SparkEngine

    texts = [f"{row['title']}\n\n{row['text']}" for row in abstracts(data, documents)]
    with TemporaryDirectory() as folder, started(MongoDB, Path(folder)) as mongo:
        scratch = Path(folder)
        rows = [_compare("local", LocalEngine(), texts, scratch, mongo.uri, nights)]
        with (
            started(Spark, scratch) as spark,
            SparkSession.builder.remote(spark.uri).getOrCreate() as session,
        ):
            rows.append(_compare("spark", SparkEngine(session), texts, scratch, mongo.uri, nights))
    print(
        f"{len(texts):,} abstracts, a file each. Ingest + preprocess; nights measured: {nights}.\n"
    )
    print_table(
        [
            "Engine",
            "All new",
            f"{CHANGED:.0%} changed",
            "Share",
            "Full run with scores",
            "Share of that",
        ],
        rows,
    )


def _compare(name, engine, texts, scratch, mongo_uri, nights):
    folder = scratch / name
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"{number}.txt").write_text(text, encoding="utf-8")
    corpus = Corpus.parse({"name": name, "sources": [str(folder)]})

    def run_of(run_id, base=None):
        return Run(
            corpus, run_id, Lake(str(scratch / "lake"), name), mongo_uri, base, engine=engine
        )

    def timed(run_id, base=None):
        run = run_of(run_id, base)
        began = perf_counter()
        ingest_changes(run)
        ingested = perf_counter()
        preprocess(run)
        return ingested - began, perf_counter() - ingested

    timed("night0")  # also warms the engine, for both sides alike
    chance, refreshes, rebuilds = random.Random(0), [], []
    for night in range(1, nights + 1):
        for number in chance.sample(range(len(texts)), round(CHANGED * len(texts))):
            edited = f"{texts[number]} This was revised on night {night}."
            (folder / f"{number}.txt").write_text(edited, encoding="utf-8")
        refreshes.append(timed(f"night{night}", f"night{night - 1}"))
        rebuilds.append(timed(f"rebuild{night}"))
    full, refresh = ([*map(median, zip(*times, strict=True))] for times in (rebuilds, refreshes))
    shown = [f"{first:.1f} + {second:.1f} s" for first, second in (full, refresh)]
    began, rebuild = perf_counter(), run_of("rebuild1")
    for metric in corpus.metrics:
        score(rebuild, metric)
    store_examples(rebuild)
    whole = sum(full) + perf_counter() - began
    shares = [f"{sum(refresh) / seconds:.2f}" for seconds in (sum(full), whole)]
    return [name, *shown, shares[0], f"{whole:.1f} s", shares[1]]
