"""The schema of the table that reading gives."""

import polars as pl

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
