"""The schema of ranked collocations."""

import polars as pl

# One row of a ranked list of word pairs.
COLLOCATIONS = pl.Schema(
    {
        "rank": pl.Int64,
        "left": pl.String,
        "right": pl.String,
        "frequency": pl.Int64,
        "score": pl.Float64,
        "pattern": pl.String,  # the commonest tags of the two words: "ADJ NOUN"
    }
)
