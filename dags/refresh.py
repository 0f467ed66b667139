"""One Airflow DAG for each corpus file: from its sources to its published terms."""

from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

from airflow.sdk import DAG, Param
from airflow.settings import TIMEZONE

from termloom.config.corpus import DAG_PREFIX, FAULT_TAG, NAME, NIGHTLY, corpus_files
from termloom.config.home import Home
from termloom.errors import TermloomError
from termloom.pipeline.corpus import Corpus, load_corpus
from termloom.plugins import operators
from termloom.plugins.operators import StageOperator

TASK_DEFAULTS = {
    "owner": "termloom",
    "retries": 2,
    "retry_delay": timedelta(seconds=15),
    "execution_timeout": timedelta(hours=6),
}


def form() -> dict[str, Param]:
    return {
        "full": Param(
            False,
            type="boolean",
            title="Rebuild everything",
            description="Read and tag every document again, and accept a corpus that has shrunk.",
        ),
        "min_frequency": Param(
            None,
            type=["null", "integer"],
            minimum=1,
            title="Minimum frequency",
            description="Hide rarer terms. Leave empty for the corpus's own setting.",
        ),
    }


def corpus_dag(name: str, file: Path, **settings: Any) -> DAG:
    return DAG(
        DAG_PREFIX + name,
        # No run is due for a time before the file was saved.
        start_date=datetime.fromtimestamp(int(file.stat().st_mtime), TIMEZONE),
        catchup=False,
        max_active_runs=1,
        is_paused_upon_creation=False,
        default_args=TASK_DEFAULTS,
        **settings,
    )


def ranking_tasks(corpus: Corpus) -> list[StageOperator]:
    task = partial(StageOperator, corpus=corpus)
    tasks = [task(task_id=f"score_{m}", stage="score", values=(m,)) for m in corpus.metrics]
    tasks += [
        task(task_id=f"keywords_{m}", stage="store_keywords", values=(m,)) for m in corpus.keywords
    ]
    if corpus.collocations:
        tasks.append(task(task_id="collocations", stage="store_collocations"))
    return [*tasks, task(task_id="examples", stage="store_examples")]


def refresh_dag(corpus: Corpus, file: Path) -> DAG:
    def task(stage: str, kind: type[StageOperator] = StageOperator) -> StageOperator:
        return kind(task_id=stage, corpus=corpus, stage=stage)

    with corpus_dag(
        corpus.name,
        file,
        description=f"Rank the terms of the corpus {corpus.name}.",
        schedule=corpus.schedule,
        params=form(),
        tags={"termloom"},
    ) as dag:
        (
            task(operators.INGEST, operators.IngestOperator)
            >> task("check_documents")
            >> task("preprocess")
            >> ranking_tasks(corpus)
            >> task("check_scores")
            >> task("publish", operators.PublishOperator)
        )
    return dag


def fault_dag(file: Path, fault: str) -> DAG:
    """An error raised here would hide every corpus, so a bad file gets a DAG that reports it."""
    name = file.stem if NAME.fullmatch(file.stem) else "misnamed.file"
    tags = {"termloom", FAULT_TAG}
    with corpus_dag(name, file, description=fault, schedule=NIGHTLY, tags=tags) as dag:
        operators.FaultOperator(task_id="read_corpus_file", fault=fault)
    return dag


def dag_of(file: Path) -> DAG:
    try:
        return refresh_dag(load_corpus(file), file)
    except TermloomError as error:
        return fault_dag(file, str(error))


globals().update(
    {dag.dag_id: dag for dag in map(dag_of, corpus_files(Home.default().corpora).values())}
)
