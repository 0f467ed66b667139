"""Moving bytes between a NumPy array and a binary column, with no Python object for each cell."""

from typing import Any

import numpy as np
import polars as pl

# How the bytes of each integer type are stored, whatever the machine's own byte order.
LAYOUTS: dict[Any, np.dtype] = {
    pl.Int8: np.dtype("<i1"),
    pl.Int16: np.dtype("<i2"),
    pl.Int32: np.dtype("<i4"),
    pl.Int64: np.dtype("<i8"),
}


def cut_cells(values: np.ndarray, edges: np.ndarray, gap: int = 0) -> pl.Series:
    """The bytes of the values from each edge to the next, without the last `gap` values."""
    starts, sizes = edges[:-1] * values.itemsize, (np.diff(edges) - gap) * values.itemsize
    whole = pl.Series(values.view(np.uint8)[None]).cast(pl.List(pl.UInt8)).cast(pl.Binary)
    return pl.select(pl.lit(whole).bin.slice(pl.Series(starts), pl.Series(sizes))).to_series()


def join_cells(cells: pl.Series) -> np.ndarray:
    """The bytes of all the cells, one after another."""
    lists = cells.cast(pl.List(pl.UInt8))
    return lists.explode(empty_as_null=False, keep_nulls=False).to_numpy()


def edges_of(sizes: pl.Series | np.ndarray) -> np.ndarray:
    """Where each of these pieces starts if they are laid end to end, and where the last ends."""
    return np.append(0, np.cumsum(np.asarray(sizes), dtype=np.int64))
