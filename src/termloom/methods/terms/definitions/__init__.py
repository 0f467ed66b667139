"""Definitions that the documents give of their terms. They are quoted, and never composed.

`finder` reads one passage, with `patterns` for sentences and `lists` for lists and tables.
`choosing` then keeps the best of the whole corpus for each term.
"""

from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

# One item of a row's `definitions`.
DEFINITION = pl.Struct(
    {
        "text": pl.String,
        "sentence": pl.String,
        "document": pl.String,
        "source": pl.String,
        "page": pl.Int64,
    }
)

# A finding must be stronger than this to be offered.
WEAKEST = -0.2

Span = tuple[int, int]  # in characters of a passage's text


@dataclass(frozen=True)
class FoundDefinition:
    text: str  # the defining words alone
    sentence: str  # the sentence or list item that holds them
    document: str
    source: str
    page: int | None = None

    @property
    def citation(self) -> str:
        return f"{self.document}, p. {self.page}" if self.page else self.document


class Finding(NamedTuple):
    """A place where a passage seems to define a term."""

    terms: list[Span]  # readings of the term, best first; the first that is a candidate counts
    text: Span
    sentence: Span
    strength: float  # roughly the log-odds that this is a definition


def with_best_definition(rows: pl.DataFrame) -> pl.DataFrame:
    """For a table, whose cells hold no lists: the first of the `definitions`, and its place."""
    best = pl.col("definitions").list.first().struct
    place = pl.concat_str(
        best.field("document"), best.field("page"), separator=", p. ", ignore_nulls=True
    )
    return rows.with_columns(
        found_definition=best.field("text"), found_in=pl.when(place != "").then(place)
    ).drop("definitions")
