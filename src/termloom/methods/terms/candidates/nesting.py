"""Which candidates lie inside which, by a join on sub-sequences of words."""

from functools import cache, partial
from itertools import combinations_with_replacement

import narwhals as nw
import numpy as np
import polars as pl

from termloom.engines import Engine
from termloom.engines.batches import computed
from termloom.methods.terms.candidates.counting import COUNTS
from termloom.text.joined import Joined
from termloom.text.string_index import hashes_of
from termloom.text.tokens import Flags, Numbers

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
# The columns that a part copies from the longer candidate around it, and their names there.
_OF_LONGER = {"longer": "concept", "longer_frequency": "frequency", "parent_uses": "spelt_out"}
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
    tallies = computed(
        _parts(columns, counts)
        .lazy()
        .group_by("part")
        .agg(
            pl.max("parent_uses"),
            containers=pl.len().cast(pl.Int64),
            container_frequency=pl.sum("longer_frequency"),
        )
        .group_by(bucket=pl.col("part") % _BUCKETS)
        .agg(_LISTS)
    )
    counts = counts.hstack([pl.Series("bucket", _hashed(counts["concept"]) % _BUCKETS)])
    return pl.concat([counts, tallies], how="diagonal")


def _nested(mixed: pl.DataFrame) -> pl.DataFrame:
    is_tally = mixed["part"].is_not_null()
    tallies = mixed[_LISTS].lazy().filter(is_tally).explode(_LISTS)
    totals = tallies.group_by("part").agg(
        pl.sum("containers", "container_frequency"), pl.max("parent_uses")
    )
    counts = mixed[[name for name in mixed.columns if name not in _PACKED]].filter(~is_tally)
    found = (
        pl.LazyFrame([pl.Series("part", _hashed(counts["concept"]))])
        .join(totals, on="part", how="left", maintain_order="left")
        .select(pl.col(*_TALLIES).fill_null(0), nested=pl.col("containers").is_not_null())
    )
    return counts.hstack(computed(found))


def _hashed(concepts: pl.Series) -> Numbers:
    # Parts are hashed as bytes, so whole concepts must be too. Spark has no unsigned integers.
    return hashes_of(concepts.cast(pl.Binary)).view(np.int64)


def _parts(schema: pl.Schema, candidates: pl.DataFrame) -> pl.DataFrame:
    """A row for each distinct part of each candidate, with the columns that the schema names."""
    sizes = candidates["words"].to_numpy()
    if not (sizes > 1).any():
        return schema.to_frame()
    words = candidates["key"].str.replace_all("-", "", literal=True).str.split(" ").explode()
    joined, first_word = Joined(words), np.cumsum(sizes) - sizes
    owners, starts, ends, shapes = [], [], [], []
    for length in np.unique(sizes[sizes > 1]).tolist():
        rows, (start, end) = np.flatnonzero(sizes == length), _shorter_spans(length)
        owners.append(np.tile(rows, len(start)))
        starts.append((start + first_word[rows]).ravel())
        ends.append((end + first_word[rows]).ravel())
        shapes.append((len(start), len(rows)))
    runs = joined.bytes_of_runs(np.concatenate(starts), np.concatenate(ends))
    hashes = _hashed(runs)
    by_length = np.split(hashes, np.cumsum([len(owner) for owner in owners[:-1]], dtype=np.int64))
    new = np.concatenate([_is_new(h.reshape(s)) for h, s in zip(by_length, shapes, strict=True)])
    longer = np.concatenate(owners)[new]

    def column(name: str) -> pl.Series:
        if name == "concept":
            return runs.filter(new).cast(pl.String)
        if name == "part":
            return pl.Series(hashes[new])
        if name == "whole":
            return pl.Series(_hashed(candidates["concept"])[longer])
        return candidates[_OF_LONGER[name]][longer]

    return pl.DataFrame([column(name).alias(name) for name in schema])


@cache
def _shorter_spans(length: int) -> Numbers:
    """A column of first words and one of last words, for each span of a phrase but the whole."""
    spans = combinations_with_replacement(range(length), 2)
    return np.array([span for span in spans if span != (0, length - 1)]).T[:, :, None]


def _is_new(by_span: Numbers) -> Flags:
    """Whether no earlier span of the same phrase is alike: "cell to cell" holds "cell" once."""
    return np.ravel([(by_span[:n] != span).all(axis=0) for n, span in enumerate(by_span)])
