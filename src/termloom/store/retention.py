"""Removing old runs from the lake and MongoDB. Their records and check results stay."""

from contextlib import suppress

from pymongo.errors import OperationFailure

from termloom.store import runs
from termloom.store.lake import Lake
from termloom.store.mongo import Database, Document
from termloom.store.passages import SEGMENT_COLLECTIONS
from termloom.store.results import FILTER_INDEXES

# The tables that later runs go on reading in place of tagging the same text again.
SEGMENT_TABLES = ("occurrences",)


def prune(database: Database, lake: Lake, keep_runs: int) -> list[str]:
    """Remove the runs that are past retention, and return those newly removed."""
    # List first: a run that begins after this is not seen, and so not touched.
    in_lake, in_mongo = lake.runs(), runs.collections_by_run(database)
    records = {found["_id"]: found for found in database.runs.find({"pruned": {"$ne": True}})}
    known = {*in_lake, *in_mongo, *records}
    pruned = database.runs.distinct("_id", {"_id": {"$in": list(known)}, "pruned": True})
    live = {run_id: records.get(run_id, {}) for run_id in known.difference(pruned)}

    published = runs.pointer(database)["run_id"]
    kept = runs_to_keep(live, published, keep_runs)
    segments = {name for run_id in kept for name in _segments(lake, run_id, live.get(run_id, {}))}
    for run_id in sorted(known - kept):
        # Mark the run before deleting anything, so that readers never use a half-deleted run.
        runs.record(database, run_id, pruned=True)
        spared = SEGMENT_COLLECTIONS if run_id in segments else ()
        for name in in_mongo.get(run_id, ()):
            if name.rpartition(".")[2] not in spared:
                database.drop_collection(name)
        if run_id in in_lake:
            lake.remove_run(run_id, spare=SEGMENT_TABLES if run_id in segments else ())
    for run_id in kept - {published}:
        if live.get(run_id, {}).get("status") == "published":
            _drop_filter_indexes(database, live[run_id])
    return sorted(live.keys() - kept)


def _segments(lake: Lake, run_id: str, record: Document) -> list[str]:
    """A run's record names them once it is published, and then they outlast a loss of the lake."""
    return record.get("segments") or (lake.read_json(run_id, "preprocess") or {}).get(
        "segments", []
    )


def _drop_filter_indexes(database: Database, run: Document) -> None:
    """An earlier run can still be searched and filtered, by reading its rows in order."""
    unwanted = {index.document["name"] for index in FILTER_INDEXES}
    for metric in run.get("metrics", ()):
        ranking = runs.collection(database, run["_id"], metric)
        if names := sorted(unwanted & ranking.index_information().keys()):
            # Another refresh may be doing the same. If not, the next one tries again.
            with suppress(OperationFailure):
                database.command("dropIndexes", ranking.name, index=names)


def runs_to_keep(records: dict[str, Document], published: str | None, keep_runs: int) -> set[str]:
    """The latest runs, the latest published runs, and whatever a run in flight depends on."""
    latest_first = sorted(records, reverse=True)
    status = {run_id: found.get("status", "running") for run_id, found in records.items()}
    # Published runs are counted separately, so that a week of failed, unchanged or withdrawn runs
    # does not push out the good results.
    good = [
        run_id
        for run_id in latest_first
        if status[run_id] == "published" and not records[run_id].get("withdrawn")
    ]
    # A run older than the published one can never be published, even if it is still running.
    in_flight = [
        run_id
        for run_id in latest_first
        if status[run_id] == "running" and run_id > (published or "")
    ]
    bases = [records[run_id].get("base") for run_id in in_flight]
    kept = [published, *latest_first[:keep_runs], *good[:keep_runs], *in_flight, *bases]
    return {run_id for run_id in kept if run_id}
