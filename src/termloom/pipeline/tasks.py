"""The tasks of a refresh, in order. The DAG and `termloom review` both follow this one list.

To add a task, put its function in `stages.STAGES` and name it in `ranking_tasks`. This module
imports no stage, because Airflow imports it whenever it reads the DAGs.
"""

from termloom.config.languages import NAMES
from termloom.pipeline.corpus import Corpus

# For each task's id: its stage, then the stage's arguments.
Tasks = dict[str, list[str]]

INGEST = "ingest"
EXAMPLES = "examples"
PUBLISH = "publish"
# It runs even if ingest found no change, and its failure does not fail the refresh.
CHECK_GLOSSARY = "check_glossary"


def ranking_tasks(corpus: Corpus) -> Tasks:
    """The tasks that a corpus's settings ask for. Each needs only what `preprocess` has saved."""
    tasks = {f"score_{metric}": ["score", metric] for metric in corpus.metrics}
    tasks |= {f"keywords_{metric}": ["store_keywords", metric] for metric in corpus.keywords}
    if corpus.definitions and corpus.language_code in NAMES:
        tasks["definitions"] = ["define_terms"]
    if corpus.collocations:
        tasks["collocations"] = ["store_collocations"]
    if corpus.target:
        tasks["translations"] = ["store_translations"]
    return tasks | {EXAMPLES: ["store_examples"]}


def steps(rankings: Tasks) -> list[Tasks]:
    """Every task of a refresh. A step's tasks may run at once, when the step before has ended."""
    before = INGEST, "check_documents", "preprocess"
    after = "check_scores", PUBLISH, CHECK_GLOSSARY
    return [*map(_alone, before), rankings, *map(_alone, after)]


def _alone(stage: str) -> Tasks:
    return {stage: [stage]}
