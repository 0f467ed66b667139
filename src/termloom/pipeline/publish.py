"""The end of a run: showing its results to readers, or recording why it has none."""

from typing import Any, Literal

from termloom.errors import TermloomError
from termloom.pipeline.run import Run
from termloom.store import runs
from termloom.store.mongo import Database, open_corpus
from termloom.store.retention import prune
from termloom.store.views import follow_pointer


def publish(run: Run) -> dict[str, Any]:
    """Point readers at the run, unless a later one is published, and prune old runs."""
    with open_corpus(run.mongo_uri, run.corpus.name) as database:
        # A repeat finds the pointer moved already, and only finishes what follows.
        published = runs.was_published(database, run.id) or _swap(database, run)
        runs.set_status(database, run.id, "published" if published else "superseded")
        follow_pointer(database)
        note = {"run_id": run.id, "published": published}
        run.lake.write_note(run.id, "publish", note)
        return note | {"pruned": prune(database, run.lake, run.corpus.keep_runs)}


def end_unpublished(
    run: Run, status: Literal["unchanged", "failed"], reason: str | None = None
) -> None:
    """Record that a run ends with nothing to publish, and prune, so that such runs never pile up.

    `reason` is shown to everyone who may read the corpus, so it must hold no secret.
    """
    with open_corpus(run.mongo_uri, run.corpus.name) as database:
        runs.record(database, run.id, base=run.base)
        runs.confirm_published(database)
        runs.set_status(database, run.id, status, reason)
        # An earlier run may have died between moving the pointer and moving the views.
        follow_pointer(database)
        prune(database, run.lake, run.corpus.keep_runs)


def _swap(database: Database, run: Run) -> bool:
    if run.id < (runs.pointer(database)["run_id"] or ""):
        return False
    if (runs.find_run(database, run.id) or {}).get("pruned"):
        raise TermloomError(f"run {run.id} is past retention and was removed; start a new refresh")
    for stage in ("check-documents", "check-scores"):
        if not run.note(stage)["passed"]:
            raise TermloomError(
                f"run {run.id} failed {stage} and cannot be published; see the quality report"
            )
    runs.record(database, run.id, **_summary(run))
    return runs.swap_pointer(database, run.id, [*run.corpus.metrics, *run.corpus.lists])


def _summary(run: Run) -> dict[str, Any]:
    counts = run.note("preprocess")
    scores = {metric: run.note(f"score-{metric}") for metric in run.corpus.metrics}
    return {
        **{name: counts[name] for name in ("documents", "words", "candidates", "min_frequency")},
        "language": run.corpus.language_code,
        "keywords": {name: run.note(f"keywords_{name}") for name in run.corpus.keywords},
        "collocations": {
            name: run.note(f"collocations_{name}") for name in run.corpus.collocations
        },
        "metrics": {
            metric: {"rows": note["rows"], "notes": note["notes"]}
            for metric, note in scores.items()
        },
    }
