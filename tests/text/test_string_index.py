from itertools import product

import numpy as np
import polars as pl
import pytest

from termloom.text.string_index import StringIndex, distinct_hashes


@pytest.mark.parametrize("size", [0, 1, 2, 5000])
def test_listed_strings_have_their_places_and_others_have_none(size):
    listed = [f"word {number}" for number in range(size)]
    index = StringIndex(pl.Series(listed, dtype=pl.String))
    others = ["", None, *(word.upper() for word in listed)]
    places = index.places(pl.Series([*reversed(listed), *others], dtype=pl.String))
    assert places.tolist() == [*reversed(range(size)), *[-1] * len(others)]
    assert index.holds(pl.Series([], dtype=pl.String)).tolist() == []


def test_distinct_hashes_are_told_apart_even_if_only_their_last_bits_differ():
    random = np.random.default_rng(0)
    pools = np.arange(40, dtype=np.uint64), random.integers(2**64, size=300, dtype=np.uint64)
    for pool, size in product(pools, (0, 1, 1000)):
        hashes = random.choice(pool, size)
        first, place = distinct_hashes(hashes)
        assert first.tolist() == sorted(np.unique(hashes, return_index=True)[1])
        assert (hashes[first][place] == hashes).all()
