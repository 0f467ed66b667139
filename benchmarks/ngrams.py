"""Collocations at scale: generated n-gram counts on Spark, and look-ups among stored pairs."""

import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import polars as pl
from pyspark.sql import SparkSession

from benchmarks.harness import peak_memory, print_table, started
from termloom.engines.local import LocalEngine
from termloom.engines.spark import SparkEngine
from termloom.methods.collocations import COLLOCATION_METRICS, ranking
from termloom.methods.collocations.ngrams import count_ngrams
from termloom.methods.collocations.options import CollocationOptions
from termloom.methods.collocations.tables import COLLOCATIONS
from termloom.methods.word_lists import WordLists
from termloom.services.mongodb import MongoDB
from termloom.services.spark import Spark
from termloom.store import runs
from termloom.store.lists import collocates_query, pair_layout, read_collocates
from termloom.store.mongo import open_corpus
from termloom.store.results import write_rows

# Of the rows. A web corpus has fewer bigrams than this, and they are the costly rows.
SHARES = {2: 0.5, 3: 0.2, 4: 0.15, 5: 0.145}
VOCABULARY_SHARE = 0.005
FILE_ROWS = 1_000_000
LOOK_UPS, HITS = 1000, 20


def main(data, rows=40_000_000, stored=5_000_000):
    with tempfile.TemporaryDirectory() as scratch:
        on_spark(rows, Path(scratch))
        look_ups(stored, Path(scratch))


def on_spark(rows, scratch):
    folder = scratch / "ngrams"
    _generate(rows, folder)
    options, times = CollocationOptions(ngrams=True), []
    with started(Spark, scratch / "spark") as server, ExitStack() as stack:
        peak = stack.enter_context(peak_memory(server.daemons[0].processes()[0].pid))
        session = SparkSession.builder.remote(server.uri).getOrCreate()
        stack.callback(session.stop)
        engine, began = SparkEngine(session), time.perf_counter()
        counts, _ = count_ngrams([str(folder)], options, engine)
        times.append(("Read and count", time.perf_counter() - began))
        for metric in COLLOCATION_METRICS.values():
            began = time.perf_counter()
            best = ranking.rank(
                ranking.visible(counts, options, WordLists(), 1, engine), metric, 1000
            )
            assert len(engine.collect(best)) == 1000
            times.append((f"Score all by {metric.name}, keep 1,000", time.perf_counter() - began))
        pairs = counts.pairs.to_native().count()
    times.append(("All", sum(seconds for _, seconds in times)))
    lines = [[step, f"{seconds:.1f} s"] for step, seconds in times]
    lines.append(["Peak memory of Spark and its workers", f"{peak():,.0f} MB"])
    print_table([f"{rows:,} n-gram rows, {pairs:,} distinct pairs", "Measured"], lines)


def look_ups(size, scratch):
    random, words = np.random.default_rng(1), _vocabulary(max(1000, size // 50))
    pairs = pl.DataFrame({side: _draw(words, 2 * size, random) for side in ("left", "right")})
    rows = pairs.unique(maintain_order=True).head(size).with_row_index("rank", 1)
    rows = rows.with_columns(frequency=2, score=1 / pl.col("rank"), pattern=pl.lit("NOUN NOUN"))
    engine, name = LocalEngine(), COLLOCATION_METRICS["log_dice"].collection
    with (
        started(MongoDB, scratch / "mongodb") as server,
        open_corpus(server.uri, "pairs") as database,
    ):
        frame = engine.frame(rows.cast(COLLOCATIONS))
        write_rows(engine, frame, server.uri, "pairs", "1", name, pair_layout(10))
        runs.record(database, "1", collocations={"log_dice": {}})
        runs.swap_pointer(database, "1", [name])
        lines = []
        for direction in ("left", "right", "both"):
            asked, times = _draw(words, LOOK_UPS, random), []
            for word in asked:
                began = time.perf_counter()
                read_collocates(server.uri, "pairs", word, direction=direction, limit=HITS)
                times.append(1000 * (time.perf_counter() - began))
            commonest = runs.collection(database, "1", name).find(
                collocates_query(words[:1], direction)
            )
            work = commonest.sort("_id").limit(HITS).explain()["executionStats"]
            read = [work[key] for key in ("nReturned", "totalDocsExamined", "totalKeysExamined")]
            lines.append(
                [direction, *(f"{ms:.1f} ms" for ms in np.percentile(times, [50, 95])), *read]
            )
    header = ["Median", "95th percentile", "Rows returned", "Rows read", "Index keys read"]
    print_table([f"Look-up among {len(rows):,} pairs", *header], lines)


def _generate(rows, folder):
    folder.mkdir()
    random, words = np.random.default_rng(0), _vocabulary(round(rows * VOCABULARY_SHARE))
    unigrams = pl.DataFrame({"gram": words, "count": 10**11 // np.arange(1, len(words) + 1)})
    unigrams.write_csv(folder / "1gm.tsv", separator="\t", include_header=False)
    for length, share in SHARES.items():
        total = round(rows * share)
        for first in range(0, total, FILE_ROWS):
            size = min(FILE_ROWS, total - first)
            gram = pl.concat_str([_draw(words, size, random) for _ in range(length)], separator=" ")
            table = pl.select(gram=gram, count=pl.Series(random.integers(40, 5000, size)))
            table.write_csv(
                folder / f"{length}gm-{first}.tsv", separator="\t", include_header=False
            )


def _vocabulary(size):
    return pl.Series([f"word{np.base_repr(number, 36).lower()}" for number in range(size)])


def _draw(words, size, random):
    """Skewed, as in a real list: the commonest words are in very many n-grams."""
    return words.gather((len(words) * random.random(size) ** 3).astype(np.int64))
