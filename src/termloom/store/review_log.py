"""Where reviews are kept: `review_log` holds every change, and `review` the entries as they stand.

The log is the truth. A change takes the next number in it by inserting a step, so of two changes at
once one fails and is worked out again. `review` is a copy that saves reading the whole log. Only
writers bring it up to date; a reader applies the last steps in memory and writes nothing.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from uuid import uuid4

from pymongo import IndexModel, ReplaceOne, UpdateOne
from pymongo.errors import DuplicateKeyError

from termloom.glossary.changes import Outcome
from termloom.glossary.entries import Author, Entry
from termloom.glossary.snapshot import Glossary
from termloom.glossary.undoing import Revision
from termloom.store.mongo import Database, Document, stamp
from termloom.store.ranked_terms import RunTerms
from termloom.store.review_format import (
    FORMAT_VERSION,
    LogReader,
    as_document,
    as_entry,
    check_version,
)
from termloom.store.sharding import create_indexes

LOG_INDEXES = [["by", "_id"], ["change"]]
OLD_FORMAT = {"format_version": {"$lt": FORMAT_VERSION}}
REMEMBERED_GLOSSARIES = 8


@dataclass(frozen=True)
class Change:
    """One act of one user. It is undone as a whole, though it may take several steps."""

    author: Author
    undoes: str | None = None  # the name of a step
    id: str = field(default_factory=lambda: uuid4().hex)


@dataclass(frozen=True)
class Version:
    """The glossary as it stood after one step of the log."""

    glossary: Glossary
    step: int = 0
    change: str | None = None


# The latest version that this process has read, by database and run.
_remembered: dict[tuple, Version] = {}


def read_glossary(database: Database, run: Document) -> Glossary:
    """The entries as they stand, linked to the terms of this run."""
    return read_version(database, run).glossary


def read_version(database: Database, run: Document) -> Version:
    name = database, run["_id"], run.get("started_at")
    known = _remembered.get(name)
    # Restoring a backup replaces the log, so the remembered step may be gone.
    if not (
        known and database.review_log.find_one({"_id": known.step, "change": known.change}, [])
    ):
        known = _first_version(database, run)
    version = _caught_up(database, known)
    _remembered.pop(name, None)  # so that the one used longest ago comes first
    _remembered[name] = version
    for oldest in list(_remembered)[:-REMEMBERED_GLOSSARIES]:
        _remembered.pop(oldest, None)
    return version


def _first_version(database: Database, run: Document) -> Version:
    """Where reading starts: at `review` if that has been migrated, else at step 1."""
    empty = Glossary.of(RunTerms(database, run))
    last = database.review_log.find_one({}, ["format_version"], sort=[("_id", -1)])
    if last is None:
        return Version(empty)
    check_version(last)
    if last["format_version"] < FORMAT_VERSION or _is_first_new_step(database, last["_id"]):
        return Version(empty)
    # Every step but the last is in `review`. Later ones may be too, and reading them again is safe.
    entries = {
        row["_id"]: _changed(as_entry(row["entry"]), Author(row["changed_by"], row["changed_at"]))
        for row in database.review.find({"entry": {"$ne": None}})
    }
    return Version(empty.after(entries), last["_id"] - 1)


def _caught_up(database: Database, version: Version) -> Version:
    reader, edits, step = LogReader(version.glossary.language), {}, None
    for step in database.review_log.find({"_id": {"$gt": version.step}}).sort("_id"):
        if step["format_version"] < FORMAT_VERSION and version.step:
            # A restore or an older Termloom has added a step of format 1. Its authors can only be
            # worked out from the steps before it, so start again.
            return _caught_up(database, Version(Glossary(version.glossary.linker)))
        for revision in reader.revisions(step):
            edits[revision.id] = _changed(revision.after, Author(step["by"], step["at"]))
    return Version(version.glossary.after(edits), step["_id"], step["change"]) if step else version


def _changed(entry: Entry | None, author: Author) -> Entry | None:
    return entry and replace(entry, last_change=author)


def append(database: Database, version: Version, change: Change, outcome: Outcome) -> bool:
    """Record an outcome that was worked out from `version`. False if another step came first."""
    if version.step:
        _copy_to_entries(database, version)
    else:
        stamp(database)
        create_indexes(database.review_log, *map(IndexModel, LOG_INDEXES))
    entries = version.glossary.entries
    step = {
        "_id": version.step + 1,
        "format_version": FORMAT_VERSION,
        "change": change.id,
        "by": change.author.name,
        "at": change.author.at,
        "summary": outcome.summary,
        "kind": outcome.kind,
        "undoes": change.undoes,
        "edits": [
            {"id": name, "before": as_document(entries.get(name)), "after": as_document(entry)}
            for name, entry in outcome.edits.items()
            if entry or name in entries
        ],
        "applied": False,
    }
    try:
        database.review_log.insert_one(step)
    except DuplicateKeyError:
        return False
    _copy_to_entries(database, _caught_up(database, version))
    return True


def _copy_to_entries(database: Database, version: Version) -> None:
    """Bring `review` up to the version. Repeating this, or racing another writer, does no harm."""
    wanted = {"_id": version.step, "applied": False}
    last = database.review_log.find_one(wanted, ["edits.id", "format_version"])
    # Until the log has a step in today's format, the previous release may still be reading.
    if last is None or last["format_version"] < FORMAT_VERSION:
        return
    names = {edit["id"] for edit in last["edits"]}
    if _is_first_new_step(database, version.step):
        # The migration. It is finished before any further step is added, by whoever adds that.
        names |= {*version.glossary.entries, *database.review.distinct("_id")}
    writes: list[UpdateOne | ReplaceOne[Document]] = []
    for name in sorted(names):
        entry = version.glossary.entries.get(name)
        author = entry and entry.last_change
        # A removed entry stays as an empty row, so that a slow writer cannot bring it back.
        row = {
            "format_version": FORMAT_VERSION,
            "step": version.step,
            "entry": as_document(entry),
            "status": entry and entry.status,
            "changed_by": author and author.name,
            "changed_at": author and author.at,
        }
        writes += [
            UpdateOne({"_id": name}, {"$setOnInsert": row}, upsert=True),
            ReplaceOne({"_id": name, "step": {"$lt": version.step}}, row),
        ]
    if writes:
        database.review.bulk_write(writes)
    database.review_log.update_one(wanted, {"$set": {"applied": True}})


def _is_first_new_step(database: Database, step: int) -> bool:
    """Whether the step before it is of format 1."""
    return database.review_log.find_one({"_id": step - 1, **OLD_FORMAT}, []) is not None


def step_name(step: Document) -> str:
    return f"{step['change']}/{step['_id']}"


def latest_steps(database: Database, by: str) -> list[Document]:
    """The steps, last first, of the user's latest change that is not wholly undone."""
    undone = set()
    for step in database.review_log.find({"by": by}, {"edits": 0}).sort("_id", -1):
        if step["undoes"]:
            undone.add(step["undoes"])
        elif step_name(step) not in undone:
            steps = database.review_log.find({"change": step["change"]}, {"edits": 0})
            return [other for other in steps.sort("_id", -1) if step_name(other) not in undone]
    return []


def read_revisions(
    database: Database, steps: list[Document], language: str
) -> Iterator[list[Revision]]:
    """What each of these steps did."""
    reader = LogReader(language)
    if steps[0]["format_version"] < FORMAT_VERSION:
        for earlier in database.review_log.find({"_id": {"$lte": steps[0]["_id"]}}).sort("_id"):
            reader.revisions(earlier)
    for step in steps:
        yield reader.revisions(database.review_log.find({"_id": step["_id"]}).next())
