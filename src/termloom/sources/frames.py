"""Documents that a program already holds: strings, or the rows of a data frame."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from itertools import count
from math import isnan
from numbers import Real
from os import PathLike
from typing import Any

import narwhals as nw
import polars as pl

from termloom.config.options import Options
from termloom.engines import Engine
from termloom.errors import UsageError
from termloom.sources.bilingual.tables import table_columns
from termloom.sources.columns import SAMPLE_ROWS, Columns
from termloom.sources.identity import FRAME, TEXTS
from termloom.sources.markup import without_markers
from termloom.sources.passages import PARSED, stacked_rows
from termloom.sources.records import Record, UnreadableError

_ROW = "termloom_row"


def parse_texts(
    texts: Iterable[object], ids: Iterable[object] | None, options: Options, engine: Engine
) -> nw.LazyFrame:
    def record(number: int, name: object, text: object) -> tuple[str, Record]:
        if isinstance(text, PathLike):
            raise UsageError(f"text {name!r} is a path; read it, or pass a list of only Paths")
        if not isinstance(text, str) and not _is_missing(text):
            raise UsageError(
                f"text {name!r} is {type(text).__name__}; give strings, or a DataFrame for a table"
            )
        bare = without_markers(text) if isinstance(text, str) else ""
        return TEXTS, Record(bare, id=str(name), row=number)

    named = enumerate(zip(count(1) if ids is None else ids, texts, strict=False), 1)
    return engine.frame(stacked_rows((record(n, *pair) for n, pair in named), options))


def _is_missing(value: object) -> bool:
    """None, NaN, or pandas' NA or NaT. pandas is slow to import, so those are known by name."""
    if isinstance(value, Real):
        return isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def _with_distinct_names(native: Any) -> tuple[Any, set[str]]:
    """The frame with a string of its own for each column's name, and the names that repeated."""
    on_spark = type(native).__module__.startswith("pyspark.sql")
    if not on_spark and not nw.dependencies.is_pandas_dataframe(native):
        return native, set()
    # The levels of a MultiIndex are named as nested fields are: "paper.abstract".
    levels = (label if isinstance(label, tuple) else [label] for label in native.columns)
    labels = [".".join(filter(None, map(str, parts))) for parts in levels]
    names = [
        f"{name} ({n})" if name in labels[: n - 1] else name for n, name in enumerate(labels, 1)
    ]
    renamed = native.toDF(*names) if on_spark else native.set_axis(names, axis="columns")
    return renamed, {name for name, uses in Counter(labels).items() if uses > 1}


def parse_frame(native: Any, options: Options, engine: Engine) -> nw.LazyFrame:
    native, repeated = _with_distinct_names(native)
    try:
        frame = nw.from_native(native)
    except nw.exceptions.DuplicateError:
        raise UsageError("the data frame has columns with the same name; rename them") from None
    on_spark = frame.implementation.is_spark_like()
    if on_spark:
        sample = [row.asDict() for row in native.limit(SAMPLE_ROWS).collect()]
    else:
        frame = frame.lazy().collect()
        sample = frame.head(SAMPLE_ROWS).rows(named=True)
    try:
        columns = table_columns(sample or [dict.fromkeys(frame.columns)], options)
    except UnreadableError as error:
        reason = str(error).replace("--text-column", "text_column")
        raise UsageError(f"the data frame: {reason}") from None
    if unclear := repeated.intersection(columns.texts):
        raise UsageError(f"the data frame has several columns {min(unclear)!r}; rename all but one")
    if not on_spark:
        rows = enumerate(frame.select(columns.names).iter_rows(named=True), 1)
        return engine.frame(_rows(columns, options, rows))
    from pyspark.sql.functions import monotonically_increasing_id

    numbered = (
        frame.select(columns.names).to_native().withColumn(_ROW, monotonically_increasing_id() + 1)
    )
    return engine.map_batches(nw.from_native(numbered), partial(_batch, columns, options), PARSED)


def _batch(columns: Columns, options: Options, batch: pl.DataFrame) -> pl.DataFrame:
    return _rows(columns, options, zip(batch[_ROW], batch.iter_rows(named=True), strict=True))


def _rows(columns: Columns, options: Options, rows: Iterable[tuple[int, Any]]) -> pl.DataFrame:
    records = (
        (FRAME, record._replace(id=record.id or str(number)))
        for number, row in rows
        for record in columns.records(row, number)
    )
    return stacked_rows(records, options)
