"""Which candidates lie inside which, by a join on sub-sequences of words."""

from collections.abc import Iterator
from itertools import combinations

import narwhals as nw
import numpy as np
import polars as pl

from termloom.engines import Engine
from termloom.methods.terms.candidates.counting import COUNTS

_PHRASE = ["concept", "key", "words", "frequency"]
_TALLIES = pl.Schema({"containers": pl.Int64, "container_frequency": pl.Int64})
NESTED = pl.Schema({**COUNTS, **_TALLIES, "nested": pl.Boolean()})
_PARTS = pl.Schema({"concept": pl.String, "longer": pl.String, "longer_frequency": pl.Int64})

# A candidate of 12 words has 77 parts. To keep their tallies small, a part goes by a 64-bit hash
# (as a passage does), and a batch's tallies are packed into one row for each bucket of hashes.
_BUCKETS = 4096
_PACKED = pl.Schema({name: pl.List(pl.Int64) for name in ("part", *_TALLIES)})
_MIXED = pl.Schema({**COUNTS, **_PACKED, "bucket": pl.Int64})


def parts(candidates: nw.LazyFrame, engine: Engine) -> nw.LazyFrame:
    """Each distinct shorter run of words (`concept`) of each candidate (`longer`)."""
    return engine.map_batches(
        candidates.select(_PHRASE),
        lambda batch: pl.concat([_PARTS.to_frame(), *(t.drop("part") for t in _parts(batch))]),
        _PARTS,
    )


def with_nesting(counts: nw.LazyFrame, engine: Engine) -> nw.LazyFrame:
    """Add `containers`, the number of longer candidates around each, and their frequencies' sum."""
    mixed = engine.map_batches(counts, _with_tallies, _MIXED)
    return engine.map_groups([mixed], "bucket", _nested, NESTED)


def _with_tallies(counts: pl.DataFrame) -> pl.DataFrame:
    """The candidates, and below them the tallies of their parts, so one shuffle carries both."""
    empty = pl.Schema({"part": pl.Int64, "longer_frequency": pl.Int64}).to_frame()
    tallies = (
        pl.concat([empty, *(table[empty.columns] for table in _parts(counts.select(_PHRASE)))])
        .group_by("part")
        .agg(containers=pl.len().cast(pl.Int64), container_frequency=pl.sum("longer_frequency"))
        .group_by(bucket=pl.col("part") % _BUCKETS)
        .agg(_PACKED.names())
    )
    counts = counts.with_columns(bucket=_hashed(counts["concept"]) % _BUCKETS)
    return pl.concat([counts, tallies], how="diagonal")


def _nested(mixed: pl.DataFrame) -> pl.DataFrame:
    is_tally = mixed["part"].is_not_null()
    tallies = mixed.select(_PACKED.names()).filter(is_tally).explode(_PACKED.names())
    counts = mixed.drop(_PACKED.names()).filter(~is_tally)
    return (
        counts.with_columns(part=_hashed(counts["concept"]))
        .join(tallies.group_by("part").sum(), on="part", how="left")
        .with_columns(pl.col(*_TALLIES).fill_null(0), nested=pl.col("containers").is_not_null())
    )


def _hashed(concepts: pl.Series) -> pl.Series:
    return concepts.hash().reinterpret(signed=True)


def _parts(candidates: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Rows of `_PARTS` with the hash of their concept (`part`), a few at a time."""
    phrases = candidates.filter(pl.col("words") > 1)
    for (length,), group in phrases.partition_by("words", as_dict=True).items():
        split = group["key"].str.replace_all("-", "", literal=True).str.splitn(" ", length)
        words = split.struct.unnest().get_columns()
        spans = [span for span in combinations(range(length + 1), 2) if span != (0, length)]
        hashes = np.empty((len(spans), len(group)), np.int64)
        for number, (start, end) in enumerate(spans):
            run = pl.select(pl.concat_str(words[start:end])).to_series()
            hashes[number] = (part := _hashed(run)).to_numpy()
            # "cell to cell" holds "cell" once.
            repeated = (hashes[:number] == hashes[number]).any(axis=0)
            yield pl.DataFrame(
                {
                    "concept": run,
                    "longer": group["concept"],
                    "longer_frequency": group["frequency"],
                    "part": part,
                }
            ).filter(~repeated)
