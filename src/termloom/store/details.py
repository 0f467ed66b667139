"""Looking terms of a run up by an index: their counts, ranks, contexts and history."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from termloom.methods.terms.contexts import Context, cut_examples
from termloom.store import runs
from termloom.store.mongo import Database, Document, only
from termloom.store.results import KEY_INDEX
from termloom.text.keys import concept
from termloom.text.languages import find_language

DETAILS, PASSAGES = "details", "passages"
HISTORY_RUNS = 60


def candidates(database: Database, run_id: str | None, concepts: Iterable[str]) -> Document:
    """The terms that a run lists, by their concept."""
    if run_id is None:
        return {}
    query = {"concept": {"$in": list(set(concepts))}}
    found = runs.collection(database, run_id, "candidates").find(query, {"_id": 0})
    return {row.pop("concept"): {"headword": row["term"]} | row for row in found}


def ranked(
    database: Database, run_id: str, metric: str, keys: Iterable[str], fields: Iterable[str]
) -> Document:
    """Some fields of a metric's rows, by their key."""
    wanted = only(["key", *fields])
    collection = runs.collection(database, run_id, metric)
    found = collection.find({"key": {"$in": list(keys)}}, wanted, hint=KEY_INDEX)
    return {row["key"]: row for row in found}


def described(
    database: Database, run: Document, keys: Sequence[str], limit: int
) -> list[tuple[Document, list[Context]]]:
    """For each key, its stored details and up to `limit` contexts."""
    concepts = [concept(key) for key in keys]
    stored = runs.collection(database, run["_id"], DETAILS).find({"_id": {"$in": concepts}})
    by_concept = {row["_id"]: row for row in stored}
    details = [by_concept.get(name, {}) for name in concepts]
    places = [(row.get("places") or [])[: 3 * limit] for row in details]
    wanted = list({passage for numbers in places for passage in numbers[::3]})
    found = runs.collection(database, run["_id"], PASSAGES).find({"_id": {"$in": wanted}})
    passages = {row["_id"]: (row["text"], row["source"]) for row in found}
    examples = cut_examples(places, passages, find_language(run["language"]))
    return list(zip(details, examples, strict=True))


def shorter_concepts(key: str) -> list[str]:
    words = key.split(" ")
    spans = combinations(range(len(words) + 1), 2)
    return [concept("".join(words[start:end])) for start, end in spans if end - start < len(words)]


def kept_runs(database: Database) -> list[Document]:
    """The records of the published runs that can still be read, oldest first."""
    kept = {"status": "published", "pruned": {"$ne": True}}
    return list(database.runs.find(kept).sort("_id", -1).limit(HISTORY_RUNS))[::-1]


def history(database: Database, name: str) -> list[Document]:
    """A concept's frequency in each kept run: None where that run did not list it."""
    return [
        {
            "run_id": run["_id"],
            "at": run["started_at"],
            "frequency": candidates(database, run["_id"], [name]).get(name, {}).get("frequency"),
        }
        for run in kept_runs(database)
    ]
