"""An inverted index in few rows: for each name, some rows of numbers, such as where it is used.

A database takes far longer over a row for each name than over the same bytes in a few thousand
rows. So names are hashed into buckets, and a look-up reads the whole of one bucket.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import narwhals as nw
import numpy as np
import polars as pl
from xxhash import xxh3_64_intdigest

from termloom.engines import Engine
from termloom.text.tokens import Numbers, encode

# A bucket is stored as one or more chunks. The chunks of a bucket have neighbouring keys.
CHUNKS = pl.Schema({"key": pl.Int64, "names": pl.Binary, "ends": pl.Binary, "numbers": pl.Binary})
CHUNK_ROWS = 400_000
_BUCKET_SIZE = 2**51  # of the 2**63 hashes, which makes 4,096 buckets
_HASH, _NUMBER = np.dtype("<i8"), np.dtype("<i4")


def build(
    frames: Sequence[nw.LazyFrame], name: str, numbers: Sequence[str], engine: Engine
) -> nw.LazyFrame:
    """The CHUNKS that list the columns `numbers` under each value of the column `name`."""
    schema = pl.Schema(
        {"bucket": pl.Int16(), "hash": pl.Int64(), **dict.fromkeys(numbers, pl.Int32())}
    )
    hashed = [engine.map_batches(frame, partial(_hashed, name), schema) for frame in frames]
    return engine.map_groups(hashed, "bucket", partial(_chunks, list(numbers)), CHUNKS)


def bucket_of(key: int) -> int:
    """The first key of the bucket that a hash, or a chunk's key, falls in."""
    return key // _BUCKET_SIZE * _BUCKET_SIZE


def key_range(name: str) -> tuple[int, int]:
    """The first and the last key that a chunk with this name may have."""
    first = bucket_of(_hash(name))
    return first, first + _BUCKET_SIZE - 1


def look_up(chunks: Iterable[Mapping[str, Any]], name: str, columns: int) -> Numbers:
    """The name's rows of numbers, in ascending order if the chunks are in the order of keys."""
    wanted, found = _hash(name), [np.empty((0, columns), _NUMBER)]
    for chunk in chunks:
        for place in np.flatnonzero(np.frombuffer(chunk["names"], _HASH) == wanted):
            edges = np.append(0, np.frombuffer(chunk["ends"], _NUMBER))
            rows = np.frombuffer(chunk["numbers"], _NUMBER).reshape(-1, columns)
            found.append(rows[edges[place] : edges[place + 1]])
    return np.concatenate(found)


def _hash(name: str) -> int:
    """Stored, so unlike Polars' own hash it must not change between versions."""
    return xxh3_64_intdigest(name.encode()) >> 1


def _hashed(name: str, rows: pl.DataFrame) -> pl.DataFrame:
    distinct, place = encode(rows[name])
    hashes = np.fromiter(map(_hash, distinct.to_list()), np.int64, len(distinct))[place]
    return rows.with_columns(hash=hashes, bucket=hashes // _BUCKET_SIZE)


def _chunks(columns: list[str], rows: pl.DataFrame) -> pl.DataFrame:
    rows = rows.sort("hash", *columns)
    hashes, numbers = rows["hash"].to_numpy(), rows.select(columns).to_numpy(order="c")
    buckets = np.flatnonzero(np.diff(rows["bucket"].to_numpy(), prepend=-1, append=-1))
    chunks = []
    for first, after in pairwise(buckets.tolist()):
        key = bucket_of(int(hashes[first]))
        for step, start in enumerate(range(first, after, CHUNK_ROWS)):
            part = slice(start, min(after, start + CHUNK_ROWS))
            ends = np.flatnonzero(np.diff(hashes[part], append=-1)) + 1
            arrays = (hashes[part][ends - 1], _HASH), (ends, _NUMBER), (numbers[part], _NUMBER)
            chunks.append((key + step, *(array.astype(kind).tobytes() for array, kind in arrays)))
    return pl.DataFrame(chunks, CHUNKS, orient="row")
