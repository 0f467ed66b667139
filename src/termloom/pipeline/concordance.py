"""`termloom concordance`: the stages up to a term's lines, in memory."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import narwhals as nw
import polars as pl

from termloom import progress
from termloom.engines import Engine, count_rows
from termloom.methods.concordance.lines import LINES, cut_lines, sort_keys
from termloom.methods.concordance.options import ConcordanceOptions, Order
from termloom.methods.concordance.queries import Query
from termloom.methods.terms.candidates.occurrences import Matcher
from termloom.methods.terms.candidates.uses import Uses
from termloom.pipeline.ingest import Ingested, Reader, ingest
from termloom.pipeline.spans import PASSAGE, READING_ORDER, describe_spans, with_reading_order
from termloom.pipeline.tagging import confirm_language, tag_documents
from termloom.pipeline.word_lists import ReadLists
from termloom.pipeline.workspace import MemoryWorkspace, Workspace
from termloom.text.languages import find_language

_SPANS = pl.Schema({**PASSAGE, "start": pl.Int32(), "end": pl.Int32()})
_TRANSLATED = pl.Schema({**_SPANS, "translation": pl.String()})
_NAMED = pl.Schema({**_SPANS, "concept": pl.String(), "abbreviates": pl.Boolean()})


@dataclass(frozen=True)
class Concordance:
    rows: nw.LazyFrame
    is_term: bool  # the rows are the counted uses of a term, and not just matches of the words
    uncounted: int  # the matches of a term's words that are not among its uses
    reading: Ingested
    warnings: list[str]


def find_lines(read: Reader, options: ConcordanceOptions, engine: Engine) -> Concordance:
    workspace = MemoryWorkspace(options, engine)
    reading = ingest(workspace, read)
    confirm_language(workspace)
    query = Query(options.term, find_language(options.language_code))
    documents = workspace.load("documents")
    uses = None if options.phrase else _uses_of_term(workspace, query)
    progress.begin("Searching")
    texts = documents.select(*PASSAGE, "text")
    spans = engine.map_batches(texts, partial(_matches, query), _SPANS, text="text")
    uncounted = 0
    if uses is not None:
        uncounted = count_rows(spans.join(uses, on=[*PASSAGE, "start"], how="anti"), engine)
        spans = uses

    span_schema, shown, warnings = _SPANS, LINES, reading.warnings
    if options.target:
        from termloom.pipeline.units import align_units

        warnings += align_units(workspace).notes
        spans = _with_translations(spans, workspace.load("units"), engine)
        span_schema, shown = _TRANSLATED, pl.Schema({**LINES, "translation": pl.String()})

    passages = with_reading_order(documents).select(*READING_ORDER, "pages", "text")
    schema = pl.Schema({**shown, "order": pl.String()})
    lines = describe_spans(
        spans, span_schema, passages, partial(_lines, options.sort), schema, engine
    )
    rows = lines.sort("order", *READING_ORDER, "start", nulls_last=True).select(*shown)
    return Concordance(rows, uses is not None, uncounted, reading, warnings)


def _uses_of_term(workspace: Workspace, query: Query) -> nw.LazyFrame | None:
    """The uses that `extract` counts for the term, or None if the query names no term."""
    engine = workspace.engine
    tag_documents(
        workspace, Matcher.from_options(workspace.options, workspace.result(ReadLists)), None
    )
    uses = Uses(engine, workspace.load("documents"), workspace.load("occurrences"))
    parts = uses.parts(*_SPANS, "concept", "acronym", "spelling")

    def named(concepts: list[str]) -> nw.LazyFrame:
        pick = partial(_named, concepts, query.text)
        return engine.keep(nw.concat([engine.map_batches(part, pick, _NAMED) for part in parts]))

    found = named(query.concepts)
    seen = engine.collect(found.select("concept", "abbreviates").unique())
    chosen = query.choose(set(seen["concept"]), set(seen.filter("abbreviates")["concept"]))
    if chosen is None:
        return None
    if chosen not in query.concepts:
        found = named([chosen])
    return found.filter(nw.col("concept") == chosen).select(*_SPANS)


def _named(concepts: list[str], acronym: str, uses: pl.DataFrame) -> pl.DataFrame:
    uses = uses.with_columns(abbreviates=pl.col("acronym") & (pl.col("spelling") == acronym))
    return uses.filter(pl.col("concept").is_in(concepts) | pl.col("abbreviates"))


def _matches(query: Query, passages: pl.DataFrame) -> pl.DataFrame:
    found = query.matches(passages["text"])
    return passages.select(*PASSAGE)[found["row"]].hstack(found)


def _with_translations(spans: nw.LazyFrame, units: nw.LazyFrame, engine: Engine) -> nw.LazyFrame:
    """Give each span the translation of the unit that it starts in, if that has one."""
    end = (nw.col("offset") + nw.col("text").str.len_chars()).cast(nw.Int32)
    units = units.select(*PASSAGE, start="offset", end=end, translation="translation")
    spans = spans.with_columns(translation=nw.lit(None, nw.String))
    return engine.map_groups([spans, units], "doc", _in_units, _TRANSLATED)


def _in_units(rows: pl.DataFrame) -> pl.DataFrame:
    rows, is_unit = rows.sort("start"), pl.col("translation").is_not_null()
    spans, units = rows.filter(~is_unit).drop("translation"), rows.filter(is_unit)
    joined = spans.join_asof(units, on="start", by=PASSAGE.names(), check_sortedness=False)
    inside = pl.col("start") < pl.col("end_right")
    return joined.with_columns(translation=pl.when(inside).then("translation"))


def _lines(order: Order, passages: list[dict[str, Any]], spans: pl.DataFrame) -> pl.DataFrame:
    uses = list(zip(passages, spans["start"].to_list(), spans["end"].to_list(), strict=True))
    in_texts = ((passage["text"], start, end) for passage, start, end in uses)
    keys = None if order == "position" else sort_keys(in_texts, order)
    return spans.drop("source").hstack(cut_lines(uses)).with_columns(order=keys)
