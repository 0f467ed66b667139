"""Removing old runs from the lake and MongoDB. Their records and check results stay."""

from termloom.store import runs
from termloom.store.lake import Lake
from termloom.store.mongo import Database, Document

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

    kept = runs_to_keep(live, runs.pointer(database)["run_id"], keep_runs)
    segments = {
        segment
        for run_id in kept
        for segment in (lake.read_json(run_id, "preprocess") or {}).get("segments", ())
    }
    for run_id in sorted(known - kept):
        # Mark the run before deleting anything, so that readers never use a half-deleted run.
        runs.record(database, run_id, pruned=True)
        for name in in_mongo.get(run_id, ()):
            database.drop_collection(name)
        if run_id in in_lake:
            lake.remove_run(run_id, spare=SEGMENT_TABLES if run_id in segments else ())
    return sorted(live.keys() - kept)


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
