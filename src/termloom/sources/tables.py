"""The schema of the table that reading gives."""

import narwhals as nw
import polars as pl

# From the character `start` of the text on, it stands on the page or line `number`.
_CHANGES = pl.List(pl.Struct({"start": pl.Int32, "number": pl.Int32}))

# A row is a passage: a whole document, or one part of a long one.
_COLUMNS: dict[str, pl.DataType | type[pl.DataType]] = {
    "doc": pl.Int64,  # tells documents apart, even those whose ids clash
    "part": pl.Int32,  # counts the passages of a document from 0
    "passage": pl.Int64,  # a hash of `text`, `tags` and `markup`: equal ones are tagged once
    "id": pl.String,  # the document's name as the user knows it
    "source": pl.String,  # the file that it came from
    "category": pl.String,  # the column that it came from; null outside tables
    "title_length": pl.Int32,  # the characters at the start of `text` that are its title
    "text": pl.String,  # normalised: a blank line ends a phrase, a lone line break does not
    "tags": pl.String,  # for tagged input, a letter for each character (see text/tags.py)
    "text_hash": pl.Int64,  # as `passage` but without the markup, to find duplicates by
    # The columns below are null where the file says nothing. `kind` is one `Markup`.
    "markup": pl.List(pl.Struct({"start": pl.Int32, "end": pl.Int32, "kind": pl.Int32})),
    "pages": _CHANGES,  # read these three with `places.place_of`
    "lines": _CHANGES,
    "line": pl.Int64,
    # The other sides of a bilingual unit, normalised. A long unit has them in its first part.
    "translations": pl.List(pl.Struct({"language": pl.String, "text": pl.String})),
    "state": pl.String,  # a `UnitState`
    # The paragraphs that are plainly in another language, and how much is plainly in ours.
    "foreign": pl.List(pl.Struct({"start": pl.Int32, "end": pl.Int32, "language": pl.String})),
    "own_characters": pl.Int32,
    "edited": pl.Boolean,  # true if paragraphs were taken out after reading (see editing.py)
    # For web pages, what furniture.py decides by.
    "site": pl.String,
    "layout": pl.String,  # in the first part only
    "blocks": _CHANGES,
}
DOCUMENTS = pl.Schema(_COLUMNS)


def with_all_columns(documents: nw.LazyFrame) -> nw.LazyFrame:
    """A lake of format 1 has only the columns up to `tags`."""
    present = documents.collect_schema().names()
    kinds = nw.from_native(DOCUMENTS.to_frame()).schema
    missing = {
        name: nw.col("passage") if name == "text_hash" else nw.lit(None).cast(kind)
        for name, kind in kinds.items()
        if name not in present
    }
    return documents.with_columns(**missing).select(DOCUMENTS.names()) if missing else documents
