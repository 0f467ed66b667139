"""Preprocess with spaCy in a PySpark UDF: spacy_udf.py DOCUMENTS.jsonl SCRATCH SETTINGS_JSON

This is the paper's design, written to be fast: texts go through spaCy in batches, with no parser
and no entity recogniser, and each worker loads the model once. Candidates are the paper's five
filters over lemmas. They are counted, written to Parquet, and those seen twice go to the MongoDB
that MONGO_URI names. Prints the seconds of a run on a warm session.
"""

import json
import os
import re
import sys
from time import perf_counter

import pandas as pd
from pyspark.sql import SparkSession
from pyspark.sql import functions as sql

LETTERS = {"NOUN": "N", "PROPN": "N", "ADJ": "A", "ADV": "R", "VERB": "V"}
FILTERS = re.compile("NN+|A+N+|NA+(NA)*|N+R+N*|NV+R*A*")
MAX_WORDS = 5
WARM_UP = 1_000
MONGO_URI = os.environ["MONGO_URI"]


def find_candidates(batches):
    import spacy

    # The function is pickled anew for each task; a module lasts as long as its worker.
    if not hasattr(spacy, "loaded"):
        spacy.loaded = spacy.load("en_core_web_sm", exclude=["parser", "ner", "senter"])
    for batch in batches:
        rows = []
        for name, text in zip(batch.id, spacy.loaded.pipe(batch.text, batch_size=64), strict=True):
            tags = "".join("-" if word.is_stop else LETTERS.get(word.pos_, "-") for word in text)
            lemmas = [word.lemma_.lower() for word in text]
            for run in re.finditer(r"\w{2,}", tags):
                for start in range(run.start(), run.end() - 1):
                    for end in range(start + 2, min(start + MAX_WORDS, run.end()) + 1):
                        if FILTERS.fullmatch(tags, start, end):
                            rows.append((name, " ".join(lemmas[start:end])))
        yield pd.DataFrame(rows, columns=["id", "term"])


def insert(batches):
    from pymongo import MongoClient

    with MongoClient(MONGO_URI) as client:
        for batch in batches:
            client.baseline.candidates.insert_many(batch.to_pylist(), ordered=False)
            yield batch.slice(0, 0)


def preprocess(session, documents, output):
    found = documents.repartition(session.sparkContext.defaultParallelism).mapInPandas(
        find_candidates, "id string, term string"
    )
    counts = found.groupBy("term").agg(
        sql.count("*").alias("frequency"), sql.countDistinct("id").alias("documents")
    )
    counts.write.mode("overwrite").parquet(output)
    shown = session.read.parquet(output).filter("frequency >= 2")
    shown.mapInArrow(insert, shown.schema).count()


if __name__ == "__main__":
    source, scratch, settings = sys.argv[1:]
    os.environ["PYSPARK_PYTHON"] = sys.executable
    session = SparkSession.builder.config(map=json.loads(settings)).getOrCreate()
    rows = session.read.json(source).select(
        "id", sql.concat_ws("\n\n", "title", "text").alias("text")
    )
    rows.write.parquet(f"{scratch}/documents")
    documents = session.read.parquet(f"{scratch}/documents")
    for _ in range(2):
        preprocess(session, documents.limit(WARM_UP), f"{scratch}/candidates")
    began = perf_counter()
    preprocess(session, documents, f"{scratch}/candidates")
    print(perf_counter() - began)
