"""Steps that several metrics take."""

from collections.abc import Iterable

import narwhals as nw

from termloom.engines.translation import translated_once

_FIXED_POINT = 2**32


def key_words(candidates: nw.LazyFrame, *columns: str) -> nw.LazyFrame:
    """A row for each `word` of each candidate's key."""
    return _split_keys(candidates, *columns).explode("word")


@translated_once
def _split_keys(candidates: nw.LazyFrame, *columns: str) -> nw.LazyFrame:
    return candidates.select("concept", *columns, word=nw.col("key").str.split(" "))


def to_fixed(value: nw.Expr) -> nw.Expr:
    """Whole numbers add up the same in any order, and so on either engine; floats do not."""
    return (value * _FIXED_POINT + 0.5).floor().cast(nw.Int64)


def from_fixed(value: nw.Expr) -> nw.Expr:
    return value / _FIXED_POINT


def sum_in_order(values: Iterable[nw.Expr]) -> nw.Expr:
    """Polars' `sum_horizontal` adds in an order that varies, and so would a float's last digits."""
    return sum(values, nw.lit(0.0))


def weighted_sum(measures: Iterable[tuple[float, nw.Expr]]) -> nw.Expr:
    return sum_in_order(weight * measure for weight, measure in measures)
