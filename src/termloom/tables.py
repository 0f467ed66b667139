"""The schema of each table that stages hand to each other."""

from typing import Any

import polars as pl

STRINGS: Any = pl.List(pl.String)  # with its own type, mypy rejects a schema that holds it

# A row is a passage: a whole document, or one part of a long one.
DOCUMENTS = pl.Schema(
    {
        "doc": pl.Int64,  # tells documents apart, even those whose ids clash
        "part": pl.Int32,  # counts the passages of a document from 0
        "passage": pl.Int64,  # a hash of `text` and `tags`: equal passages are tagged once
        "id": pl.String,  # the document's name as the user knows it
        "source": pl.String,  # the file that it came from
        "category": pl.String,  # the column that it came from; null outside tables
        "title_length": pl.Int32,  # the characters at the start of `text` that are its title
        "text": pl.String,  # normalised: a blank line ends a phrase, a lone line break does not
        "tags": pl.String,  # for tagged input, a letter for each character (see text/tags.py)
    }
)

# What one passage knows about each match of a filter. One more row for each passage holds only
# its number of `words`, and so also records that the passage has been tagged. The lake
# holds these rows packed: see candidates/packing.py.
OCCURRENCES = pl.Schema(
    {
        "passage": pl.Int64,
        "words": pl.Int32,
        "short_form": pl.Boolean,  # it has the shape of an acronym
        "sentence": pl.Int32,
        "start": pl.Int32,  # in characters of the passage's text
        "end": pl.Int32,
        "spelling": pl.String,
        "key": pl.String,
        "pattern": pl.Int16,  # the filter's place in its list
        "traits": pl.Int16,  # bits, see candidates/traits.py
        "long_form": pl.String,  # the key that the passage defines this acronym as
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
    }
)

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
