"""The checks of a run: on its documents before preprocessing, and on its results after."""

import logging
from dataclasses import dataclass, replace

import narwhals as nw

from termloom.errors import TermloomError
from termloom.pipeline.checks import Measurements, messages
from termloom.pipeline.checks.candidates import measure_candidates
from termloom.pipeline.checks.documents import measure_documents
from termloom.pipeline.checks.scores import TOP, Ranking, measure_scores
from termloom.pipeline.checks.suites import judge
from termloom.pipeline.checks.translations import measure_translations
from termloom.pipeline.ingest import Ingested
from termloom.pipeline.lists import StoredList
from termloom.pipeline.preprocess import Preprocessed
from termloom.pipeline.run import Run
from termloom.pipeline.score import Scored, score_table
from termloom.pipeline.workspace import StageResult
from termloom.store import reports, runs, terms
from termloom.store.mongo import Database, Document, open_corpus
from termloom.store.translations import UNITS
from termloom.store.views import CANDIDATES, TRANSLATIONS

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Checked(StageResult):
    NAME = "check-{}"  # documents or scores

    passed: bool
    checks: int
    blocked: list[str]
    warnings: list[str]


def check_documents(run: Run) -> Checked:
    with open_corpus(run.mongo_uri, run.corpus.name) as database:
        left_out = run.result(Ingested).other_languages
        runs.record(database, run.id, base=run.base, other_languages=left_out and str(left_out))
        set_aside = [file._asdict() for file in run.result(Ingested).set_aside]
        reports.save_set_aside(database, run.id, set_aside)
        checked = _report(database, run, _documents(database, run))
    return _raise_if_blocked(run.record(checked, "documents"))


def check_scores(run: Run) -> Checked:
    """Check the candidates, every metric's scores, and the translations."""
    with open_corpus(run.mongo_uri, run.corpus.name) as database:
        checked = _report(database, run, _results(run))
    return _raise_if_blocked(run.record(checked, "scores"))


def audit(run: Run, audit_id: str) -> Checked:
    """Check a published run again, as it is stored now and by today's suites. Changes no run."""
    with open_corpus(run.mongo_uri, run.corpus.name) as database:
        run = replace(run, full=True)  # any loss of documents was accepted when it was published
        measured = _documents(database, run) | _results(run)
        return _raise_if_blocked(_report(database, run, measured, audit_id))


def _documents(database: Database, run: Run) -> dict[str, Measurements]:
    previous = (runs.find_run(database, run.base) or {}).get("documents")

    def measure(run: Run) -> Measurements:
        return measure_documents(
            run.engine,
            run.load("documents"),
            run.result(Ingested),
            language=run.corpus.language_code,
            previous=previous,
            accept_loss=run.full,
        )

    return {"documents": run.perform(measure, "check_documents")}


def _results(run: Run) -> dict[str, Measurements]:
    def measure(run: Run) -> dict[str, Measurements]:
        with open_corpus(run.mongo_uri, run.corpus.name) as database:
            return _measure_results(database, run)

    return run.perform(measure, "check_scores")


def _measure_results(database: Database, run: Run) -> dict[str, Measurements]:
    def stored(name: str) -> int:
        return runs.collection(database, run.id, name).count_documents({}, hint="_id_")

    def top(run_id: str | None, metric: str) -> list[Document]:
        return terms.page(runs.collection(database, run_id, metric), 0, TOP) if run_id else []

    counted = run.result(Preprocessed)
    rankings = [
        Ranking(
            metric,
            run.load(score_table(metric)),
            expected=counted.shown - run.result(Scored, metric).too_rare,
            stored=stored(metric),
            top=top(run.id, metric),
            previous_top=top(run.base, metric),
        )
        for metric in run.corpus.metrics
    ]
    rankings += [
        Ranking(name, _as_terms(run.load(name)), run.result(StoredList, name).rows, stored(name))
        for name in run.corpus.lists
    ]
    candidates = measure_candidates(
        run.engine,
        run.load("candidates"),
        documents=counted.documents,
        shown=counted.shown,
        stored=stored(CANDIDATES),
    )
    measured = {"candidates": candidates, "scores": measure_scores(run.engine, rankings)}
    if run.corpus.target:
        previous = (runs.find_run(database, run.base) or {}).get("translations") or {}
        measured["translations"] = measure_translations(
            run,
            top=rankings[0].top,
            stored_terms=stored(TRANSLATIONS),
            stored_units=stored(UNITS),
            previous_units=previous.get("units"),
        )
    return measured


def _as_terms(rows: nw.LazyFrame) -> nw.LazyFrame:
    """Give keywords or collocations the columns of ranked terms, so that one suite checks all."""
    if "doc" in rows.collect_schema().names():
        rows = rows.with_columns(term=nw.col("document"), key=nw.col("doc").cast(nw.String))
    else:
        pair = nw.concat_str("left", "right", separator="\t")
        rows = rows.with_columns(term=pair, key=pair)
    return rows.with_columns(normalized=nw.col("score"))


def _report(
    database: Database, run: Run, measured: dict[str, Measurements], audit_id: str | None = None
) -> Checked:
    suites = {name: judge(name, each, run.quick_checks) for name, each in measured.items()}
    reports.save_results(database, run.id, audit_id, suites)
    results = [result for suite in suites.values() for result in suite]
    blocked, warnings = (
        [messages.one_line(result) for result in results if result["verdict"] == verdict]
        for verdict in ("blocked", "warning")
    )
    for line in warnings:
        log.warning("%s", line)
    return Checked(not blocked, len(results), blocked, warnings)


def _raise_if_blocked(checked: Checked) -> Checked:
    if checked.blocked:
        more = len(checked.blocked) - 1
        others = f" ({more} more in the quality report)" if more else ""
        raise TermloomError(f"a data check failed: {checked.blocked[0]}{others}")
    return checked
