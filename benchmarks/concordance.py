"""`concordance` and `check` beside `extract`, and the Concordance page, on the PubMed abstracts.

The page runs in this process on a real MongoDB, after a refresh on the local engine.
"""

import logging
import random
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import polars as pl
from fastapi.testclient import TestClient

import termloom
from benchmarks.harness import TERMLOOM, abstracts, measure, print_table, started, write_jsonl
from benchmarks.pages import NAME, RUN, BenchmarkHost
from termloom.pipeline.changed_files import ingest_changes
from termloom.pipeline.corpus import Corpus
from termloom.pipeline.examples import store_examples
from termloom.pipeline.preprocess import preprocess
from termloom.pipeline.run import begin_run
from termloom.services.mongodb import MongoDB
from termloom.store import concordance, runs
from termloom.store.mongo import open_corpus
from termloom.web.app import create_app

COMMONEST = 50
PHRASES = ["in the presence of", "carry out", "was associated with", "no significant difference"]
# `check` exits with 3 when it finds something.
ALLOWING_FINDINGS = ["sh", "-c", '"$@" || test $? = 3', "sh", *TERMLOOM]


def write_glossary(source, path, size=1_000):
    term = termloom.extract(source, top=size)["term"]
    rows = pl.DataFrame({"term": term}).with_row_index()
    banned = pl.col("index") % 10 == 0
    replacement = pl.when(banned).then(pl.format("substitute {}", "index")).otherwise("term")
    rows.select(term=replacement, deprecated=pl.when(banned).then("term")).write_csv(path)
    return path


def command_rows(sources, glossary, repeats):
    commands = {
        "`extract`": ["extract"],
        "`concordance patient --sort right`": ["concordance", "patient", "--sort", "right"],
        '`concordance "in the presence of"`': ["concordance", PHRASES[0]],
        "`check`": ["check", "--glossary", glossary],
    }
    seconds = {
        name: [
            measure([*ALLOWING_FINDINGS, *command, s, "--format", "jsonl"], repeats).seconds
            for s in sources
        ]
        for name, command in commands.items()
    }
    for name, times in seconds.items():
        pairs = zip(times, seconds["`extract`"], strict=True)
        yield [
            name,
            *(cell for own, base in pairs for cell in (f"{own:.1f} s", f"{own / base:.2f}")),
        ]


def publish(uri, source, lake):
    """Returns the keys of the commonest terms."""
    run = begin_run(str(lake), Corpus(name=NAME, sources=[str(source)]), RUN, uri)
    for stage in (ingest_changes, preprocess, store_examples):
        began = perf_counter()
        stage(run)
        print(f"{stage.__name__} took {perf_counter() - began:.1f} s")
    with open_corpus(uri, NAME) as database:
        runs.record(database, RUN, language="en", segments=[RUN])
        runs.swap_pointer(database, RUN, [])
    counted = run.engine.collect(run.load("candidates"))
    return counted.top_k(COMMONEST, by="frequency")["key"].to_list()


def page_rows(client, keys):
    def milliseconds(**query):
        began = perf_counter()
        client.get("/concordance", params=query).raise_for_status()
        return 1000 * (perf_counter() - began)

    def first_and_later(query):
        concordance.forget()
        return milliseconds(**query), milliseconds(**query, page=chance.randint(2, 10))

    chance = random.Random(0)
    first_and_later({"q": keys[0]})
    kinds = {
        "Term, by document": [{"key": key} for key in keys],
        "Term, sorted": [{"key": key, "sort": side} for key in keys for side in ("left", "right")],
        "Phrase": [{"q": phrase} for phrase in PHRASES],
    }
    times = {name: np.array([*map(first_and_later, queries)]) for name, queries in kinds.items()}
    samples = {f"{name}, first request": both[:, 0] for name, both in times.items()}
    samples["Any later page"] = np.concatenate([both[:, 1] for both in times.values()])
    for name, sample in samples.items():
        yield [name, *(f"{value:.0f} ms" for value in np.percentile(sample, [50, 95, 100]))]


def measure_page(source, folder):
    with started(MongoDB, folder) as mongo:
        keys = publish(mongo.uri, source, folder / "lake")
        logging.disable(logging.INFO)
        with TestClient(create_app(BenchmarkHost(mongo.uri))) as client:
            rows = list(page_rows(client, keys))
    print_table(["Concordance page", "Median", "95th percentile", "Slowest"], rows)


def main(data, repeats=3):
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        sources = [write_jsonl(abstracts(data, n), folder / f"{n}.jsonl") for n in (2_000, None)]
        glossary = write_glossary(sources[0], folder / "glossary.csv")
        header = ["Command on the abstracts", "2,000", "÷ `extract`", "All", "÷ `extract`"]
        print_table(header, list(command_rows(sources, glossary, repeats)))
        measure_page(sources[1], folder)
