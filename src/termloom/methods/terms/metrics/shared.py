"""Steps that several metrics take."""

import narwhals as nw

_FIXED_POINT = 2**32


def key_words(candidates: nw.LazyFrame, *columns: str) -> nw.LazyFrame:
    """A row for each `word` of each candidate's key."""
    return candidates.select("concept", *columns, word=nw.col("key").str.split(" ")).explode("word")


def to_fixed(value: nw.Expr) -> nw.Expr:
    """Whole numbers add up the same in any order, and so on either engine; floats do not."""
    return (value * _FIXED_POINT + 0.5).floor().cast(nw.Int64)


def from_fixed(value: nw.Expr) -> nw.Expr:
    return value / _FIXED_POINT
