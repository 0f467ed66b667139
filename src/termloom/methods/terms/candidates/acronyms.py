"""Deciding, over the corpus, which concept each short form stands for."""

import narwhals as nw
import polars as pl

from termloom.methods.terms.candidates.traits import Trait
from termloom.text.keys import WORD_BREAKS

# Where a document gives no definition, a short form takes the corpus's, if this percentage of the
# defining documents agree on it.
AGREEMENT = 90
# Two letters can stand for much, so they also need a definition in this percentage of
# their documents.
DEFINED_SHARE = 10

# What `resolve` reads.
DECIDING = ("doc", "part", "start", "short", "key", "traits", "long_form")


def concept_of(key: nw.Expr) -> nw.Expr:
    """`text.keys.concept` for a whole column."""
    return key.str.replace_all(WORD_BREAKS.pattern, "")


def with_own_concept(occurrences: pl.DataFrame) -> pl.DataFrame:
    rows = nw.from_native(occurrences)
    return rows.with_columns(concept=concept_of(nw.col("key")), acronym=nw.lit(False)).to_native()


def resolve(occurrences: pl.DataFrame) -> pl.DataFrame:
    """Add each use's `concept`, and `acronym`, which is true if it counts with a long form.

    The table must hold all the uses of each short form that is in it.
    """
    shorts = nw.from_native(occurrences.lazy())
    # "heart failure (HF) patients" defines "HF patients", but is no use of that.
    spelt_out = (nw.col("long_form") == nw.col("key")).fill_null(False)
    return (
        shorts.join(_meanings(shorts), on=["doc", "short"], how="left")
        .with_columns(meaning=nw.when(~spelt_out).then(nw.col("meaning")))
        .with_columns(
            concept=nw.coalesce("meaning", concept_of(nw.col("key"))),
            acronym=~nw.col("meaning").is_null(),
        )
        .to_native()
        .collect(engine="in-memory")
    )


def _meanings(shorts: nw.LazyFrame) -> nw.LazyFrame:
    """The concept that a short form stands for in each document, where that is known."""
    # A document that defines a short form twice keeps its first definition.
    defined = (
        shorts.filter(~nw.col("long_form").is_null())
        .with_columns(
            own=concept_of(nw.col("long_form")),
            matched=Trait.LONG_FORM_MATCHED.holds().cast(nw.Int32),
        )
        .unique(["doc", "short"], keep="first", order_by=["part", "start"])
        .select("doc", "short", "own", "matched")
    )
    is_defined = ~nw.col("own").is_null()
    uses = (
        shorts.select("doc", "short")
        .unique()
        .join(defined, on=["doc", "short"], how="left")
        .with_columns(defined=is_defined.cast(nw.Int64))
        .with_columns(
            users=nw.len().over("short"),
            definers=nw.col("defined").sum().over("short"),
            votes=nw.col("defined").sum().over("short", "own"),
            # A long form that no filter matches has no row to count the uses in.
            usable=nw.col("matched").max().over("short", "own") == 1,
        )
    )
    agreed = (100 * nw.col("votes") >= AGREEMENT * nw.col("definers")) & (
        (nw.col("short").str.len_chars() > 2)
        | (100 * nw.col("votes") >= DEFINED_SHARE * nw.col("users"))
    )
    return (
        uses.with_columns(own=nw.when(nw.col("usable")).then(nw.col("own")))
        .with_columns(shared=nw.when(agreed).then(nw.col("own")))
        .with_columns(shared=nw.col("shared").max().over("short"))
        .select(
            "doc",
            "short",
            meaning=nw.when(nw.col("defined") == 1).then(nw.col("own")).otherwise(nw.col("shared")),
        )
        .drop_nulls("meaning")
    )
