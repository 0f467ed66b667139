"""Rows that point into passages, such as uses of a term: joining them to their text, in order."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import narwhals as nw
import polars as pl

from termloom.engines import Engine
from termloom.sources import with_distinct_ids

# The columns that say which passage a row is in.
PASSAGE = pl.Schema({"doc": pl.Int64, "part": pl.Int32})
# Sorting by these puts passages in the order of their files, and of the rows in a file.
READING_ORDER = pl.Schema(
    {
        "source": pl.String(),
        "first_line": pl.Int64(),
        "id_length": pl.Int64(),
        "id": pl.String(),
        **PASSAGE,
    }
)

# Takes each row's passage and its own values, and gives a row for each, in the same order.
Describe = Callable[[list[dict[str, Any]], pl.DataFrame], pl.DataFrame]


def with_reading_order(documents: nw.LazyFrame) -> nw.LazyFrame:
    """Add the columns of READING_ORDER. The id's length puts row 9 before row 10."""
    return with_distinct_ids(documents).with_columns(
        first_line=nw.col("line").fill_null(0),
        id_length=nw.col("id").str.len_chars().cast(nw.Int64),
    )


def describe_spans(
    spans: nw.LazyFrame,
    span_schema: pl.Schema,
    passages: nw.LazyFrame,
    describe: Describe,
    schema: pl.Schema,
    engine: Engine,
) -> nw.LazyFrame:
    """The rows of `schema` that `describe` makes of the spans, with READING_ORDER and `start`.

    A passage's spans travel as one list, or else Spark would copy its text for each of them.
    """
    own = pl.Schema({name: kind for name, kind in span_schema.items() if name not in PASSAGE})
    listed = pl.Schema({**PASSAGE, "spans": pl.List(pl.Struct(own))})
    lists = engine.map_groups([spans], "doc", partial(_listed, own.names()), listed)
    return engine.map_batches(
        passages.join(lists, on=PASSAGE.names()),
        partial(_described, describe),
        pl.Schema({**schema, **READING_ORDER, "start": pl.Int32()}),
    )


def _listed(names: Sequence[str], spans: pl.DataFrame) -> pl.DataFrame:
    return spans.group_by(PASSAGE.names()).agg(spans=pl.struct(names))


def _described(describe: Describe, passages: pl.DataFrame) -> pl.DataFrame:
    rows = passages.drop("spans").to_dicts()
    spans = passages.select(*READING_ORDER, "spans").with_row_index("row")
    spans = spans.explode("spans").unnest("spans")
    found = describe([rows[row] for row in spans["row"].to_list()], spans)
    return found.with_columns(spans.select(*READING_ORDER, "start"))
