"""Looking terms of a run up by an index: their counts, ranks, contexts and history."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import combinations

from termloom.methods.terms.contexts import Context, Passages, choose_examples, cut_examples
from termloom.store import runs
from termloom.store.mongo import Database, Document, only
from termloom.store.passages import PASSAGES, MissingPassageError, RunPassages
from termloom.store.results import KEY_INDEX
from termloom.text.keys import concept
from termloom.text.languages import find_language

DETAILS = "details"
# These fields of a stored candidate are given with its details, and not with its counts.
DESCRIBING = ["containers", "part_of_speech"]
HISTORY_RUNS = 60


def candidates(database: Database, run_id: str | None, concepts: Iterable[str]) -> Document:
    """The terms that a run lists, by their concept."""
    if run_id is None:
        return {}
    query = {"concept": {"$in": list(set(concepts))}}
    found = runs.collection(database, run_id, "candidates").find(
        query, dict.fromkeys(["_id", *DESCRIBING], 0)
    )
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
    wanted, collection = {"$in": concepts}, partial(runs.collection, database, run["_id"])
    listed = collection("candidates").find({"concept": wanted}, only(["concept", *DESCRIBING]))
    by_concept = {row["concept"]: row for row in listed}
    for row in collection(DETAILS).find({"_id": wanted}):
        by_concept.setdefault(row["_id"], {}).update(row)
    if passages := RunPassages.of(database, run):
        places, texts = _examples(passages, concepts, limit)
    else:
        places, texts = _examples_of_format_1(database, run["_id"], by_concept, limit)
    language = find_language(run["language"])
    examples = cut_examples([places.get(name, []) for name in concepts], texts, language)
    return list(zip((by_concept.get(name, {}) for name in concepts), examples, strict=True))


def _examples(passages: RunPassages, concepts: list[str], limit: int) -> tuple[Document, Passages]:
    """The places of each concept's examples, and the passages that they are in."""
    uses = passages.uses(concepts if limit else ())
    places = dict(choose_examples(uses, limit).iter_rows())
    wanted = {passage for numbers in places.values() for passage in numbers[::3]}
    quoted = uses.filter(uses["passage"].is_in(wanted)).unique("passage")["place"]
    found = passages.at(quoted).values()
    return places, {row["passage"]: (row["text"], row["cited"]) for row in found}


def _examples_of_format_1(
    database: Database, run_id: str, details: Document, limit: int
) -> tuple[Document, Passages]:
    """Such a run lists the places among a term's details, and has its own copy of the text."""
    places = {name: (row.get("places") or [])[: 3 * limit] for name, row in details.items()}
    wanted = list({passage for numbers in places.values() for passage in numbers[::3]})
    found = runs.collection(database, run_id, PASSAGES).find({"_id": {"$in": wanted}})
    texts = {row["_id"]: (row["text"], row["source"]) for row in found}
    if len(texts) < len(wanted):
        raise MissingPassageError
    return places, texts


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
