"""The stages of a run by name, which is how a task or a Spark job asks for one."""

from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Any

from termloom.pipeline.changed_files import ingest_changes
from termloom.pipeline.check import audit, check_documents, check_scores
from termloom.pipeline.definitions import define_terms
from termloom.pipeline.examples import store_examples
from termloom.pipeline.lists import store_collocations, store_keywords
from termloom.pipeline.preprocess import preprocess
from termloom.pipeline.publish import publish
from termloom.pipeline.run import Run
from termloom.pipeline.score import score
from termloom.pipeline.stored_findings import check_glossary
from termloom.pipeline.stored_translations import store_translations

STAGES: dict[str, Callable[..., Any]] = {
    "ingest": ingest_changes,
    "check_documents": check_documents,
    "preprocess": preprocess,
    "score": score,
    "store_examples": store_examples,
    "define_terms": define_terms,
    "store_keywords": store_keywords,
    "store_collocations": store_collocations,
    "store_translations": store_translations,
    "check_scores": check_scores,
    "publish": publish,
    "check_glossary": check_glossary,
    "audit": audit,
}
# For a small corpus, each of these is one Spark task. Other stages call `Run.perform` themselves.
_SINGLE_TASK_STAGES = ("score", "store_examples", "define_terms")


def run_stage(run: Run, stage: str, *values: str) -> dict[str, Any]:
    """The fields of a stage's result, and the seconds that it took."""
    began = monotonic()
    work = partial(_run_unless_published, stage, values)
    if stage in _SINGLE_TASK_STAGES:
        result = run.perform(work, "-".join([stage, *values]))
    else:
        result = work(run)
    return vars(result) | {"stage_seconds": round(monotonic() - began, 3)}


def _run_unless_published(stage: str, values: tuple[str, ...], run: Run) -> Any:
    """This asks MongoDB from where the stage runs, as an executor already has a connection."""
    if stage not in ("publish", "check_glossary", "audit"):
        run.refuse_published()
    return STAGES[stage](run, *values)
