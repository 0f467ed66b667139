"""An inverted index in few rows: for each name, some rows of numbers, such as where it is used.

A database takes far longer over a row for each name than over the same bytes in a few thousand
rows. So names are hashed into buckets, and a look-up reads the whole of one bucket.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, pairwise
from typing import Any

import narwhals as nw
import numpy as np
import polars as pl
from xxhash import xxh3_64_intdigest

from termloom.engines import Engine
from termloom.engines.binary_cells import LAYOUTS, cut_cells
from termloom.text.tokens import Numbers, encode

# A bucket is stored as one or more chunks, whose keys count up from its first hash.
CHUNKS = pl.Schema(
    {
        "key": pl.Int64,
        "bucket_bits": pl.Int32,  # the leading bits of a hash that choose its bucket
        "names": pl.Binary,  # their hashes, in order
        "ends": pl.Binary,  # where each name's rows end
        "numbers": pl.Binary,
    }
)
CHUNK_ROWS = 400_000
# There are more buckets for more text, so that a look-up reads about the same in any corpus.
_BUCKET_WORDS = 1_000
_HASH_BITS = 63
_HASH, _END = LAYOUTS[pl.Int64], LAYOUTS[pl.Int32]


@dataclass(frozen=True)
class Postings:
    """One kind of index: it lists the `numbers` columns under each value of the column `name`."""

    name: str
    numbers: pl.Schema

    def build(self, rows: nw.LazyFrame, words: int, engine: Engine) -> nw.LazyFrame:
        """The CHUNKS of the rows, which come from a text of about this many words.

        In place of its name, a row may have the `hash` that `name_hashes` gives for it.
        """
        bits = (words // _BUCKET_WORDS).bit_length()
        schema = pl.Schema({"bucket": pl.Int64(), "hash": pl.Int64(), **self.numbers})
        hashed = engine.map_batches(rows, partial(_hashed, self.name, bits), schema)
        return engine.map_groups([hashed], "bucket", partial(self._chunks, bits), CHUNKS)

    def look_up(self, chunks: Iterable[Mapping[str, Any]], names: Collection[str]) -> pl.DataFrame:
        """The rows of these names in these chunks, in any order."""
        hashes, sizes, numbers = [np.empty(0, _HASH)], [np.empty(0, _END)], []
        for chunk in chunks:
            hashes.append(np.frombuffer(chunk["names"], _HASH))
            sizes.append(np.diff(np.frombuffer(chunk["ends"], _END), prepend=0))
            numbers.append(chunk["numbers"])
        listed, size = np.concatenate(hashes), np.concatenate(sizes)
        wanted = dict(zip(name_hashes(list(names)).tolist(), names, strict=True))
        found = np.isin(listed, np.fromiter(wanted, _HASH))
        rows = np.frombuffer(b"".join(numbers), self._record).compress(np.repeat(found, size))
        name = pl.Series([wanted[each] for each in listed[found].tolist()], dtype=pl.String)
        named = {self.name: name.gather(np.repeat(np.arange(len(name)), size[found]))}
        return pl.DataFrame(named | {column: rows[column].copy() for column in self.numbers})

    @property
    def _record(self) -> np.dtype:
        return np.dtype([(name, LAYOUTS[kind.base_type()]) for name, kind in self.numbers.items()])

    def _chunks(self, bits: int, rows: pl.DataFrame) -> pl.DataFrame:
        order = np.argsort(rows["hash"].to_numpy())
        hashes, numbers = rows["hash"].to_numpy()[order], np.empty(len(rows), self._record)
        for column in self.numbers:
            numbers[column] = rows[column].to_numpy()[order]
        buckets = _bucket(hashes, bits)
        bucket_edges = np.flatnonzero(np.diff(buckets, prepend=-1, append=-1)).tolist()
        starts = [range(first, after, CHUNK_ROWS) for first, after in pairwise(bucket_edges)]
        edges = np.fromiter(chain(*starts, [len(rows)]), np.int64)
        steps = np.fromiter((step for each in starts for step in range(len(each))), np.int64)
        # A name whose rows go on in the next chunk is listed in both.
        is_last = np.diff(hashes, append=-1) != 0
        is_last[edges[1:] - 1] = True
        lasts = np.flatnonzero(is_last)
        name_edges = np.searchsorted(lasts, edges)
        ends = (lasts + 1 - np.repeat(edges[:-1], np.diff(name_edges))).astype(_END)
        return pl.DataFrame(
            {
                "key": buckets[edges[:-1]] + steps,
                "bucket_bits": np.full(len(steps), bits, np.int32),
                "names": cut_cells(hashes[lasts], name_edges),
                "ends": cut_cells(ends, name_edges),
                "numbers": cut_cells(numbers, edges),
            }
        )


def key_ranges(names: Collection[str], bits: int) -> list[tuple[int, int]]:
    """The first and the last key that a chunk may have, for each bucket that these names are in."""
    firsts = np.unique(_bucket(name_hashes(list(names)), bits)).tolist()
    return [(first, first + 2 ** (_HASH_BITS - bits) - 1) for first in firsts]


def name_hashes(names: Sequence[str] | pl.Series) -> Numbers:
    """These are stored, so unlike Polars' own hashes they must not change between versions."""
    encoded = pl.Series(names, dtype=pl.String).cast(pl.Binary).to_list()
    hashes = np.fromiter(map(xxh3_64_intdigest, encoded), np.uint64, len(encoded))
    return (hashes >> (64 - _HASH_BITS)).astype(_HASH)


def _bucket(hashes: Numbers, bits: int) -> Numbers:
    """The first hash of each hash's bucket."""
    return hashes >> (_HASH_BITS - bits) << (_HASH_BITS - bits)


def _hashed(name: str, bits: int, rows: pl.DataFrame) -> pl.DataFrame:
    if name in rows:
        distinct, place = encode(rows[name])
        rows = rows.with_columns(hash=name_hashes(distinct)[place])
    return rows.with_columns(bucket=_bucket(rows["hash"].to_numpy(), bits))
