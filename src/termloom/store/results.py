"""Writing a run's rows to its own MongoDB collections, from wherever the engine holds them."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

import narwhals as nw
import polars as pl
from pymongo import IndexModel
from pymongo.collection import Collection
from pymongo.errors import BulkWriteError

from termloom.engines import Engine
from termloom.errors import TermloomError
from termloom.methods.terms.candidates.acronyms import concept_of
from termloom.store import runs
from termloom.store.encoding import encode_rows
from termloom.store.mongo import Document, open_corpus, open_database, stamp
from termloom.store.sharding import create_collection, create_indexes
from termloom.text.search_words import term_text, words_of

KEY_INDEX = [("key", 1)]
# With the rank in the index, matches are counted and ordered without reading their rows.
SEARCH_INDEX = [("search", 1), ("_id", 1)]
BAND_INDEX = [("words", 1), ("band", 1), ("_id", 1)]
# A row's `band` is the greatest of these that its frequency reaches.
FREQUENCY_BANDS = (1, 2, 3, 5, 10, 20, 50, 100, 1000)
HAS_ACRONYMS = {"acronyms.0": {"$exists": True}}
DUPLICATE_KEY = 11000
WRITTEN = pl.Schema({"rows": pl.Int64})
# Bounds the Python objects alive at once.
INSERT_ROWS = 10_000


@dataclass(frozen=True)
class Layout:
    """A collection's indexes, and the extra fields that they need."""

    indexes: list[IndexModel]
    search: pl.Expr | None = None  # the text whose words find a row
    derive: Callable[[pl.DataFrame], pl.DataFrame] | None = None  # adds other indexed fields


def _with_band(rows: pl.DataFrame) -> pl.DataFrame:
    bands = pl.Series(FREQUENCY_BANDS)
    place = bands.search_sorted(rows["frequency"].fill_null(1).clip(1), side="right") - 1
    return rows.with_columns(band=bands.gather(place))


def _with_concept(rows: pl.DataFrame) -> pl.DataFrame:
    return nw.from_native(rows).with_columns(concept=concept_of(nw.col("key"))).to_native()


UNINDEXED = Layout([])
# These take more room than the rows, so a ranking keeps them only while it is published.
FILTER_INDEXES = [IndexModel(SEARCH_INDEX), IndexModel(BAND_INDEX)]
TERM_LAYOUT = Layout([IndexModel(KEY_INDEX), *FILTER_INDEXES], term_text(), _with_band)
# The index of words is the slowest to build, so a run's first ranking has it for the others too.
SHARED_SEARCH_LAYOUT = replace(TERM_LAYOUT, indexes=[IndexModel(KEY_INDEX), IndexModel(BAND_INDEX)])
CANDIDATE_LAYOUT = Layout(
    [IndexModel("concept"), IndexModel("acronyms", partialFilterExpression=HAS_ACRONYMS)],
    derive=_with_concept,
)


def has_index(collection: Collection[Document], fields: list[tuple[str, int]]) -> bool:
    return any(index["key"] == fields for index in collection.index_information().values())


def write_rows(
    engine: Engine,
    frame: nw.LazyFrame,
    uri: str,
    corpus_name: str,
    run_id: str,
    name: str,
    layout: Layout | None = None,
) -> int:
    """Replace the run's collection `name` with the frame, and return the number of rows.

    A row's `_id` is its `rank` or, in a frame without ranks, its `key`. So a task that Spark runs
    twice adds no row twice, and the index that every collection has anyway serves paging.
    """
    ranked = "rank" in frame.collect_schema().names()
    layout = layout or (TERM_LAYOUT if ranked else CANDIDATE_LAYOUT)
    with open_corpus(uri, corpus_name) as database:
        if runs.was_published(database, run_id):
            raise TermloomError(f"run {run_id} is published and cannot change; start a new refresh")
        stamp(database)
        collection = runs.collection(database, run_id, name)
        collection.drop()
        create_collection(collection)

        insert = partial(_insert, uri, corpus_name, collection.name, ranked, layout)
        sent = int(engine.collect(engine.map_batches(frame, insert, WRITTEN))["rows"].sum())
        stored = collection.count_documents({}, hint="_id_")
        if stored != sent:
            raise TermloomError(
                f"{name} has {sent:,} rows but MongoDB holds {stored:,}, so rows share a "
                f"{'rank' if ranked else 'key'} or were removed meanwhile; start a full refresh"
            )
        # Building an index after the inserts is cheaper than updating it during them.
        if layout.indexes:
            create_indexes(collection, *layout.indexes)
    return stored


def _insert(
    uri: str, corpus: str, name: str, ranked: bool, layout: Layout, batch: pl.DataFrame
) -> pl.DataFrame:
    if layout.search is not None:
        batch = batch.with_columns(search=words_of(batch.select(layout.search).to_series()))
    if layout.derive:
        batch = layout.derive(batch)
    batch = batch.select(pl.col("rank" if ranked else "key").alias("_id"), pl.all()).sort("_id")
    # One thread encodes its rows while the other waits for MongoDB.
    with open_database(uri, corpus) as database, ThreadPoolExecutor(2) as pool:
        list(pool.map(partial(_add_missing, database[name]), batch.iter_slices(INSERT_ROWS)))
    return pl.DataFrame({"rows": [batch.height]}, WRITTEN)


def _add_missing(collection: Collection, rows: pl.DataFrame) -> None:
    try:
        collection.insert_many(encode_rows(rows), ordered=False)
    except BulkWriteError as error:
        codes = {fault["code"] for fault in error.details["writeErrors"]}
        if codes != {DUPLICATE_KEY} or error.details["writeConcernErrors"]:
            raise
