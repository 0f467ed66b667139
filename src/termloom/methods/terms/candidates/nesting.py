"""Which candidates lie inside which, by a join on sub-sequences of words."""

from functools import partial
from itertools import combinations

import narwhals as nw
import numpy as np
import polars as pl
import polars.selectors as cs

from termloom.engines import Engine
from termloom.methods.terms.candidates.counting import COUNTS

_PHRASE = pl.Schema(
    {name: COUNTS[name] for name in ("concept", "key", "words", "frequency", "spelt_out")}
)
_TALLIES = ("containers", "container_frequency", "parent_uses")
_NESTING = pl.Schema({**dict.fromkeys(_TALLIES, pl.Int64()), "nested": pl.Boolean()})
_PARTS = pl.Schema({"concept": pl.String, "longer": pl.String, "longer_frequency": pl.Int64})

# A candidate of 12 words has 77 parts. To keep their tallies small, a part goes by a 64-bit hash
# (as a passage does), and a batch's tallies are packed into one row for each bucket of hashes.
_BUCKETS = 4096
_LISTS = ("part", *_TALLIES)
_PACKED = pl.Schema({**dict.fromkeys(_LISTS, pl.List(pl.Int64)), "bucket": pl.Int64()})
_HASHED_PARTS = pl.Schema({"part": pl.Int64, "whole": pl.Int64})


def parts(candidates: nw.LazyFrame, engine: Engine) -> nw.LazyFrame:
    """Each distinct shorter run of words (`concept`) of each candidate (`longer`)."""
    return engine.map_batches(candidates.select(*_PHRASE), partial(_parts, _PARTS), _PARTS)


def with_nesting(counts: nw.LazyFrame, engine: Engine, schema: pl.Schema = COUNTS) -> nw.LazyFrame:
    """Add `containers`, the number of longer candidates around each, their frequencies' sum, and
    `parent_uses`, how often the commonest of them is spelt out."""
    mixed = engine.map_batches(counts, _with_tallies, pl.Schema(schema | _PACKED))
    return engine.map_groups([mixed], "bucket", _nested, pl.Schema(schema | _NESTING))


def container_sums(candidates: nw.LazyFrame, value: nw.Expr, engine: Engine) -> nw.LazyFrame:
    """For each `concept`, the sum (`around`) of an integer value of the candidates around it."""
    valued = candidates.with_columns(frequency=value).select(*_PHRASE)
    return with_nesting(valued, engine, _PHRASE).select("concept", around="container_frequency")


def contained_counts(candidates: nw.LazyFrame, engine: Engine) -> nw.LazyFrame:
    """For each `concept` that holds other candidates, their number (`inside`)."""
    phrases = candidates.select(*_PHRASE)
    hashes = engine.map_batches(
        phrases,
        lambda batch: batch.with_columns(part=_hashed(batch["concept"])),
        pl.Schema({"concept": pl.String, "part": pl.Int64}),
    )
    pairs = engine.map_batches(phrases, partial(_parts, _HASHED_PARTS), _HASHED_PARTS)
    inside = pairs.join(hashes, "part", "semi").group_by("whole").agg(inside=nw.len())
    return hashes.join(inside, left_on="part", right_on="whole").select("concept", "inside")


def _with_tallies(counts: pl.DataFrame) -> pl.DataFrame:
    """The candidates, and below them the tallies of their parts, so one shuffle carries both."""
    columns = pl.Schema(dict.fromkeys(["part", "longer_frequency", "parent_uses"], pl.Int64))
    tallies = (
        _parts(columns, counts)
        .group_by("part")
        .agg(
            pl.max("parent_uses"),
            containers=pl.len().cast(pl.Int64),
            container_frequency=pl.sum("longer_frequency"),
        )
        .group_by(bucket=pl.col("part") % _BUCKETS)
        .agg(_LISTS)
    )
    counts = counts.with_columns(bucket=_hashed(counts["concept"]) % _BUCKETS)
    return pl.concat([counts, tallies], how="diagonal")


def _nested(mixed: pl.DataFrame) -> pl.DataFrame:
    is_tally = mixed["part"].is_not_null()
    tallies = mixed.select(_LISTS).filter(is_tally).explode(_LISTS)
    totals = tallies.group_by("part").agg(
        pl.sum("containers", "container_frequency"), pl.max("parent_uses")
    )
    counts = mixed.drop(_LISTS).filter(~is_tally)
    own = _hashed(counts["concept"]).to_frame("part")
    found = own.join(totals, on="part", how="left", maintain_order="left")
    return counts.hstack(
        found.select(pl.col(*_TALLIES).fill_null(0), nested=pl.col("containers").is_not_null())
    )


def _hashed(concepts: pl.Series) -> pl.Series:
    return concepts.hash().reinterpret(signed=True)


def _parts(schema: pl.Schema, candidates: pl.DataFrame) -> pl.DataFrame:
    """The columns of `_PARTS` and `_HASHED_PARTS` that the schema names."""
    phrases = candidates.select(*_PHRASE).filter(pl.col("words") > 1)
    tables = [schema.to_frame()]
    for (length,), group in phrases.partition_by("words", as_dict=True).items():
        split = group["key"].str.replace_all("-", "", literal=True).str.splitn(" ", length)
        words = split.struct.unnest()
        longer = group.select(
            longer="concept",
            longer_frequency="frequency",
            parent_uses="spelt_out",
            whole=_hashed(group["concept"]),
        )
        spans = [span for span in combinations(range(length + 1), 2) if span != (0, length)]
        columns = words.select(
            pl.concat_str(words.columns[start:end]).alias(f"{start}:{end}") for start, end in spans
        )
        runs = pl.concat(columns.get_columns())
        parts = pl.DataFrame({"concept": runs, "part": _hashed(runs)})
        hashes = parts["part"].to_numpy().reshape(len(spans), len(group))
        # "cell to cell" holds "cell" once.
        new = np.flatnonzero([(hashes[:n] != hashes[n]).all(axis=0) for n in range(len(spans))])
        wanted = cs.by_name(*schema, require_all=False)
        table = longer.select(wanted)[new % len(group)].hstack(parts.select(wanted)[new])
        tables.append(table.select(*schema))
    return pl.concat(tables)
