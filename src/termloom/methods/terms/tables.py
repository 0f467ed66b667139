"""The schemas of the tables of occurrences and of ranked terms."""

from typing import Any

import polars as pl

STRINGS: Any = pl.List(pl.String)  # with its own type, mypy rejects a schema that holds it

# What one passage knows about each match of a filter. One more row for each passage holds only
# its number of `words`, and so also records that the passage has been tagged. The lake
# holds these rows packed: see candidates/packing.py.
OCCURRENCES = pl.Schema(
    {
        "passage": pl.Int64,
        "words": pl.Int32,
        "short_form": pl.Boolean,  # it has a `short`
        "sentence": pl.Int32,
        "start": pl.Int32,  # in characters of the passage's text
        "end": pl.Int32,
        "spelling": pl.String,
        "key": pl.String,
        "pattern": pl.Int16,  # the filter's place in its list
        "traits": pl.Int32,  # bits, see candidates/traits.py
        "grammar": pl.Int8,  # bits, see candidates/grammar.py
        "flaws": pl.Int8,  # as an example, see candidates/example_flaws.py
        "short": pl.String,  # the short form that it is or defines: see candidates/short_forms.py
        "long_form": pl.String,  # the key that the passage defines that as
    }
)
# Added to occurrences for a run that needs them: the noun, adjective or verb next to the match.
NEIGHBOURS = pl.Schema({"before": pl.String, "after": pl.String})

# One row of a ranked list.
TERMS = pl.Schema(
    {
        "rank": pl.Int64,
        "term": pl.String,
        "key": pl.String,
        "score": pl.Float64,
        "normalized": pl.Float64,
        "frequency": pl.Int64,
        "documents": pl.Int64,
        "words": pl.Int64,
        "nested": pl.Boolean,
        "variants": STRINGS,
        "acronyms": STRINGS,
        "headword": pl.String,
    }
)
# With a reference, a ranked row also has this column: the term's count there.
REFERENCE_FREQUENCY = "reference_frequency"
