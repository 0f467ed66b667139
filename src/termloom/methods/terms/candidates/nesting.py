"""Which candidates lie inside which, by a join on sub-sequences of words."""

from itertools import combinations

import narwhals as nw
import polars as pl

from termloom.engines import Engine
from termloom.methods.terms.candidates.counting import COUNTS

_PHRASE = ["concept", "key", "words", "frequency"]
_TALLIES = pl.Schema({"containers": pl.Int64, "container_frequency": pl.Int64})
NESTED = pl.Schema({**COUNTS, **_TALLIES, "nested": pl.Boolean()})
_PARTS = pl.Schema({"concept": pl.String, "longer": pl.String, "longer_frequency": pl.Int64})


def parts(candidates: nw.LazyFrame, engine: Engine) -> nw.LazyFrame:
    """Each distinct shorter run of words (`concept`) of each candidate (`longer`)."""
    return engine.map_batches(candidates.select(_PHRASE), _parts, _PARTS)


def with_nesting(counts: nw.LazyFrame, engine: Engine) -> nw.LazyFrame:
    """Add `containers`, the number of longer candidates around each, and their frequencies' sum."""
    mixed = engine.map_batches(counts, _with_tallies, pl.Schema(COUNTS | _TALLIES))
    return engine.map_groups([mixed], "concept", _nested, NESTED)


def _with_tallies(counts: pl.DataFrame) -> pl.DataFrame:
    """Below the candidates, a row for each of their parts: one shuffle then carries both."""
    tallies = (
        _parts(counts.select(_PHRASE))
        .group_by("concept")
        .agg(containers=pl.len(), container_frequency=pl.col("longer_frequency").sum())
    )
    return pl.concat([counts, tallies], how="diagonal")


def _nested(mixed: pl.DataFrame) -> pl.DataFrame:
    tallies = pl.col(_TALLIES.names())
    is_tally = mixed["containers"].is_not_null()
    totals = mixed.select("concept", tallies).filter(is_tally).group_by("concept").sum()
    return (
        mixed.drop(_TALLIES.names())
        .filter(~is_tally)
        .join(totals, on="concept", how="left")
        .with_columns(tallies.fill_null(0), nested=pl.col("containers").is_not_null())
    )


def _parts(candidates: pl.DataFrame) -> pl.DataFrame:
    phrases = candidates.filter(pl.col("words") > 1)
    tables = [_PARTS.to_frame()]
    for (length,), group in phrases.partition_by("words", as_dict=True).items():
        split = group["key"].str.replace_all("-", "", literal=True).str.splitn(" ", length)
        words = split.struct.unnest().get_columns()
        runs: list[pl.Series] = []
        for start, end in combinations(range(length + 1), 2):
            if end - start == length:
                continue
            run = pl.select(pl.concat_str(words[start:end])).to_series()
            # "cell to cell" holds "cell" once.
            repeated = pl.any_horizontal(False, *(run == earlier for earlier in runs))
            table = group.select(concept=run, longer="concept", longer_frequency="frequency")
            tables.append(table.filter(~repeated))
            runs.append(run)
    return pl.concat(tables)
