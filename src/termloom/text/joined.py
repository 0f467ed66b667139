"""Strings laid end to end, so that any run of them is a slice and needs no joining of its own."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

Places = NDArray[np.integer]


class Joined:
    def __init__(self, pieces: pl.Series) -> None:
        self._text = pl.lit(pieces.str.join("").cast(pl.Binary)).first()
        self._starts = np.zeros(len(pieces) + 1, np.int64)
        np.cumsum(pieces.str.len_bytes().to_numpy(), out=self._starts[1:])

    def runs(self, first: Places, last: Places, skipped: NDArray | int = 0) -> pl.Series:
        """The pieces from each `first` to its `last`, without the `skipped` bytes at the start."""
        return self.bytes_of_runs(first, last, skipped).cast(pl.String)

    def bytes_of_runs(self, first: Places, last: Places, skipped: NDArray | int = 0) -> pl.Series:
        """As `runs`, without the cost of checking that they are UTF-8."""
        if not len(first):
            return pl.Series(dtype=pl.Binary)
        start = self._starts.take(first) + skipped
        size = self._starts.take(last + 1) - start
        slices = self._text.bin.slice(pl.Series(start), pl.Series(size))
        return pl.select(slices).to_series()
