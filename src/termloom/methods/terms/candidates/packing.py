"""Occurrences with a row for each passage, as Spark's cost is by the row and not by the byte.

A packed row holds each column's values as one string, with tabs between them. No token holds a tab.
"""

import polars as pl

from termloom.methods.terms.tables import NEIGHBOURS, OCCURRENCES, STRINGS

_PACKED = {
    name: dtype
    for name, dtype in (OCCURRENCES | NEIGHBOURS).items()
    if name not in ("passage", "words", "short_form")
}


def packed_schema(schema: pl.Schema) -> pl.Schema:
    return pl.Schema({name: pl.String() if name in _PACKED else schema[name] for name in schema})


def pack(occurrences: pl.DataFrame) -> pl.DataFrame:
    packed = pl.col(name for name in occurrences.columns if name in _PACKED)
    rows = occurrences.lazy().with_columns(pl.col(pl.String).fill_null(""))
    lists = rows.group_by("passage", "short_form").agg(pl.col("words").first(), packed)
    return lists.with_columns(packed.cast(STRINGS).list.join("\t")).collect(engine="in-memory")


def unpack(rows: pl.DataFrame) -> pl.DataFrame:
    """A row for each occurrence. Rows that were never packed stay as they are."""
    if rows.schema["traits"] != pl.String:
        return rows
    names = [name for name in rows.columns if name in _PACKED]
    values = rows.with_columns(pl.col(names).str.split("\t")).explode(names)
    return values.with_columns(
        pl.when(pl.col(name) != "").then(name)
        if _PACKED[name] == pl.String
        else pl.col(name).cast(_PACKED[name])
        for name in names
    )
