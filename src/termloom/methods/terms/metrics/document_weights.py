"""What TF-IDF, Okapi and their combinations with C-value share, as in BioTex.

Lossio-Ventura, Jonquet, Roche and Teisseire (2014).
"""

import narwhals as nw

from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.candidates.nesting import container_sums
from termloom.methods.terms.metrics.c_value import c_value
from termloom.methods.terms.metrics.shared import from_fixed, to_fixed


def term_frequencies(evidence: Evidence) -> nw.LazyFrame:
    """For each term of each document: `tf`, its `documents`, and the document's `length`."""
    return (
        evidence.uses.select("doc", "concept")
        .group_by("doc", "concept")
        .agg(uses=nw.len())
        .join(evidence.candidates.select("concept", "documents"), on="concept")
        .with_columns(
            tf=nw.col("uses") / nw.col("uses").max().over("doc"), length=nw.len().over("doc")
        )
    )


def merged(frequencies: nw.LazyFrame, weight: nw.Expr, evidence: Evidence) -> nw.LazyFrame:
    """Divide each weight by its document's highest, then merge over documents."""
    own = nw.col("weight")
    shares = (
        frequencies.with_columns(weight=weight)
        .with_columns(highest=own.max().over("doc"))
        .select(
            "concept",
            weight=to_fixed(nw.when(own > 0).then(own / nw.col("highest")).otherwise(0.0)),
        )
    )
    merge = evidence.options.merge
    totals = shares.group_by("concept").agg(own.max() if merge == "max" else own.sum())
    score = from_fixed(own) / (nw.col("documents") if merge == "mean" else 1)
    return evidence.candidates.join(totals, on="concept").with_columns(score=score)


def harmonic_with_c_value(scored: nw.LazyFrame) -> nw.LazyFrame:
    c, other = c_value(), nw.col("score")
    mean = nw.when((c > 0) & (other > 0)).then(2 * c * other / (c + other)).otherwise(0.0)
    return scored.with_columns(score=mean)


def c_value_of_scores(scored: nw.LazyFrame, evidence: Evidence) -> nw.LazyFrame:
    """C-value with the score in the place of the frequency."""
    scored = evidence.engine.keep(scored)
    around = container_sums(scored, to_fixed(nw.col("score")), evidence.engine)
    return (
        scored.join(around, on="concept", how="left")
        .with_columns(around=from_fixed(nw.col("around").fill_null(0)))
        .with_columns(score=c_value("score", "around"))
    )
