"""What a term's page needs beside its scores: example sentences, and the longer terms around it."""

from typing import Any

import narwhals as nw
import polars as pl

from termloom.engines import Engine
from termloom.methods.terms import ranking
from termloom.methods.terms.candidates.nesting import parts
from termloom.methods.terms.contexts import describe, passage_texts
from termloom.pipeline.preprocess import stored_evidence
from termloom.pipeline.run import Run
from termloom.sources import with_distinct_ids
from termloom.store.details import DETAILS, PASSAGES
from termloom.store.results import Layout, write_rows

EXAMPLES = 10
LONGER_TERMS = 12
_LONGER = pl.Schema({"concept": pl.String(), "longer": pl.List(pl.String)})


def store_examples(run: Run, engine: Engine) -> dict[str, Any]:
    """A term's row holds only where its examples are. Each passage's text is stored once."""
    evidence = stored_evidence(run, engine)
    shown = ranking.shown(evidence.candidates, evidence, run.note("preprocess")["min_frequency"])
    longer = engine.map_groups([parts(shown, engine)], "concept", _commonest, _LONGER)
    needed = shown.select("concept", "containers", "adjectival", "spelt_out")
    details = describe(evidence, needed, EXAMPLES).join(longer, on="concept", how="left")
    tables = {
        DETAILS: details.drop("adjectival", "spelt_out").rename({"concept": "key"}),
        PASSAGES: passage_texts(with_distinct_ids(evidence.documents)).select(
            "text", "source", key=nw.col("passage")
        ),
    }
    note = {
        name: write_rows(engine, rows, run.mongo_uri, run.corpus.name, run.id, name, Layout([]))
        for name, rows in tables.items()
    }
    run.lake.write_note(run.id, "examples", note)
    return note


def _commonest(around: pl.DataFrame) -> pl.DataFrame:
    ordered = around.sort("longer_frequency", "longer", descending=[True, False])
    return ordered.group_by("concept").agg(pl.col("longer").head(LONGER_TERMS))
