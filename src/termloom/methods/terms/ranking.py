"""From scores to the rows that a user sees, in an order that never varies."""

from collections.abc import Sequence

import narwhals as nw
import polars as pl

from termloom.config.options import Options
from termloom.engines import Engine
from termloom.engines.translation import translated_once
from termloom.methods.terms.candidates.acronyms import concept_of
from termloom.methods.terms.tables import TERMS
from termloom.methods.word_lists import WordLists, keys_of
from termloom.text.languages import find_language

_ORDER = ["order", "term", "key"]


def score_order() -> nw.Expr:
    """Ascends as the score falls."""
    # The last bits of a float differ between engines, so they must not decide a rank.
    scaled = nw.col("score") * 1e6 + 0.5
    # Spark's floor gives a 64-bit integer, and a float too large for one is whole anyway.
    return -nw.when(scaled.abs() < 2.0**53).then(scaled.floor().cast(nw.Float64)).otherwise(scaled)


def best(scored: nw.LazyFrame, top: int | None) -> nw.LazyFrame:
    """The `top` rows, or all, with a column `order` that ascends as the score falls."""
    ordered = scored.with_columns(order=score_order())
    return ordered if top is None else ordered.sort(_ORDER).head(top)


@translated_once
def at_least(rows: nw.LazyFrame, frequency: int, words: int) -> nw.LazyFrame:
    return rows.filter(nw.col("frequency") >= frequency, nw.col("words") >= words)


def visible(
    candidates: nw.LazyFrame, options: Options, lists: WordLists, min_frequency: int, engine: Engine
) -> nw.LazyFrame:
    """The rows that no option hides. Hidden rows still count in every score."""
    rows = at_least(candidates, min_frequency, options.min_words)
    # A stop list's single words never became candidates; its phrases are hidden here.
    language = find_language(options.language_code)
    keys = keys_of(lists.exclude, language) | keys_of(lists.stopwords, language)
    if not keys:
        return rows
    unwanted = engine.frame(pl.DataFrame({"key": list(keys)}))
    return rows.join(unwanted.select(concept=concept_of(nw.col("key"))), on="concept", how="anti")


def rank(scored: nw.LazyFrame, top: int | None = None, extra: Sequence[str] = ()) -> nw.LazyFrame:
    """The rows of `tables.TERMS`, in any order."""
    return _ranked(scored, top, *extra)


@translated_once
def _ranked(scored: nw.LazyFrame, top: int | None, *extra: str) -> nw.LazyFrame:
    score, highest = nw.col("score"), nw.col("highest")
    # In some batches, but not all, Polars divides by multiplying with the inverse. Always doing so
    # keeps the last digit the same in each run. The top score times its inverse may not be exactly
    # 1, so that case is set apart.
    share = nw.when(score == highest).then(1.0).otherwise(score * (1 / highest) + 0.0)
    return (
        best(scored, top)
        .with_columns(highest=score.max())
        .with_row_index("rank", order_by=_ORDER)
        .with_columns(
            rank=nw.col("rank").cast(nw.Int64) + 1,
            # Adding 0 turns −0.0 into 0.0.
            score=score + 0.0,
            normalized=nw.when(highest > 0).then(share).otherwise(0.0),
        )
        .select(*TERMS.names(), *extra)
    )
