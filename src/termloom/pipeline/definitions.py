"""The stage that finds the definitions in the documents, as the table `definitions`."""

from dataclasses import dataclass

import narwhals as nw
import polars as pl

from termloom import progress
from termloom.methods.terms.definitions import DEFINITION
from termloom.methods.terms.definitions.choosing import DEFINITIONS, find_definitions
from termloom.methods.terms.definitions.cues import CUES
from termloom.pipeline.preprocess import load_evidence
from termloom.pipeline.workspace import StageResult, Workspace

TABLE = "definitions"


@dataclass(frozen=True)
class Defined(StageResult):
    NAME = "definitions"

    terms: int  # how many have a definition
    notes: list[str]


def define_terms(workspace: Workspace) -> Defined:
    evidence, notes = load_evidence(workspace), []
    if evidence.language.code in CUES:
        progress.begin("Finding definitions")
        workspace.save(TABLE, find_definitions(evidence))
    else:
        workspace.save(TABLE, workspace.engine.frame(DEFINITIONS.to_frame()))
        notes = [f"definitions are found only in {', '.join(CUES)}, so no term has one"]
    return workspace.record(Defined(workspace.serve(TABLE, workspace.load(TABLE)), notes))


def with_definitions(rows: nw.LazyFrame, workspace: Workspace) -> nw.LazyFrame:
    """Add the column `definitions`, which is an empty list for a term that has none."""
    joined = rows.join(workspace.load(TABLE), on="key", how="left")
    # Narwhals has no literal for an empty list of structs.
    none = workspace.engine.frame(pl.DataFrame({"none": [[]]}, {"none": pl.List(DEFINITION)}))
    filled = nw.coalesce("definitions", "none")
    return joined.join(none, how="cross").with_columns(definitions=filled).drop("none")
