"""Refusing, while it is still being read, a corpus that this machine cannot hold."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from termloom.errors import TermloomError

# How much a local run's peak memory grows for each byte of text; see docs/performance.md.
BYTES_PER_TEXT_BYTE = 22
# Less than this fits anywhere, and is not worth asking the system about.
_SMALL = 20_000_000
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def available_memory() -> int:
    import psutil

    free = psutil.virtual_memory().available + psutil.Process().memory_info().rss
    limit = _CONTAINER_LIMIT.read_text().strip() if _CONTAINER_LIMIT.exists() else ""
    return min(free, int(limit)) if limit.isdecimal() else free


def within_memory(tables: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Yield the tables, but raise an error once their `text` is too large for the memory."""
    total = 0
    for table in tables:
        if "text" in table.columns:
            total += int(table["text"].str.len_bytes().cast(pl.Int64).sum())
            if total > _SMALL and total * BYTES_PER_TEXT_BYTE > (memory := available_memory()):
                raise TermloomError(
                    f"the corpus has over {total / 1e6:,.0f} MB of text, too much for the "
                    f"{memory / 1e9:.1f} GB of available memory; use --engine spark"
                )
        yield table
