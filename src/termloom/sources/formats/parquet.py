"""Parquet tables."""

import os
from collections.abc import Iterator, Sequence

import polars as pl
import polars.selectors as cs

from termloom.sources import limits
from termloom.sources.bilingual.tables import table_columns
from termloom.sources.columns import SAMPLE_ROWS, TEXT_NAMES, fold
from termloom.sources.records import Content, Record

# Without this, Polars refuses a whole file if a column of times has an offset such as +05:30.
os.environ.setdefault("POLARS_IGNORE_TIMEZONE_PARSE_ERROR", "1")

_ROW_BYTES = 16
_FIRST_ROWS = 16
_REMEDY = "save it as CSV"
_STEP_BYTES = 50 * limits.MEGABYTE


def read(content: Content) -> Iterator[Record]:
    wanted, allowed = content.options.text_column, limits.allowance(content)
    table = pl.scan_parquet(content.data)
    height = table.select(pl.len()).collect().item()
    limits.check_expansion(height * _ROW_BYTES, allowed, _REMEDY)
    table = _readable(table, wanted)
    sample = _unpack(table, min(height, SAMPLE_ROWS), allowed)
    columns = table_columns([dict.fromkeys(sample.columns), *sample.to_dicts()], content.options)
    used = _unpack(table.select(cs.by_name(columns.names)), height, allowed)
    for number, row in enumerate(used.iter_rows(named=True), 1):
        if content.share.has(number):
            yield from columns.records(row, number)


def _readable(table: pl.LazyFrame, wanted: Sequence[str]) -> pl.LazyFrame:
    """Nested fields named as in JSON, with no vectors, images, times or pandas' row labels."""
    texts = {*TEXT_NAMES[0], *map(fold, wanted)}

    def as_text() -> cs.Selector:
        return cs.by_name([name for name in table.collect_schema() if fold(name) in texts])

    while nested := cs.expand_selector(table, cs.struct() - as_text()):
        table = table.unnest(cs.by_name(nested), separator=".")
    labels = cs.categorical() | cs.enum()
    strings = cs.string() | cs.list(cs.string() | cs.nested())
    kept = strings | labels | cs.numeric() | as_text()
    table = table.select(kept - cs.matches(r"^__index_level_\d+__$"))
    return table.with_columns(labels.cast(pl.String))


def _unpack(table: pl.LazyFrame, height: int, allowed: int) -> pl.DataFrame:
    """The first rows, in growing steps, so that a file past the limit is never unpacked whole."""
    steps, done, size = [table.clear().collect()], 0, 0
    while done < height:
        length = min(8 * done, _STEP_BYTES * done // size + 1) if done else _FIRST_ROWS
        steps.append(step := table.head(height).slice(done, length).collect())
        done, size = done + length, size + int(step.estimated_size()) + _ROW_BYTES * len(step)
        limits.check_expansion(size, allowed, _REMEDY)
    return pl.concat(steps)
