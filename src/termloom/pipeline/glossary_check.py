"""Finding what breaks a glossary, and `termloom check`, which does so in memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import narwhals as nw
import polars as pl

from termloom import progress
from termloom.engines import Engine
from termloom.glossary.checking.findings import FINDINGS, UNPLACED, in_passages, in_units
from termloom.glossary.checking.mentions import TermFinder
from termloom.glossary.checking.options import CheckOptions
from termloom.glossary.checking.rules import Rule, caveats
from termloom.pipeline.ingest import Ingested, Reader, ingest
from termloom.pipeline.spans import PASSAGE, READING_ORDER, describe_spans, with_reading_order
from termloom.pipeline.tagging import confirm_language
from termloom.pipeline.workspace import MemoryWorkspace, Workspace
from termloom.sources.places import Place, place_of
from termloom.text.languages import find_language


@dataclass(frozen=True)
class Breaches:
    rows: nw.LazyFrame
    reading: Ingested
    warnings: list[str]


def find_breaches(
    rules: Sequence[Rule], read: Reader, options: CheckOptions, engine: Engine
) -> Breaches:
    workspace = MemoryWorkspace(options, engine)
    reading = ingest(workspace, read)
    confirm_language(workspace)
    warnings = [*reading.warnings, *caveats(rules, options.language_code, options.target)]
    if options.target:
        from termloom.pipeline.units import align_units

        warnings += align_units(workspace).notes
    return Breaches(in_order(findings(workspace, rules)), reading, warnings)


def findings(workspace: Workspace, rules: Sequence[Rule]) -> nw.LazyFrame:
    """The rows of FINDINGS, to be put `in_order`. With a target, this reads the table `units`."""
    engine, options, documents = workspace.engine, workspace.options, workspace.load("documents")
    progress.begin("Checking")
    terms = TermFinder.of(rules, find_language(options.language_code))
    texts = documents.select(*PASSAGE, "text", "markup")
    found = [engine.map_batches(texts, partial(in_passages, terms), UNPLACED, text="text")]
    if options.target:
        check = partial(in_units, terms, TermFinder.of(rules, find_language(options.target)))
        found.append(engine.map_batches(workspace.load("units"), check, UNPLACED, text="text"))
    passages = with_reading_order(documents).select(*READING_ORDER, "line", "lines", "pages")
    return describe_spans(nw.concat(found), UNPLACED, passages, _placed, FINDINGS, engine)


def in_order(found: nw.LazyFrame) -> nw.LazyFrame:
    return found.sort(*READING_ORDER, "start", "kind", "found", "sentence").select(*FINDINGS)


def _placed(passages: list[dict[str, Any]], spans: pl.DataFrame) -> pl.DataFrame:
    places = list(map(place_of, passages, spans["start"].to_list()))
    schema = dict.fromkeys(Place._fields, pl.Int64)
    return spans.hstack(pl.DataFrame(places, schema, orient="row")).with_columns(document="id")
