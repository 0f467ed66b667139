"""Steps on columns for which Polars' own methods would plan a query, which is slow for few rows."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray


def repeated(value: Any, count: int, dtype: Any = None) -> pl.Series:
    return pl.Series([value], dtype=dtype).new_from_index(0, count)


def with_values(table: pl.DataFrame, **columns: pl.Series | NDArray) -> pl.DataFrame:
    """The table with these columns added, or put in the place of those of the same name."""
    added = {name: pl.Series(name, values) for name, values in columns.items()}
    return pl.DataFrame(list(({column.name: column for column in table} | added).values()))


def places_of(flags: pl.Series) -> NDArray[np.intp]:
    """Where the flags are true. A null is not."""
    return np.flatnonzero(flags.to_numpy())


def without_nulls(texts: pl.Series) -> pl.Series:
    return texts.fill_null("") if texts.has_nulls() or texts.dtype == pl.Null else texts
