"""The checks of a run: on its documents before preprocessing, and on its results after."""

import logging
from dataclasses import replace
from typing import Any

from termloom.engines import Engine
from termloom.errors import TermloomError
from termloom.pipeline.checks import Measurements, messages
from termloom.pipeline.checks.candidates import measure_candidates
from termloom.pipeline.checks.documents import measure_documents
from termloom.pipeline.checks.scores import TOP, Ranking, measure_scores
from termloom.pipeline.checks.suites import judge
from termloom.pipeline.lists import to_check
from termloom.pipeline.run import Run
from termloom.store import reports, runs, terms
from termloom.store.mongo import Database, open_corpus
from termloom.store.views import CANDIDATES

log = logging.getLogger(__name__)
Note = dict[str, Any]


def check_documents(run: Run, engine: Engine) -> Note:
    with open_corpus(run.mongo_uri, run.corpus.name) as database:
        runs.record(database, run.id, base=run.base)
        reports.save_set_aside(database, run.id, run.note("ingest")["set_aside"])
        note = _report(database, run, _documents(database, run, engine))
    run.lake.write_note(run.id, "check-documents", note)
    return _enforced(note)


def check_scores(run: Run, engine: Engine) -> Note:
    """Check the candidates and every metric's scores."""
    with open_corpus(run.mongo_uri, run.corpus.name) as database:
        note = _report(database, run, _results(database, run, engine))
    run.lake.write_note(run.id, "check-scores", note)
    return _enforced(note)


def audit(run: Run, engine: Engine, audit_id: str) -> Note:
    """Check a published run again, as it is stored now and by today's suites. Changes no run."""
    with open_corpus(run.mongo_uri, run.corpus.name) as database:
        run = replace(run, full=True)  # any loss of documents was accepted when it was published
        measured = _documents(database, run, engine) | _results(database, run, engine)
        return _enforced(_report(database, run, measured, audit_id))


def _documents(database: Database, run: Run, engine: Engine) -> dict[str, Measurements]:
    measured = measure_documents(
        engine,
        engine.read(run.table("documents")),
        run.note("ingest"),
        language=run.corpus.language_code,
        previous=(runs.find_run(database, run.base) or {}).get("documents"),
        accept_loss=run.full,
    )
    return {"documents": measured}


def _results(database: Database, run: Run, engine: Engine) -> dict[str, Measurements]:
    def stored(name: str) -> int:
        return runs.collection(database, run.id, name).count_documents({}, hint="_id_")

    def top(run_id: str | None, metric: str) -> list[Note]:
        return terms.page(runs.collection(database, run_id, metric), 0, TOP) if run_id else []

    counts = run.note("preprocess")
    rankings = []
    for metric in run.corpus.metrics:
        # A metric may hide more rare terms than the rest.
        hidden = run.note(f"score-{metric}").get("too_rare", 0)
        frame = engine.read(run.table(f"scores/{metric}"))
        tops = top(run.id, metric), top(run.base, metric)
        rankings.append(Ranking(metric, frame, stored(metric), *tops, hidden))
    rankings += [
        to_check(run, engine, name, stored(name), counts["shown"]) for name in run.corpus.lists
    ]
    candidates = measure_candidates(
        engine,
        engine.read(run.table("candidates")),
        documents=counts["documents"],
        shown=counts["shown"],
        stored=stored(CANDIDATES),
    )
    return {"candidates": candidates, "scores": measure_scores(engine, rankings, counts["shown"])}


def _report(
    database: Database, run: Run, measured: dict[str, Measurements], audit_id: str | None = None
) -> Note:
    suites = {name: judge(name, measurements) for name, measurements in measured.items()}
    reports.save_results(database, run.id, audit_id, suites)
    results = [result for suite in suites.values() for result in suite]
    blocked, warnings = (
        [messages.one_line(result) for result in results if result["verdict"] == verdict]
        for verdict in ("blocked", "warning")
    )
    for line in warnings:
        log.warning("%s", line)
    return {"passed": not blocked, "checks": len(results), "blocked": blocked, "warnings": warnings}


def _enforced(note: Note) -> Note:
    if note["blocked"]:
        more = len(note["blocked"]) - 1
        others = f" ({more} more in the quality report)" if more else ""
        raise TermloomError(f"a data check failed: {note['blocked'][0]}{others}")
    return note
