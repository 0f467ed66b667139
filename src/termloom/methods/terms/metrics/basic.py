"""Basic: |a| · ln f(a) + 0.72 · |T(a)|, as in ATR4S (Astrakhantsev 2016)."""

import narwhals as nw

from termloom.methods.terms.candidates.evidence import Evidence


def basic(alpha: float) -> nw.Expr:
    return nw.col("words") * nw.col("frequency").log() + alpha * nw.col("containers")


def score(evidence: Evidence) -> nw.LazyFrame:
    return evidence.candidates.with_columns(score=basic(alpha=0.72))
