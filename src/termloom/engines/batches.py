"""Batches of rows: cutting them to fill a core but not the memory, typing and writing them."""

from itertools import pairwise
from math import ceil
from pathlib import Path
from typing import IO

import numpy as np
import polars as pl

# Spark gives each core whole row groups, so a file needs many. But each group costs time.
ROW_GROUP_BYTES, MOST_ROW_GROUPS = 1_000_000, 32
_NO_SEARCH_FOR_REPEATS = pl.QueryOptFlags(comm_subexpr_elim=False, comm_subplan_elim=False)


def computed(query: pl.LazyFrame) -> pl.DataFrame:
    """For a query that is small or repeats no costly step, where looking for repeats is wasted."""
    return query.collect(engine="in-memory", optimizations=_NO_SEARCH_FOR_REPEATS)


def by_characters(table: pl.DataFrame, text: str, limit: int) -> list[pl.DataFrame]:
    """Split a table into batches of about equal size, each with up to about `limit` of text."""
    ends = np.cumsum(table[text].str.len_bytes().to_numpy(), dtype=np.int64)
    total = int(ends.max(initial=1))
    batch_of_row = (ends - 1).clip(0) * ceil(total / limit) // total
    starts = np.flatnonzero(np.diff(batch_of_row, prepend=-1)).tolist()
    return [table.slice(start, end - start) for start, end in pairwise([*starts, len(table)])]


def conform(table: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """The schema's columns, with its types. `select` and `cast` would each plan a query."""
    if table.columns == schema.names() and table.dtypes == schema.dtypes():
        return table
    columns = ((table.get_column(name), dtype) for name, dtype in schema.items())
    return pl.DataFrame([one if one.dtype == dtype else one.cast(dtype) for one, dtype in columns])


def stack(tables: list[pl.DataFrame], schema: pl.Schema) -> pl.DataFrame:
    """The tables, which have this schema, as one."""
    return pl.concat(tables) if tables else schema.to_frame()


def write_parquet(table: pl.DataFrame, file: Path | IO[bytes]) -> None:
    groups = min(int(table.estimated_size() / ROW_GROUP_BYTES) + 1, MOST_ROW_GROUPS)
    # Tables are read whole, so statistics would only cost time.
    table.write_parquet(
        file, compression="snappy", statistics=False, row_group_size=len(table) // groups + 1
    )
