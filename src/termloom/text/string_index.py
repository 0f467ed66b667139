"""Finding strings in a long list, at a cost that depends only on how many are asked for."""

from functools import lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]

_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 divided by the golden ratio, as in Fibonacci hashing


def hashes_of(strings: pl.Series) -> Hashes:
    return strings.hash().to_numpy()


def distinct_hashes(hashes: Hashes) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where each distinct hash first stands, in order, and each hash's place among those."""
    first = _first_in_slot(hashes)
    # A hash that lost its slot to another is mixed, and tries again with the others that lost.
    waiting = np.flatnonzero(hashes.take(first) != hashes)
    mixed = hashes.take(waiting)
    while len(waiting):
        mixed *= _MIXER
        holder = _first_in_slot(mixed)
        first[waiting] = waiting.take(holder)
        lost = mixed.take(holder) != mixed
        waiting, mixed = waiting[lost], mixed[lost]
    new = np.flatnonzero(first == np.arange(len(first)))
    place = np.empty(len(first), np.intp)
    place[new] = np.arange(len(new))
    return new, place.take(first)


def distinct_pairs(
    numbers: NDArray[np.integer], values: pl.Series
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """As `distinct_hashes`, for each number together with its value."""
    return distinct_hashes(hashes_of(values) + numbers.astype(np.uint64))


def _first_in_slot(hashes: Hashes) -> NDArray[np.intp]:
    """For each hash, the place of the first one that has the same leading bits."""
    bits = len(hashes).bit_length() + 1
    slots = (hashes >> np.uint64(64 - bits)).view(np.int64)
    table = np.empty(2**bits, np.int32)
    table[slots[::-1]] = np.arange(len(hashes), dtype=np.int32)[::-1]  # the last write stays
    return table.take(slots).astype(np.intp)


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
