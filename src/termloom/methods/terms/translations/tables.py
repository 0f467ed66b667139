"""The schemas of the tables of aligned units, and of the translations found in them."""

import polars as pl

from termloom.methods.terms.tables import OCCURRENCES, STRINGS
from termloom.sources.tables import DOCUMENTS

# The passages of documents and of their translations, before their sentences are aligned.
SIDES = pl.Schema(
    {
        "pair": pl.String(),  # what a document and its translation share
        "is_target": pl.Boolean(),
        **{name: DOCUMENTS[name] for name in ("doc", "part", "passage", "category", "text")},
    }
)

# A source segment with its translation.
UNITS = pl.Schema(
    {
        "unit": pl.Int64,  # a hash of `doc`, `part` and `offset`
        "doc": pl.Int64,  # these three are those of the source's row in `documents`
        "part": pl.Int32,
        "passage": pl.Int64,
        "offset": pl.Int32,  # where `text` starts in the passage
        "text": pl.String,
        "translation": pl.String,
    }
)

# A use of a term and its translation, in characters of the unit's `text` and `translation`.
PLACE = pl.Schema(
    {
        "unit": pl.Int64,
        "start": pl.Int32,
        "end": pl.Int32,
        "target_start": pl.Int32,
        "target_end": pl.Int32,
    }
)

# A link's confidence is an integer up to this, as sums of integers are the same in any order.
CERTAIN = 1000
# Each use of a term in a unit, with the words that most likely translate it there.
LINKS = pl.Schema(
    {
        "concept": pl.String(),
        "by_acronym": pl.Boolean(),  # the source has the term's acronym
        "repeat": pl.Boolean(),  # another unit has the same two texts, and stands for this one
        "nested": pl.Boolean(),  # the term is one word of a longer candidate or set phrase here
        "copied": pl.Boolean(),  # the translation ends in the term's own last word
        "literal": pl.Boolean(),  # the translator copied the term as part of a command or a name
        **PLACE,
        "spelling": pl.String(),  # this and the columns below describe the target's words
        "traits": OCCURRENCES["traits"],  # null if the words are no candidate
        "grammar": OCCURRENCES["grammar"],
        "stems": pl.String(),  # what its inflections and spellings have in common
        "confidence": pl.Int32(),
    }
)

TRANSLATION = pl.Schema(
    {
        "term": pl.String,
        "headword": pl.String,
        "variants": STRINGS,
        "acronyms": STRINGS,
        "frequency": pl.Int64,
        "score": pl.Float64,
    }
)
# What a row of a ranked list gains. The best translation comes first.
TRANSLATED = pl.Schema(
    {"translations": pl.List(pl.Struct(TRANSLATION)), "inconsistent": pl.Boolean()}
)
# A row for each term that has a translation. `examples[n]` belongs to `translations[n]`.
TRANSLATIONS = pl.Schema(
    [
        ("concept", pl.String()),
        *TRANSLATED.items(),
        ("examples", pl.List(pl.List(pl.Struct(PLACE)))),
    ]
)
