"""The pages' answer times on a million stored terms, and what MongoDB reads for each.

The pages run in this process on a real MongoDB. Airflow's login check is left out.
`python -m benchmarks.pages DATA TERMS` tries another size.
"""

import logging
import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from types import SimpleNamespace

import numpy as np
import polars as pl
from fastapi.testclient import TestClient

from benchmarks.harness import abstracts, print_table, started
from termloom.engines.local import LocalEngine
from termloom.methods.terms.metrics.termhood import SIGNALS
from termloom.services.mongodb import MongoDB
from termloom.store import runs
from termloom.store.details import DETAILS
from termloom.store.mongo import open_corpus
from termloom.store.passages import ALL_PLACES, PASSAGES, PLACE_LIST, PLACES, POSTINGS, USES
from termloom.store.results import UNINDEXED, write_rows
from termloom.store.reviews import Reviewer
from termloom.web.app import create_app

NAME, RUN = "pages", "r1"
METRICS = ("termhood", "c_value")
DECISIONS = 2_000


def ranked_rows(texts, size):
    """Runs of one to four words from the abstracts, commonest first."""
    word = texts.str.to_lowercase().str.extract_all(r"[a-z]{2,}").explode().drop_nulls()
    word = word.head(2 * size).to_frame("word")
    runs_of = [
        word.select(term=pl.concat_str([pl.col("word").shift(-n) for n in range(k)], separator=" "))
        for k in range(1, 5)
    ]
    counted = pl.concat(runs_of).drop_nulls().group_by("term").len("frequency")
    rows = counted.sort("frequency", pl.col("term").hash(), descending=True)
    rows = rows.filter(pl.col("term").str.replace_all(" ", "").is_first_distinct()).head(size)
    return rows.with_row_index("rank", 1).with_columns(
        key="term",
        headword="term",
        score=1 / pl.col("rank"),
        normalized=1 / pl.col("rank"),
        documents="frequency",
        words=pl.col("term").str.count_matches(" ") + 1,
        nested=False,
        variants=pl.concat_list("term"),
        acronyms=pl.lit([], pl.List(pl.String)),
    )


def store(uri, texts, rows):
    engine = LocalEngine()

    def write(name, table, layout=None):
        write_rows(engine, engine.frame(table), uri, NAME, RUN, name, layout)

    runs.start_run(uri, NAME, RUN)
    write("termhood", rows.with_columns(pl.col("score").alias(name) for name in SIGNALS))
    write("c_value", rows.with_columns(pl.col("rank").reverse()))
    write("candidates", rows.drop("rank", "score", "normalized"))
    concept = pl.col("key").str.replace_all(" ", "")
    write(DETAILS, rows.select(key=concept, longer=pl.concat_list(concept.reverse())), UNINDEXED)
    numbered = texts.to_frame("text").with_row_index("key")
    write(PASSAGES, numbered, UNINDEXED)
    write(PLACES, numbered.select("key", passage="key", cited=pl.lit("abstract")), UNINDEXED)
    places = numbered.select(passage="key", place="key", name=pl.lit(ALL_PLACES))
    uses = rows.select("rank", concept=concept, order=pl.int_ranges("frequency")).explode("order")
    passage = (pl.col("rank") + 997 * pl.col("order")) % len(texts)
    uses = uses.with_columns(passage=passage, start=90, end=99)
    for name, listed in {PLACE_LIST: places, USES: uses}.items():
        chunks = POSTINGS[name].build(engine.frame(listed), len(listed), engine)
        write(name, engine.collect(chunks), UNINDEXED)
    with open_corpus(uri, NAME) as database:
        notes = {name: {"rows": len(rows), "notes": []} for name in METRICS}
        facts = {"documents": len(texts), "words": 1, "min_frequency": 1, "language": "en"}
        runs.record(database, RUN, metrics=notes, segments=[RUN], **facts)
        runs.swap_pointer(database, RUN, list(METRICS))
        runs.set_status(database, RUN, "published")
        keys = rows["key"].head(DECISIONS)
        Reviewer(database, "benchmark").decide(list(keys[::2]), "accepted")
        Reviewer(database, "benchmark").decide(list(keys[1::2]), "rejected")


def requests(rows):
    """For each kind of page, a function that gives a random request."""
    chance = random.Random(0)

    def term():
        # Even in the logarithm of the rank, since people look at top terms most.
        return rows["term"][int(len(rows) ** chance.random()) - 1]

    def typed():
        text = rows["term"][chance.randrange(len(rows))]
        return text[: chance.randint(1, len(text))]

    def filters():
        return {"words": chance.choice("1234"), "min_frequency": chance.choice([1, 2, 10, 100])}

    return {
        "List, any page": lambda: ("", {"page": chance.randint(1, len(rows) // 50)}),
        "List, by length and frequency": lambda: ("", filters()),
        "List, by status": lambda: ("", {"status": chance.choice(["accepted", "undecided"])}),
        "Search, as typed": lambda: ("", {"q": typed()}),
        "Search, two letters": lambda: ("", {"q": " ".join(chance.sample("acdeimprst", 2))}),
        "Term": lambda: ("term", {"key": term()}),
        "Review queue": lambda: ("review", {}),
        "Glossary": lambda: ("glossary", {"page": chance.randint(1, 20)}),
    }


def measured(client, database, request, repeats):
    def answer_time():
        path, query = request()
        began = perf_counter()
        client.get(f"/{path}", params=query).raise_for_status()
        return 1000 * (perf_counter() - began)

    answer_time()
    times = [answer_time() for _ in range(repeats)]
    # Apart from the timing, which the profiler would slow.
    database.create_collection("system.profile", capped=True, size=50_000_000)
    database.command("profile", 2)
    for _ in range(5):
        answer_time()
    database.command("profile", 0)
    reads = list(database.system.profile.find({"planSummary": {"$exists": True}}))
    database.system.profile.drop()
    return [
        *(f"{value:.0f} ms" for value in np.percentile(times, [50, 95])),
        sum("COLLSCAN" in read["planSummary"] for read in reads),
        *(f"{max(r.get(name, 0) for r in reads):,}" for name in ("keysExamined", "docsExamined")),
    ]


class BenchmarkHost:
    """As much of a host as the measured pages need: one editor and one corpus."""

    def __init__(self, uri):
        self.user = lambda: None
        self.mongo_uri = lambda: uri
        self.readable_corpora = lambda user: [NAME]
        self.may_edit = lambda user, corpus: True
        self.recent_runs = lambda job, limit: []
        self.links = lambda root: SimpleNamespace(job=lambda *names: None)


def main(data, size=1_000_000, repeats=50):
    texts = pl.Series([row["text"] for row in abstracts(data) if len(row["text"]) > 100])
    rows = ranked_rows(texts, size)
    with TemporaryDirectory() as folder, started(MongoDB, Path(folder)) as mongo:
        store(mongo.uri, texts, rows)
        logging.disable(logging.INFO)
        app = create_app(BenchmarkHost(mongo.uri))
        with TestClient(app) as client, open_corpus(mongo.uri, NAME) as database:
            table = [
                [name, *measured(client, database, request, repeats)]
                for name, request in requests(rows).items()
            ]
    print(f"{len(rows):,} terms, {DECISIONS:,} decisions, {repeats} requests of each kind.\n")
    header = ["Page", "Median", "95th percentile", "Collection scans", "Most keys", "Most rows"]
    print_table(header, table)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), repeats=10)
