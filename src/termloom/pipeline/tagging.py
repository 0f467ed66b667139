"""From documents to occurrences. A refresh tags only the passages that no earlier run has tagged.

The cache of tagged passages is made of segments. A segment is one run's `occurrences` table. Each
run adds its own segment, and records which earlier segments it still reads. MongoDB holds the text
in the same segments: see store/passages.py.
"""

from dataclasses import dataclass
from functools import partial

import narwhals as nw
import polars as pl

from termloom import progress
from termloom.engines import Engine, count_rows
from termloom.methods.terms.candidates.occurrences import Matcher
from termloom.methods.terms.candidates.packing import pack, packed_schema
from termloom.pipeline.fingerprint import tagging_fingerprint
from termloom.pipeline.workspace import Workspace
from termloom.sources.tables import DOCUMENTS
from termloom.text.detect import check_language

# Past either limit, a run copies what is still in use into one segment.
MAX_SEGMENTS = 16
MAX_STALE_SHARE = 0.5
# Tagging up to this share of a small corpus is too little work to distribute.
_SINGLE_TASK_SHARE = 0.05

_TAGGED = pl.Schema({name: DOCUMENTS[name] for name in ("passage", "text", "tags", "markup")})
_SAMPLE_PASSAGES = 400
_SAMPLE_CHARACTERS = 100_000


@dataclass(frozen=True)
class TaggingCache:
    fingerprint: str
    segments: list[str]  # the ids of the runs whose `occurrences` make up the cache
    tagged_passages: int  # by this run
    cached_passages: int  # in all segments, including those that have left the corpus


def tag_documents(
    workspace: Workspace, matcher: Matcher, base: TaggingCache | None
) -> TaggingCache:
    """Save the table `occurrences`. `base` is the cache to build on, if any."""
    if not workspace.persistent:
        engine, documents = workspace.engine, workspace.load("documents")
        confirm_language(workspace)
        found = find_occurrences(documents, matcher, engine, packed=not engine.in_process)
        workspace.save("occurrences", found)
        return TaggingCache("", [], 0, 0)

    fingerprint = tagging_fingerprint(matcher)
    base = base if base and base.fingerprint == fingerprint else None
    total, fresh = workspace.perform(partial(_survey, base), "survey")
    segments: list[str] = []
    cached = total
    if base:
        stale = base.cached_passages + fresh - total
        # Text that has left the corpus must not stay much longer than the runs that had it.
        limit = min(MAX_SEGMENTS, 2 * workspace.kept_jobs - 1) if stale else MAX_SEGMENTS
        if len(base.segments) < limit and stale <= MAX_STALE_SHARE * total:
            segments, cached = base.segments, base.cached_passages + fresh
    save = partial(_save_segment, matcher, base, not segments)
    if fresh <= _SINGLE_TASK_SHARE * total:
        workspace.perform(save, "tag")
    else:
        save(workspace)
    return TaggingCache(fingerprint, [*segments, workspace.id], fresh, cached)


def _save_segment(
    matcher: Matcher, base: TaggingCache | None, whole: bool, workspace: Workspace
) -> None:
    """Tag what `base` lacks. A `whole` segment also copies what is still in use from `base`."""
    found = find_occurrences(_untagged(workspace, base), matcher, workspace.engine, packed=True)
    if base and whole:
        earlier = workspace.load("occurrences", *base.segments)
        passages = workspace.load("documents").select("passage")
        found = nw.concat([found, earlier.join(passages, on="passage", how="semi")])
    workspace.save("occurrences", found)


def _survey(base: TaggingCache | None, workspace: Workspace) -> tuple[int, int]:
    """Confirm the language, then count the distinct passages, and those still to be tagged."""

    def count(documents: nw.LazyFrame) -> int:
        return count_rows(documents.select("passage").unique(), workspace.engine)

    confirm_language(workspace)
    total = count(workspace.load("documents"))
    return total, count(_untagged(workspace, base)) if base else total


def _untagged(workspace: Workspace, base: TaggingCache | None) -> nw.LazyFrame:
    documents = workspace.load("documents")
    if base is None:
        return documents
    tagged = workspace.load("occurrences", *base.segments).drop_nulls("words").select("passage")
    return documents.join(tagged, on="passage", how="anti")


def find_occurrences(
    passages: nw.LazyFrame, matcher: Matcher, engine: Engine, *, packed: bool
) -> nw.LazyFrame:
    progress.begin("Tagging")
    distinct = engine.map_groups([passages.select(*_TAGGED)], "passage", _distinct, _TAGGED)
    found = engine.map_batches(distinct, matcher, matcher.schema, text="text")
    return engine.map_batches(found, pack, packed_schema(matcher.schema)) if packed else found


def _distinct(passages: pl.DataFrame) -> pl.DataFrame:
    return passages.unique("passage")


def confirm_language(workspace: Workspace) -> None:
    """Refuse text that is plainly not English, unless the user has said what it is."""
    options = workspace.options
    if options.language or options.tagger:
        return
    # Passages are sorted by their hash, so the sample is fair and the same in any file order.
    untagged = workspace.load("documents").filter(nw.col("tags").is_null())
    first = untagged.select("passage", "text").sort("passage").head(_SAMPLE_PASSAGES)
    openings = first.select(nw.col("text").str.head(_SAMPLE_CHARACTERS // 5))
    sample = workspace.engine.collect(openings)
    sample = sample.filter(pl.col("text").str.len_chars().cum_sum() <= _SAMPLE_CHARACTERS)
    check_language(sample["text"], options.language_code)
