"""Documents that a program already holds: strings, or the rows of a data frame."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import narwhals as nw
import polars as pl

from termloom.config.options import Options
from termloom.engines import Engine
from termloom.errors import UsageError
from termloom.sources.columns import SAMPLE_ROWS, Columns, choose_columns
from termloom.sources.passages import PARSED, stacked_rows
from termloom.sources.records import Record, UnreadableError

_ROW = "termloom_row"


def parse_texts(texts: Iterable[str | None], options: Options, engine: Engine) -> nw.LazyFrame:
    def record(number: int, text: str | None) -> tuple[str, Record]:
        if not isinstance(text, str | None) and text == text:  # a NaN is an empty cell
            raise UsageError(f"text {number} is {type(text).__name__}; give strings or paths")
        return "texts", Record(text if isinstance(text, str) else "", id=str(number), row=number)

    records = (record(number, text) for number, text in enumerate(texts, 1))
    return engine.frame(stacked_rows(records, options))


def parse_frame(native: Any, options: Options, engine: Engine) -> nw.LazyFrame:
    frame = nw.from_native(native)
    on_spark = frame.implementation.is_spark_like()
    if on_spark:
        sample = [row.asDict() for row in native.limit(SAMPLE_ROWS).collect()]
    else:
        frame = frame.lazy().collect()
        frame = frame.rename({name: str(name) for name in frame.columns})
        sample = frame.head(SAMPLE_ROWS).rows(named=True)
    try:
        columns = choose_columns(sample or [dict.fromkeys(frame.columns)], options.text_column)
    except UnreadableError as error:
        reason = str(error).replace("--text-column", "text_column")
        raise UsageError(f"the data frame: {reason}") from None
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
        ("frame", record._replace(id=record.id or str(number)))
        for number, row in rows
        for record in columns.records(row, number)
    )
    return stacked_rows(records, options)
