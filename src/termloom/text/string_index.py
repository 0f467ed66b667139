"""Finding strings in a long list, at a cost that depends only on how many are asked for."""

from functools import lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]


def hashes_of(strings: pl.Series) -> Hashes:
    return strings.hash().to_numpy()


class StringIndex:
    """A hash table that is built once. A join or `is_in` would build its own for every call.

    Strings are known by their 64-bit hashes, and those are sorted. The leading bits of a hash give
    a place at or just before its own.
    """

    def __init__(self, strings: pl.Series) -> None:
        hashes = hashes_of(strings)
        order = np.argsort(hashes)
        bits = len(hashes).bit_length() + 1
        self._shift = np.uint64(64 - bits)
        # The last entry ends every search.
        self._hashes = np.append(hashes[order], np.iinfo(np.uint64).max)
        self._places = np.append(order, -1)
        sizes = np.bincount(self._bucket(hashes), minlength=2**bits)
        self._starts = (np.cumsum(sizes) - sizes).astype(np.int32)

    def places(self, strings: pl.Series) -> NDArray[np.intp]:
        """Each string's place in the list, or -1 if it is not there."""
        return self.places_of_hashes(hashes_of(strings))

    def holds(self, strings: pl.Series) -> NDArray[np.bool_]:
        return self.places(strings) >= 0

    def places_of_hashes(self, hashes: Hashes) -> NDArray[np.intp]:
        """As `places`, for strings that are looked up in several lists."""
        at = self._starts.take(self._bucket(hashes)).astype(np.intp)
        while (early := self._hashes.take(at) < hashes).any():
            at += early
        return np.where(self._hashes.take(at) == hashes, self._places.take(at), -1)

    def _bucket(self, hashes: Hashes) -> NDArray[np.int64]:
        return (hashes >> self._shift).view(np.int64)


@lru_cache(maxsize=256)
def index_of(word_list: frozenset[str] | tuple[str, ...]) -> StringIndex:
    return StringIndex(pl.Series(list(word_list), dtype=pl.String))
