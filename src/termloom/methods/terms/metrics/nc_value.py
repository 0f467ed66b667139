"""NC-value: 0.8 · C(a) + 0.2 · Σ f_a(w) · t(w) / k over the context words w of a.

Frantzi, Ananiadou and Mima (2000). Of the k top terms by C-value, t(w) have w as a context word.
"""

from functools import partial

import narwhals as nw
import polars as pl

from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.metrics.c_value import c_value
from termloom.methods.terms.metrics.shared import key_words
from termloom.methods.terms.ranking import best
from termloom.methods.word_lists import keys_of


def score(evidence: Evidence) -> nw.LazyFrame:
    engine, options = evidence.engine, evidence.options
    scored = evidence.candidates.with_columns(score=c_value()).filter(nw.col("score") > 0)
    top = engine.keep(best(scored, options.context_terms).select("concept", "key", "frequency"))
    k = engine.collect(top.select(nw.len())).item()

    context = _inside if options.context == "inside" else partial(_around, _neighbours(evidence))
    weights = context(top).unique(["concept", "word"]).group_by("word").agg(terms=nw.len())
    if evidence.lists.context_words is not None:
        allowed = pl.DataFrame(
            {"word": list(keys_of(evidence.lists.context_words, evidence.language))},
            {"word": pl.String},
        )
        weights = weights.join(engine.frame(allowed), on="word", how="semi")
    support = (
        context(evidence.wanted)
        .join(engine.keep(weights), on="word")
        .with_columns(support=nw.col("times").cast(nw.Int64) * nw.col("terms"))
        .group_by("concept")
        .agg(nw.col("support").sum())
    )
    return evidence.wanted.join(support, on="concept", how="left").with_columns(
        score=0.8 * c_value() + 0.2 * nw.col("support").fill_null(0) / max(k, 1)
    )


def _inside(terms: nw.LazyFrame) -> nw.LazyFrame:
    return key_words(terms, "frequency").rename({"frequency": "times"})


def _around(neighbours: nw.LazyFrame, terms: nw.LazyFrame) -> nw.LazyFrame:
    return neighbours.join(terms.select("concept"), on="concept", how="semi")


def _neighbours(evidence: Evidence) -> nw.LazyFrame:
    uses = evidence.engine.keep(evidence.uses.select("concept", "before", "after"))
    sides = [uses.select("concept", word=nw.col(side)) for side in ("before", "after")]
    return nw.concat(sides).drop_nulls("word").with_columns(times=nw.lit(1))
