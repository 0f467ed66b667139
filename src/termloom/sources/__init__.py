"""From files, services and data frames to the table of documents."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import narwhals as nw

from termloom.config.options import Options
from termloom.engines import Engine
from termloom.sources.files import distinct, find_files
from termloom.sources.frames import parse_frame, parse_texts
from termloom.sources.identity import with_distinct_ids
from termloom.sources.locations import redacted
from termloom.sources.parsing import parse_files
from termloom.sources.selection import Parsed, Reading, select_documents
from termloom.sources.summary import SetAside

__all__ = [
    "Reading",
    "SetAside",
    "documents_from_frame",
    "documents_from_texts",
    "read_documents",
    "with_distinct_ids",
]


def read_documents(sources: Sequence[str], options: Options, engine: Engine) -> Reading:
    """Read paths, globs and URLs; "-" is standard input."""
    found = find_files(sources)
    files = distinct(found)
    where = ", ".join(map(redacted, sources[:3])) or "an empty list of paths"
    bare = [
        (redacted(source), "it holds no files; check the path")
        for source in found
        if not found[source]
    ]
    return _reading(parse_files(files, options, engine), options, engine, where, len(files), bare)


def documents_from_texts(
    texts: Iterable[str], options: Options, engine: Engine, ids: Iterable[object] | None = None
) -> Reading:
    """Each string is a document. Without `ids`, its id is its place from 1."""
    return _reading(parse_texts(texts, ids, options, engine), options, engine, "the texts given")


def documents_from_frame(frame: Any, options: Options, engine: Engine) -> Reading:
    """Read a Polars or pandas frame, or with the Spark engine a Spark one, as a table."""
    return _reading(parse_frame(frame, options, engine), options, engine, "the data frame")


def _reading(
    rows: nw.LazyFrame,
    options: Options,
    engine: Engine,
    where: str,
    files: int = 0,
    faults: Sequence[tuple[str, str]] = (),
) -> Reading:
    parsed = Parsed.from_rows(rows, engine)
    reading = select_documents(parsed, options, engine, where, files, faults)
    # Only a refresh needs what was left out, and it would hold every parsed row in memory.
    return replace(reading, left_out=None)
