"""Deciding, over the corpus, which concept each short form stands for."""

from typing import TypeVar

import narwhals as nw
import polars as pl

from termloom.engines.batches import computed
from termloom.methods.terms.candidates.traits import Trait

# Where a document gives no definition, a short form takes the corpus's, if this percentage of the
# defining documents agree on it.
AGREEMENT = 90
# Two letters can stand for much, so they also need a definition in this percentage of
# their documents.
DEFINED_SHARE = 10

# What `resolve` reads.
DECIDING = ("doc", "part", "start", "short", "key", "traits", "long_form")


Expression = TypeVar("Expression", nw.Expr, pl.Expr)


def concept_of(key: Expression) -> Expression:
    """`text.keys.concept` for a whole column."""
    return key.str.replace_all(" ", "", literal=True).str.replace_all("-", "", literal=True)


def with_own_concept(occurrences: pl.DataFrame) -> pl.DataFrame:
    return occurrences.with_columns(concept=concept_of(pl.col("key")), acronym=False)


def resolve(occurrences: pl.DataFrame) -> pl.DataFrame:
    """Add each use's `concept`, and `acronym`, which is true if it counts with a long form.

    The table must hold all the uses of each short form that is in it.
    """
    if occurrences["long_form"].null_count() == len(occurrences):
        return with_own_concept(occurrences)
    shorts = occurrences.lazy()
    # "heart failure (HF) patients" defines "HF patients", but is no use of that.
    meaning = pl.when(pl.col("long_form").ne_missing(pl.col("key"))).then("meaning")
    return computed(
        shorts.join(_meanings(shorts), on=["doc", "short"], how="left").with_columns(
            concept=pl.coalesce(meaning, concept_of(pl.col("key"))), acronym=meaning.is_not_null()
        )
    )


def _meanings(shorts: pl.LazyFrame) -> pl.LazyFrame:
    """The concept that a short form stands for in each document, or null if that is unknown."""
    own, votes = pl.col("own"), pl.col("votes")
    # A document that defines a short form twice keeps its first definition.
    defined = (
        shorts.drop_nulls("long_form")
        .sort("part", "start")
        .unique(["doc", "short"], keep="first")
        .select(
            "doc",
            "short",
            own=concept_of(pl.col("long_form")),
            matched=pl.col("traits") & Trait.LONG_FORM_MATCHED.value > 0,
        )
    )
    uses = (
        shorts.select("doc", "short")
        .unique()
        .join(defined, on=["doc", "short"], how="left")
        .with_columns(
            users=pl.len().over("short").cast(pl.Int64),
            definers=own.count().over("short").cast(pl.Int64),
            votes=own.count().over("short", "own").cast(pl.Int64),
            # A long form that no filter matches has no row to count the uses in.
            usable=pl.when(pl.col("matched").any().over("short", "own")).then(own),
        )
    )
    agreed = (100 * votes >= AGREEMENT * pl.col("definers")) & (
        (pl.col("short").str.len_chars() > 2) | (100 * votes >= DEFINED_SHARE * pl.col("users"))
    )
    shared = pl.col("shared").max().over("short")
    return uses.with_columns(shared=pl.when(agreed).then("usable")).select(
        "doc", "short", meaning=pl.when(own.is_null()).then(shared).otherwise("usable")
    )
