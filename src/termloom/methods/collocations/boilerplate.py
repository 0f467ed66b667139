"""Finding pairs that score highly only because they are part of a footer, a form or a date.

A real collocation occurs in many different sentences. Boilerplate has the same words around it.
"""

import narwhals as nw
import numpy as np
import polars as pl

from termloom.engines import Engine
from termloom.text.tokens import Numbers, Tokens

CONTEXT_TOKENS = 5
# One context must hold this many of a pair's uses, and over this share of them.
FEWEST_REPEATS, REPEATED_SHARE = 5, 0.7
SIDES = ("before", "after")
_NUMBER = r"^[0-9][0-9.,:/%-]*$"
_MIX = np.uint64(0x9E3779B97F4A7C15)
_PAIR = ["left", "right"]
_REPEATS = pl.Schema({"left": pl.String, "right": pl.String, "repeats": pl.Int64})


def contexts(tokens: Tokens, left: Numbers, right: Numbers) -> dict[str, pl.Series]:
    """For each use of a pair, a hash of the tokens on each side, in which all numbers are alike."""
    word = tokens.each(tokens.folded.str.replace_all(r"\d+", "0").hash())
    # Passages are padded with zeros, and the edge of a passage counts as one token of context. A
    # pair that is too near the edge to have a full context gets null for that side.
    padded = np.zeros(len(word) + CONTEXT_TOKENS * (int(tokens.row[-1]) + 2), np.uint64)
    place = np.arange(len(word)) + CONTEXT_TOKENS * (tokens.row.astype(np.int64) + 1)
    padded[place] = word
    sides = {}
    for side, start, step in zip(SIDES, (place[left], place[right]), (-1, 1), strict=True):
        mixed = np.zeros(len(start), np.uint64)
        for distance in range(1, CONTEXT_TOKENS + 1):
            mixed = (mixed + padded[start + step * distance]) * _MIX
        whole = padded[start + step * (CONTEXT_TOKENS - 1)] != 0
        hashes = pl.Series((mixed >> np.uint64(32)).astype(np.int32))
        sides[side] = hashes.set(pl.Series(~whole), None)
    return sides


def marked(
    pairs: nw.LazyFrame, uses: nw.LazyFrame, minimum: int, engine: Engine, *, numbers: bool
) -> nw.LazyFrame:
    """Add the column `boilerplate`, which is true for pairs that keep occurring in one context.

    Pairs rarer than `minimum` are not tested. With `numbers`, pairs with a number are flagged too.
    """
    frequency, repeats = nw.col("frequency"), nw.col("repeats").fill_null(0)
    common = pairs.filter(frequency >= max(minimum, FEWEST_REPEATS))
    wanted = uses.join(common.select(_PAIR), on=_PAIR, how="semi")
    counted = engine.map_groups([wanted], "left", _repeats, _REPEATS)
    fixed = (repeats >= FEWEST_REPEATS) & (repeats > REPEATED_SHARE * frequency)
    pairs = engine.keep(pairs.join(counted, on=_PAIR, how="left").with_columns(boilerplate=fixed))
    flag = nw.col("boilerplate")
    judged = pairs.filter(frequency >= minimum).select(flag.cast(nw.Float64).mean())
    if (engine.collect(judged).item() or 0) > 0.5:
        flag = nw.lit(False)  # most pairs repeat, as in a corpus of forms, so hide none
    if numbers:
        flag = flag | nw.col("left").str.contains(_NUMBER) | nw.col("right").str.contains(_NUMBER)
    return pairs.with_columns(boilerplate=flag).drop("repeats")


def _repeats(uses: pl.DataFrame) -> pl.DataFrame:
    """How many of each pair's uses have its commonest context."""
    uses = uses.with_columns(pair=pl.struct(_PAIR).hash())
    counts = [
        uses.select("pair", side).explode(side).drop_nulls().group_by("pair", side).len().drop(side)
        for side in SIDES
    ]
    most = pl.concat(counts).group_by("pair").agg(repeats=pl.col("len").max())
    return uses.select(*_PAIR, "pair").unique("pair").join(most, on="pair")
