"""From files, services and data frames to the table of documents."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import narwhals as nw

from termloom import progress
from termloom.config.options import Options
from termloom.engines import Engine
from termloom.sources.files import distinct, find_files, shown
from termloom.sources.frames import parse_frame, parse_texts
from termloom.sources.identity import (
    count_duplicates,
    documents_in,
    split_duplicates,
    with_distinct_ids,
)
from termloom.sources.parsing import parse_files
from termloom.sources.summary import Outcome, SetAside, require_fit, set_aside_in, summarise

__all__ = [
    "Reading",
    "SetAside",
    "documents_from_frame",
    "documents_from_texts",
    "read_documents",
    "with_distinct_ids",
]


@dataclass(frozen=True)
class Reading:
    documents: nw.LazyFrame  # tables.DOCUMENTS, already computed
    files: int
    set_aside: list[SetAside]
    duplicates: int  # documents that repeat another's text; dropped only with `dedupe`
    empty: int  # files and cells with no text, which are no documents


def read_documents(sources: Sequence[str], options: Options, engine: Engine) -> Reading:
    """Read paths, globs and URLs; "-" is standard input."""
    progress.begin("Reading")
    found = find_files(sources)
    files = distinct(found)
    where = ", ".join(map(shown, sources[:3])) or "an empty list of paths"
    bare = [
        (shown(source), "it holds no files; check the path")
        for source in found
        if not found[source]
    ]
    return _reading(parse_files(files, options, engine), options, engine, where, len(files), bare)


def documents_from_texts(texts: Iterable[str], options: Options, engine: Engine) -> Reading:
    """Each string is a document, whose id is its place from 1."""
    return _reading(parse_texts(texts, options, engine), options, engine, "the texts given")


def documents_from_frame(frame: Any, options: Options, engine: Engine) -> Reading:
    """Read a Polars or pandas frame, or with the Spark engine a Spark one, as a table."""
    return _reading(parse_frame(frame, options, engine), options, engine, "the data frame")


def _reading(
    parsed: nw.LazyFrame,
    options: Options,
    engine: Engine,
    where: str,
    files: int = 0,
    faults: Sequence[tuple[str, str]] = (),
) -> Reading:
    parsed = engine.keep(parsed)
    outcomes = [*summarise(parsed, engine).values(), Outcome(faults=list(faults))]
    require_fit(outcomes, options, where)
    documents = documents_in(parsed)
    duplicates = count_duplicates(documents, engine)
    if options.dedupe and duplicates:
        documents, _ = split_duplicates(documents)
    empty = sum(outcome.empty for outcome in outcomes)
    documents = engine.keep(with_distinct_ids(documents))
    return Reading(documents, files, set_aside_in(outcomes), duplicates, empty)
