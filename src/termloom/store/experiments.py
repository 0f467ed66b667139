"""Scalability experiments, kept apart from every corpus's results."""

from datetime import UTC, datetime
from typing import Any

from termloom.store import runs
from termloom.store.mongo import Document, open_corpus, stamp

# The name of the experiments' database and lake folder. A corpus's name cannot start with "_".
SCRATCH = "_scalability"


def save(uri: str, experiment: str, **fields: Any) -> None:
    with open_corpus(uri, SCRATCH) as database:
        stamp(database)
        change = {"$set": fields, "$setOnInsert": {"started_at": datetime.now(UTC)}}
        database.experiments.update_one({"_id": experiment}, change, upsert=True)


def latest(uri: str, corpora: list[str], count: int) -> list[Document]:
    with open_corpus(uri, SCRATCH) as database:
        found = database.experiments.find({"corpus": {"$in": corpora}})
        return list(found.sort("_id", -1).limit(count))


def delete(uri: str, corpus: str) -> None:
    with open_corpus(uri, SCRATCH) as database:
        database.experiments.delete_many({"corpus": corpus})


def drop_rows(uri: str) -> None:
    """Drop the collections that timed runs have written."""
    with open_corpus(uri, SCRATCH) as database:
        for names in runs.collections_by_run(database).values():
            for name in names:
                database.drop_collection(name)
