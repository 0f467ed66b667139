"""Occurrences with a row for each passage, as Spark's cost is by the row and not by the byte.

A packed row holds each column's values in one cell: numbers as their bytes, and strings with tabs
between them. No token holds a tab.
"""

import numpy as np
import polars as pl

from termloom.engines.binary_cells import LAYOUTS, cut_cells, edges_of, join_cells
from termloom.methods.terms.tables import NEIGHBOURS, OCCURRENCES

_PACKED = {
    name: dtype
    for name, dtype in (OCCURRENCES | NEIGHBOURS).items()
    if name not in ("passage", "words", "short_form")
}
_NUMBERS = {name: LAYOUTS[kind] for name, kind in _PACKED.items() if kind != pl.String}


def packed_schema(schema: pl.Schema) -> pl.Schema:
    return pl.Schema({name: pl.Binary() if name in _NUMBERS else schema[name] for name in schema})


def pack(occurrences: pl.DataFrame) -> pl.DataFrame:
    groups = occurrences.with_row_index("row").group_by("passage", "short_form")
    rows = groups.agg(pl.col("words").first(), "row")
    order, edges = rows["row"].explode(), edges_of(rows["row"].list.len())

    def cells(values: pl.Series) -> pl.Series:
        if values.name in _NUMBERS:
            numbers = values.fill_null(0).to_numpy().astype(_NUMBERS[values.name], copy=False)
            return cut_cells(numbers, edges)
        # Joining the whole column and cutting it up is quicker than joining each group.
        text = join_cells(values.fill_null("").str.join("\t").cast(pl.Binary))
        starts = edges_of(values.str.len_bytes().fill_null(0) + 1)
        return cut_cells(text, starts[edges], gap=1).cast(pl.String)

    packed = {name: cells(occurrences[name][order]) for name in _PACKED if name in occurrences}
    return rows.drop("row").with_columns(**packed)


def unpack(rows: pl.DataFrame) -> pl.DataFrame:
    """A row for each occurrence. Rows that were never packed stay as they are."""
    if rows.schema["traits"] != pl.Binary:
        return rows
    sizes = rows["traits"].bin.size().to_numpy() // _NUMBERS["traits"].itemsize
    row = pl.Series(np.repeat(np.arange(len(rows), dtype=np.uint32), sizes))

    def values(cells: pl.Series) -> pl.Series:
        if cells.name in _NUMBERS:
            return pl.Series(cells.name, join_cells(cells).view(_NUMBERS[cells.name]))
        if cells.name in _PACKED:
            return cells.str.split("\t").explode().replace("", None)
        return cells.gather(row)

    return pl.DataFrame([values(cells) for cells in rows])
