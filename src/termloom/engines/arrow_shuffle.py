"""A faster shuffle: rows are serialised as blocks of Arrow bytes, and Spark moves whole blocks.

Spark's own shuffle converts, hashes and sorts each row, and takes several times as long.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

import polars as pl

from termloom.errors import TermloomError

BLOCKS = pl.Schema({"bucket": pl.Int32, "hash_signature": pl.Int64, "rows": pl.Binary})
# A worker holds one bucket at a time, or as many small ones as fit in BATCH_BYTES.
BUCKETS_PER_PARTITION = 32
BATCH_BYTES = 48_000_000


def to_blocks(by: str, buckets: int, tables: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Serialise rows into blocks. Rows with the same value of `by` go to the same bucket."""
    for table in _combine_small_tables(tables):
        bucketed = table.with_columns(_bucket=pl.col(by).hash() % buckets)
        parts = bucketed.partition_by("_bucket", as_dict=True, include_key=False)
        yield pl.DataFrame(
            {
                "bucket": [bucket for (bucket,) in parts],
                "hash_signature": [_hash_signature()] * len(parts),
                "rows": [_serialise(part) for part in parts.values()],
            },
            BLOCKS,
        )


def from_blocks(blocks: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Batches of whole buckets, from blocks that come in the order of their buckets."""
    rows = (row for table in blocks for row in table.iter_rows())
    return _combine_small_tables(
        pl.concat(_deserialise(hash_signature, data) for _, hash_signature, data in bucket)
        for _, bucket in groupby(rows, itemgetter(0))
    )


def _serialise(rows: pl.DataFrame) -> bytes:
    # In Arrow's newer layout, a slice of a list of strings is written with all the text of the
    # table that it was cut from. The oldest layout writes only the slice.
    layout = pl.CompatLevel.oldest()
    return rows.write_ipc_stream(None, compression="lz4", compat_level=layout).getvalue()


def _deserialise(hash_signature: int, data: bytes) -> pl.DataFrame:
    if hash_signature != _hash_signature():
        raise TermloomError("Spark's executors hash differently; give them one release of Polars")
    return pl.read_ipc_stream(data)


def _hash_signature() -> int:
    """The hash of a fixed string, which shows if two releases of Polars hash differently."""
    return pl.Series(["a sample of some length"]).hash().item() >> 1


def _combine_small_tables(tables: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    held, size = [], 0.0
    for table in tables:
        held.append(table)
        size += table.estimated_size()
        if size >= BATCH_BYTES:
            yield pl.concat(held, rechunk=True)
            held, size = [], 0
    if held:
        yield pl.concat(held, rechunk=True)
