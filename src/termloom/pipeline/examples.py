"""What a term's page needs beside its scores: example sentences, and the longer terms around it."""

from dataclasses import dataclass

import narwhals as nw
import polars as pl

from termloom.methods.terms.candidates.nesting import parts
from termloom.methods.terms.contexts import describe, passage_texts
from termloom.pipeline.concordance_index import store_concordance
from termloom.pipeline.preprocess import Preprocessed, load_evidence
from termloom.pipeline.run import Run
from termloom.pipeline.workspace import StageResult
from termloom.store.details import DETAILS, PASSAGES
from termloom.store.results import Layout

EXAMPLES = 10
LONGER_TERMS = 12
_LONGER = pl.Schema({"concept": pl.String(), "longer": pl.List(pl.String)})


@dataclass(frozen=True)
class StoredExamples(StageResult):
    NAME = "examples"

    details: int
    passages: int


def store_examples(run: Run) -> StoredExamples:
    """Store the positions of each term's examples, and separately the text of each passage."""
    evidence = load_evidence(run, run.result(Preprocessed).min_frequency)
    shown = evidence.visible(evidence.candidates)
    longer = run.engine.map_groups([parts(shown, run.engine)], "concept", _commonest, _LONGER)
    needed = shown.select("concept", "containers", "adjectival", "spelt_out")
    details = describe(evidence, needed, EXAMPLES).join(longer, on="concept", how="left")
    details = details.drop("adjectival", "spelt_out").rename({"concept": "key"})
    passages = passage_texts(evidence.documents).select("text", "source", key=nw.col("passage"))
    store_concordance(run)
    unindexed = Layout([])
    return run.record(
        StoredExamples(
            run.serve(DETAILS, details, unindexed), run.serve(PASSAGES, passages, unindexed)
        )
    )


def _commonest(around: pl.DataFrame) -> pl.DataFrame:
    ordered = around.sort("longer_frequency", "longer", descending=[True, False])
    return ordered.group_by("concept").agg(pl.col("longer").head(LONGER_TERMS))
