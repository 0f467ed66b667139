"""Reading reviewed entries. Those who pass a database call `review_log.settle` first."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from termloom.glossary import MAX_FORMS, Entry, Status, distinct, status_of
from termloom.glossary.drafts import draft_entries
from termloom.store import details
from termloom.store.mongo import Database, Document, open_corpus
from termloom.store.review_log import as_entry, settle
from termloom.text.keys import concept

DECIDED = {"status": {"$in": ["accepted", "rejected", "conflict"]}}


def stored_entries(database: Database, concepts: Iterable[str]) -> dict[str, list[Document]]:
    """The documents of `review` about each concept. Terms that have merged give several."""
    found: dict[str, list[Document]] = {name: [] for name in concepts}
    if not found:
        return found
    for stored in database.review.find({"concepts": {"$in": list(found)}}):
        for name in found.keys() & stored["concepts"]:
            found[name].append(stored)
    return {name: sorted(group, key=lambda row: row["order"]) for name, group in found.items()}


def statuses(database: Database, keys: Sequence[str]) -> dict[str, Status]:
    stored = stored_entries(database, map(concept, keys))
    return {key: status_of(row["status"] for row in stored[concept(key)]) for key in keys}


def decided_keys(database: Database) -> dict[str, Status]:
    """The status of each term of the published run that has one."""
    found = defaultdict(list)
    for stored in database.review.find(DECIDED, {"_id": 0, "keys": 1, "status": 1}):
        for key in stored["keys"]:
            found[key].append(stored["status"])
    return {key: status_of(group) for key, group in found.items()}


def entries_of(
    database: Database, run: Document, concepts: Sequence[str]
) -> dict[str, list[Entry]]:
    """Each concept's entries with any new spellings, or else the draft of its ranked term."""
    rows = details.candidates(database, run["_id"], concepts)
    drafts = dict(zip(rows, draft_entries(list(rows.values()), run["language"]), strict=True))
    taken = taken_ids(database, [draft.id for draft in drafts.values()])
    found = {}
    for name, group in stored_entries(database, concepts).items():
        entries, draft = [as_entry(stored["entry"]) for stored in group], drafts.get(name)
        if draft and not entries:
            entries = [_with_free_id(database, draft) if draft.id in taken else draft]
        elif draft and len(entries) == 1:
            entries = [with_spellings(entries[0], draft)]
        found[name] = entries
    return found


def with_spellings(entry: Entry, draft: Entry) -> Entry:
    new = (replace(f, usage="admitted") for f in draft.forms if f.text not in entry.parted)
    return replace(entry, forms=distinct([*entry.forms, *new])[:MAX_FORMS])


def taken_ids(database: Database, ids: list[str]) -> set[str]:
    """A draft's id comes from its term, so an entry that has left that term may hold it."""
    return set(database.review.distinct("_id", {"_id": {"$in": ids}, "entry": {"$ne": None}}))


def _with_free_id(database: Database, draft: Entry) -> Entry:
    while taken_ids(database, [draft.id]):
        draft = replace(draft, id=f"{draft.id}x")
    return draft


def read_entries(
    uri: str, corpus_name: str, status: Status | None, offset: int, limit: int
) -> Document:
    """The `total` and a page of `entries`, in alphabetical order."""
    with open_corpus(uri, corpus_name) as database:
        settle(database)
        query: Document = {"status": status} if status else {"order": {"$type": "string"}}
        if status in ("accepted", "rejected", "conflict"):
            clashing = [concept(k) for k, to in decided_keys(database).items() if to == "conflict"]
            query = {"status": status, "concepts": {"$nin": clashing}}
            if status == "conflict":
                query = {"$or": [{"status": status}, {"concepts": {"$in": clashing}, **DECIDED}]}
        rows = list(database.review.find(query).sort("order").skip(offset).limit(limit))
        return {
            "total": database.review.count_documents(query),
            "any_accepted": database.review.find_one({"status": "accepted"}) is not None,
            "entries": [
                row["entry"]
                | {name: row[name] for name in ("status", "changed_by", "changed_at")}
                | {"key": (row["keys"] or row["concepts"])[0], "listed": bool(row["keys"])}
                for row in with_conflicts(database, rows)
            ],
        }


def with_conflicts(database: Database, rows: list[Document]) -> list[Document]:
    """Mark the entries whose term also has an entry with the opposite decision."""
    others = stored_entries(database, (name for row in rows for name in row["concepts"]))

    def clashes(row: Document) -> bool:
        about = (other["status"] for name in row["concepts"] for other in others[name])
        return row["status"] != "undecided" and status_of(about) == "conflict"

    return [row | {"status": "conflict"} if clashes(row) else row for row in rows]
